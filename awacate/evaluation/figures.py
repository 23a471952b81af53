"""A comparison's figures, by matplotlib, for a paper."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle
from numbers import Real
from pathlib import Path
from typing import Any

from awacate.errors import ConfigError, needing
from awacate.runtime.files import Kind, write_whole

from .ranking import Comparison, Row
from .several import Comparisons

_MARK = "Awacate figure"
FIGURE = Kind("a figure of Awacate's", lambda path: _MARK.encode() in path.read_bytes())
_STYLE: Any = {
    "text.parse_math": False,  # A config's name may have dollar signs.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.hashsalt": _MARK,
}
_MARKERS, _WIDE_RANGE = "osD^v<>PX", 50
Point = tuple[float, float, float]
"""x, y and the spread of y."""


def paths_of_figures(path: Path, numbers: Iterable[str], has_curves: bool) -> dict[str, Path]:
    """By name. It also checks that they can be drawn, so that no long run ends in that error."""
    if path.suffix.lower() not in (".svg", ".pdf"):
        raise ConfigError(f"cannot write {path}: figures are .svg or .pdf.")
    _matplotlib()
    names = ["accuracy", "time", *numbers, *["learning-curve"] * has_curves]
    return {name: path.with_stem(f"{path.stem}-{name}") for name in names}


def numbers_in(vary: Mapping[str, Iterable[Any]]) -> list[str]:
    """The varied settings that F1 can be drawn against."""
    kinds = {key: set(map(type, values)) for key, values in vary.items()}
    return [
        k for k, own in kinds.items() if bool not in own and all(issubclass(t, Real) for t in own)
    ]


def figures(found: Comparison | Comparisons) -> dict[str, Any]:
    """matplotlib's `Figure`s by name, each with a panel for each corpus.

    They are `accuracy`, `time`, one for each varied number, and any `learning-curve`.
    """
    parts = found.by_corpus if isinstance(found, Comparisons) else {"": found}
    panels = {name: [row for row in own.rows if row.trials] for name, own in parts.items()}
    rows = [row for own in panels.values() for row in own]
    vary = defaultdict(list)
    for key, value in (pair for row in rows for pair in row.varied.items()):
        vary[key].append(value)
    tall = 0.9 + 0.32 * max(map(len, panels.values()))
    width = 4.5 + 0.06 * max((len(row.name) for row in rows), default=0)
    kinds: dict[str, Any] = {"accuracy": (_accuracy, tall), "time": (_time, tall)}
    kinds |= {key: (partial(_against, key), 3.2) for key in numbers_in(vary)}
    kinds |= {"learning-curve": (_curves, 3.2)} if any(row.curve for row in rows) else {}
    matplotlib, drawn = _matplotlib(), {}
    with matplotlib.rc_context(_STYLE):
        for name, (draw, height) in kinds.items():
            figure = matplotlib.figure.Figure((width, height * len(panels)), layout="constrained")
            for number, (corpus, own) in enumerate(panels.items(), 1):
                draw(figure.add_subplot(len(panels), 1, number, title=corpus), own)
            drawn[name] = figure
    return drawn


def save_figures(found: Comparison | Comparisons, path: str | os.PathLike[str]) -> list[Path]:
    """For `out.pdf`, writes `out-accuracy.pdf` and so on, and returns their paths."""
    drawn = figures(found)
    paths = paths_of_figures(Path(path), drawn, False)
    for name, figure in drawn.items():
        kind, content = paths[name].suffix.lower()[1:], io.BytesIO()
        undated = {"Creator": _MARK, "Date" if kind == "svg" else "CreationDate": None}
        with _matplotlib().rc_context(_STYLE):
            figure.savefig(content, format=kind, metadata=undated)
        write_whole(paths[name], FIGURE, content.getvalue())
    return list(paths.values())


def _matplotlib() -> Any:
    with needing("figures", "drawing figures"):
        import matplotlib.figure
    return matplotlib


def _percent(row: Row, measure: str) -> tuple[float, float]:
    return 100 * row.mean(measure), 100 * (row.spread(measure) or 0)


def _accuracy(axes: Any, rows: Sequence[Row]) -> None:
    for shift, name, marker in (-0.12, "micro", "o"), (0.12, "macro", "s"):
        found, places = [_percent(row, f"{name}_f1") for row in rows], range(len(rows))
        means, spreads = [mean for mean, _ in found], [spread for _, spread in found]
        axes.errorbar(
            means, [n + shift for n in places], xerr=spreads, fmt=marker, ms=4, label=name
        )
    _name_rows(axes, rows, "F1 (%)")


def _time(axes: Any, rows: Sequence[Row]) -> None:
    for shift, name in (-0.2, "train"), (0.2, "classify"):
        seconds = [row.mean(f"{name}_seconds") for row in rows]
        axes.barh([n + shift for n in range(len(rows))], seconds, 0.4, label=name)
    _name_rows(axes, rows, "Seconds for one split")


def _name_rows(axes: Any, rows: Sequence[Row], label: str) -> None:
    axes.set_yticks(range(len(rows)), [row.name for row in rows])
    axes.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _against(key: str, axes: Any, rows: Sequence[Row]) -> None:
    lines = defaultdict(list)
    for row in (row for row in rows if key in row.varied):
        others = Row(row.config, {name: row.varied[name] for name in row.varied if name != key})
        lines[others.name].append((row.varied[key], *_percent(row, "micro_f1")))
    _lines(axes, dict(sorted(lines.items())), key)


def _curves(axes: Any, rows: Sequence[Row]) -> None:
    lines = {row.name: [(size, 100 * own.micro_f1, 0.0) for size, own in row.curve] for row in rows}
    _lines(axes, dict(sorted(lines.items())), "Training documents")


def _lines(axes: Any, lines: Mapping[str, Sequence[Point]], label: str) -> None:
    drawn = [
        axes.errorbar(*zip(*sorted(points), strict=True), marker=marker, ms=4)
        for points, marker in zip(lines.values(), cycle(_MARKERS))
    ]
    places = sorted({x for points in lines.values() for x, _, _ in points})
    if places and 0 < _WIDE_RANGE * places[0] <= places[-1]:
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.set_xticks(places, [f"{x:g}" for x in places])
    axes.set(xlabel=label, ylabel="Micro F1 (%)")
    axes.grid(alpha=0.3)
    axes.legend(drawn, list(lines), loc="upper left", bbox_to_anchor=(1, 1))
