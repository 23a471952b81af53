"""`awacate monitor`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import json_option, reading_options, report_option, resource_options
from .terminal import long_table, named, percent, printable, table

if TYPE_CHECKING:
    from awacate.inspection.monitor import Monitoring

_STRAY = 0.005
"""A language with no more than this share is mostly the identifier's mistakes."""


@click.command()
@click.argument("model_file", metavar="MODEL", type=Path)
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@json_option
@report_option
@resource_options
@reading_options
def monitor(
    model_file: Path, corpora: tuple[str, ...], as_json: bool, report: Path | None, **reading: Any
) -> None:
    """Set new documents against the training ones. Exit 1 if the model has gone stale."""
    import awacate
    from awacate.evaluation.reports import REPORT, wording
    from awacate.runtime.files import check_outputs

    check_outputs([(report, REPORT)] if report else [], [*corpora, model_file])
    model, documents = (
        awacate.load(model_file),
        awacate.read_corpus(*corpora, labelled=False, **reading),
    )
    found = awacate.monitor(model, documents)
    if report:
        found.save_report(report, {"Model": str(model_file), "Corpus": wording.sources(documents)})
    click.echo(
        json.dumps(found.to_dict(), indent=2, ensure_ascii=False) if as_json else _shown(found)
    )
    if found.is_stale:
        raise click.exceptions.Exit(1)


def _shown(found: Monitoring) -> str:
    def against_training(now: dict[str, float], before: dict[str, float], heading: str) -> str:
        names = found.names if heading == "label" else {}
        rows = [
            [named(key, names), percent(before.get(key, 0)), percent(now.get(key, 0))]
            for key in now | before
            if heading == "label" or max(before.get(key, 0), now.get(key, 0)) > _STRAY
        ]
        return long_table(rows, [heading, "training %", "now %"])

    def commonest(shares: dict[str, float]) -> str:
        first = [*shares.items()][:3]
        return ", ".join(f"{found.names.get(a, a)} {n:.0%}" for a, n in first if n > _STRAY)

    periods = [
        [
            name,
            own.documents,
            percent(own.expected_accuracy),
            percent(own.review),
            commonest(own.labels),
            commonest(own.languages),
        ]
        for name, own in {"training": found.training, **found.weeks, "now": found.traffic}.items()
    ]
    header = ["", "documents", "expected accuracy", "review at 95%", "labels", "languages"]
    verdict = ["The model has gone stale:", *(f"- {change}" for change in found.changes)]
    return "\n\n".join(
        [
            against_training(found.traffic.labels, found.training.labels, "label"),
            against_training(found.traffic.languages, found.training.languages, "language"),
            table(periods, header),
            "\n".join(map(printable, verdict)) if found.is_stale else "No change that matters.",
        ]
    )
