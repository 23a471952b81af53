"""`awacate compare`."""

from __future__ import annotations

import json
import sys
from codecs import BOM_UTF8
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from awacate.errors import AwacateError

from .options import (
    json_option,
    label_options,
    reading_options,
    report_option,
    resource_options,
    set_option,
)
from .terminal import printable, table, tell
from .wording import for_command_line

if TYPE_CHECKING:
    from awacate.evaluation.ranking import Comparison
    from awacate.evaluation.table import Table


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option(
    "--config", "configs", multiple=True, metavar="PRESET|FILE.toml", help="A row. Repeat it."
)
@click.option(
    "--vary", multiple=True, metavar="KEY=A,B", help="A row for each value, for each config."
)
@set_option
@click.option("--evaluator", metavar="NAME", help="How to split.  [default: the first config's]")
@click.option(
    "--test", "tests", multiple=True, metavar="CORPUS", help="Test on this, with no split."
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="The seed of the splits."
)
@click.option(
    "--learning-curve", is_flag=True, help="Also train on an eighth, a quarter and a half."
)
@click.option(
    "--baseline", metavar="ROW", help="The row to set the others against.  [default: the best]"
)
@click.option(
    "--each", is_flag=True, help="Compare on each CORPUS by itself, with a --test for each or none."
)
@json_option
@click.option("--latex", "as_latex", is_flag=True, help="Print the table as LaTeX.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the table as CSV.")
@click.option(
    "--predictions", type=Path, metavar="FILE.csv", help="Write each document's prediction."
)
@click.option("--save-best", type=Path, metavar="FILE.toml", help="Write the best configuration.")
@click.option(
    "--figures", type=Path, metavar="FILE.svg|pdf", help="Write figures, named after this."
)
@report_option
@label_options
@resource_options
@reading_options
def compare(
    corpora: tuple[str, ...],
    configs: tuple[str, ...],
    vary: tuple[str, ...],
    changes: tuple[str, ...],
    evaluator: str | None,
    tests: tuple[str, ...],
    seed: int,
    learning_curve: bool,
    baseline: str | None,
    each: bool,
    as_json: bool,
    as_latex: bool,
    as_csv: bool,
    predictions: Path | None,
    save_best: Path | None,
    figures: Path | None,
    report: Path | None,
    **reading: Any,
) -> None:
    """Rank configurations on the same splits of a corpus."""
    import tomli_w

    import awacate
    from awacate.evaluation.figures import FIGURE, numbers_in, paths_of_figures
    from awacate.evaluation.reports import REPORT
    from awacate.runtime.files import Kind, check_outputs, write_whole
    from awacate.system.config.sources import CONFIG

    if evaluator and tests:
        raise click.UsageError("Give --evaluator or --test, not both.")
    if as_json + as_csv + as_latex > 1:
        raise click.UsageError("Give one of --json, --csv and --latex, not both.")
    if each and len(tests) not in (0, len(set(corpora))):
        raise click.UsageError("With --each, give a --test for each CORPUS, in order, or none.")
    configs, grid = configs or ("default",), _grid(vary)
    changes = (f"evaluator.use={evaluator}", *changes) if evaluator else changes
    table_kind = Kind("a table of predictions", _is_predictions)
    if predictions or save_best or report or figures:
        for config, *values in product(configs, *grid.values()):
            with suppress(AwacateError):  # Only to learn which files it reads. Its row will say.
                point = dict(zip(grid, values, strict=True))
                awacate.CategorisationSystem.from_config(config, *changes, point)
        outputs = [(predictions, table_kind), (save_best, CONFIG), (report, REPORT)]
        if figures:
            paths = paths_of_figures(figures, numbers_in(grid), learning_curve).values()
            outputs += [(path, FIGURE) for path in paths]
        check_outputs(outputs, [*corpora, *tests, reading["label_map"], reading["vocabulary"]])

    def read(*sources: str, **changed: Any) -> Any:
        return awacate.read_corpus(*sources, **reading | changed) if sources else None

    options: dict[str, Any] = {"vary": grid, "changes": changes, "seed": seed}
    options |= {"learning_curve": learning_curve, "baseline": baseline}
    found: Any
    if each:
        tested = {
            name: read(test, split="test") for name, test in zip(corpora, tests, strict=False)
        }
        named = {name: read(name) for name in corpora}
        found = awacate.compare_each(named, configs, tests=tested or None, **options)
    else:
        found = awacate.compare(read(*corpora), configs, test=read(*tests, split="test"), **options)
    best, parts = found.best, found.by_corpus if each else {"": found}

    def of(corpus: str) -> dict[str, str]:
        return {"corpus": corpus} if each else {}

    if as_json or as_latex:
        click.echo(json.dumps(found.to_dict(), ensure_ascii=False) if as_json else found.to_latex())
    elif as_csv:
        records = [
            record | {"seed": seed, **own.versions, "checksum": own.checksum} | of(corpus)
            for corpus, own in parts.items()
            for record in own.records()
        ]
        sys.stdout.buffer.write(_csv(records))
    else:
        for corpus, own in parts.items():
            click.echo(f"{printable(corpus)}\n\n{_described(own)}\n" if each else _described(own))
        if each:
            click.echo(f"Micro F1 on all of them\n\n{_aligned(found.table())}")
    if predictions:
        records = [
            {"name": row.name} | record | of(corpus)
            for corpus, own in parts.items()
            for row in own.rows
            for record in row.predictions()
        ]
        write_whole(predictions, table_kind, _csv(records))
    if save_best:
        write_whole(save_best, CONFIG, tomli_w.dumps(best.config).encode())
    if report:
        found.save_report(report)
    if figures:
        tell(f"Wrote {', '.join(map(str, awacate.save_figures(found, figures)))}.")


