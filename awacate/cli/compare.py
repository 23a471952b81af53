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
from .terminal import percent, printable, table
from .wording import for_command_line

if TYPE_CHECKING:
    from awacate.evaluation.ranking import Comparison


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
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the table as CSV.")
@click.option(
    "--predictions", type=Path, metavar="FILE.csv", help="Write each document's prediction."
)
@click.option("--save-best", type=Path, metavar="FILE.toml", help="Write the best configuration.")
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
    as_json: bool,
    as_csv: bool,
    predictions: Path | None,
    save_best: Path | None,
    report: Path | None,
    **reading: Any,
) -> None:
    """Rank configurations on the same splits of a corpus."""
    import tomli_w

    import awacate
    from awacate.evaluation.reports import REPORT, save, wording
    from awacate.runtime.files import Kind, check_outputs, write_whole
    from awacate.system.config.sources import is_config

    if (evaluator and tests) or (as_json and as_csv):
        both = "--json or --csv" if as_json and as_csv else "--evaluator or --test"
        raise click.UsageError(f"Give {both}, not both.")
    configs, grid = configs or ("default",), _grid(vary)
    changes = (f"evaluator.use={evaluator}", *changes) if evaluator else changes
    table_kind, config_kind = (
        Kind("a table of predictions", _is_predictions),
        Kind("a config", is_config),
    )
    if predictions or save_best or report:
        for config, *values in product(configs, *grid.values()):
            with suppress(AwacateError):  # Only to learn which files it reads. Its row will say.
                point = dict(zip(grid, values, strict=True))
                awacate.CategorisationSystem.from_config(config, *changes, point)
        outputs = (predictions, table_kind), (save_best, config_kind), (report, REPORT)
        check_outputs(outputs, [*corpora, *tests, reading["label_map"], reading["vocabulary"]])
    on_test_side: dict[str, Any] = reading | {"split": "test"}
    corpus = awacate.read_corpus(*corpora, **reading)
    test = awacate.read_corpus(*tests, **on_test_side) if tests else None
    comparison = awacate.compare(
        corpus,
        configs,
        vary=grid,
        changes=changes,
        test=test,
        seed=seed,
        learning_curve=learning_curve,
    )
    best = comparison.best
    if as_json:
        click.echo(json.dumps(comparison.to_dict(), ensure_ascii=False))
    elif as_csv:
        run = {"seed": seed, **comparison.versions}
        sys.stdout.buffer.write(_csv([row.summary() | run for row in comparison.rows]))
    else:
        click.echo(_table(comparison))
        for row in (row for row in comparison.rows if row.curve):
            series = row.curve_by_language().items()
            lines = [
                [name, *(f"{dict(own)[n]:.1f}" if n in dict(own) else "-" for n, _ in row.curve)]
                for name, own in series
            ]
            click.echo(f"\nMicro F1 of {printable(row.name)}, by training documents:")
            click.echo(table(lines, ["language", *(f"{size:,}" for size, _ in row.curve)]))
    if predictions:
        records = [{"name": row.name} | p for row in comparison.rows for p in row.predictions()]
        write_whole(predictions, table_kind, _csv(records))
    if save_best:
        write_whole(save_best, config_kind, tomli_w.dumps(best.config).encode())
    if report:
        about = {"Corpus": wording.sources(corpus), "Tested on": wording.sources(test)}
        save("comparison.html", report, about, comparison=comparison)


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

    names = list(records[0])
    return csv_lines([names, *([record.get(name) for name in names] for record in records)])


def _table(comparison: Comparison) -> str:
    from awacate.evaluation.reports.wording import seconds

    def with_spread(found: dict[str, Any], measure: str) -> str:
        spread = found[f"{measure}_spread"]
        return percent(found[measure]) + ("" if spread is None else f" ± {percent(spread)}")

    rows = [
        [
            found["name"],
            with_spread(found, "micro_f1"),
            with_spread(found, "macro_f1"),
            f"{found['error']:.4f}",
            found["features"],
            seconds(found["train_seconds"]),
            seconds(found["classify_seconds"]),
            f"{found['peak_mb']:.0f} MB",
            row.verdict,
        ]
        for row in comparison.rows
        if row.trials and (found := row.summary())
    ]
    header = ["config", "micro F1", "macro F1", "error", "features", "train", "classify", "memory"]
    failures = [
        printable(f"{r.name} failed: {for_command_line(r.failure)}")
        for r in comparison.rows
        if r.failure
    ]
    return "\n".join([table(rows, [*header, "against the best"]), *failures, "", *comparison.notes])