def _is_predictions(path: Path) -> bool:
    from awacate.runtime.files import start_of

    return start_of(path).removeprefix(BOM_UTF8).startswith(b"name,split,id,true,labels,")


def _grid(settings: tuple[str, ...]) -> dict[str, list[Any]]:
    from awacate.system.config.sources import parse_value

    grid: dict[str, list[Any]] = {}
    for setting in settings:
        key, _, values = setting.partition("=")
        if not values.strip():
            raise click.UsageError(f"--vary {setting}: write KEY=A,B, as in learner.use=svm,knn.")
        item = ""
        for piece in values.split(","):
            item += piece
            if sum(map(item.count, "[{")) > sum(map(item.count, "]}")):  # A comma inside a value.
                item += ","
            else:
                grid.setdefault(key.strip(), []).append(parse_value(item))
                item = ""
        if item:
            raise click.UsageError(f"--vary {setting}: close the bracket.")
    return grid


def _csv(records: list[dict[str, Any]]) -> bytes:
    from awacate.corpus.io.spreadsheet import csv_lines

    names = list(dict.fromkeys(name for record in records for name in record))
    return csv_lines([names, *([record.get(name) for name in names] for record in records)])


def _aligned(found: Table) -> str:
    return table(found.rows, found.header)


def _described(comparison: Comparison) -> str:
    failures = [
        f"{r.name} failed: {for_command_line(r.failure)}" for r in comparison.rows if r.failure
    ]
    lines = [_aligned(comparison.table()), *map(printable, [*failures, "", *comparison.notes])]
    for row in (row for row in comparison.rows if row.curve):
        points = [
            [name, *(f"{dict(own)[n]:.1f}" if n in dict(own) else "-" for n, _ in row.curve)]
            for name, own in row.curve_by_language().items()
        ]
        lines.append(f"\nMicro F1 of {printable(row.name)}, by training documents:")
        lines.append(table(points, ["language", *(f"{size:,}" for size, _ in row.curve)]))
    return "\n".join(lines)
