"""`awacate evaluate`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from awacate.components.errors import counted

from .options import jobs_option, json_option, reading_options
from .terminal import percent, table

if TYPE_CHECKING:
    from awacate import Evaluation


@click.command()
@click.argument("model_file", metavar="MODEL", type=Path)
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@json_option
@jobs_option
@reading_options
def evaluate(model_file: Path, corpora: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Measure a model on labelled documents that it was not trained on."""
    import awacate

    model = awacate.load(model_file)
    evaluation = awacate.evaluate(model, awacate.read_corpus(*corpora, **reading))
    if as_json:
        click.echo(json.dumps(evaluation.to_dict(), indent=2, ensure_ascii=False))
    else:
        click.echo("\n\n".join(part(evaluation) for part in (by_category, by_language, headline)))


def by_category(evaluation: Evaluation) -> str:
    rows = [
        [label, c.tp + c.fn, *map(percent, (c.precision, c.recall, c.f1)), c.tp, c.fp, c.fn]
        for label, c in evaluation.categories.items()
    ]
    return table(rows, ["category", "documents", "precision", "recall", "F1", "TP", "FP", "FN"])


def by_language(evaluation: Evaluation) -> str:
    rows = [
        [code, part.documents, *map(percent, (part.accuracy, part.micro_f1, part.macro_f1))]
        for code, part in evaluation.by_language().items()
    ]
    return table(rows, ["language", "documents", "accuracy", "micro F1", "macro F1"])


def headline(evaluation: Evaluation) -> str:
    return (
        f"{counted(evaluation.documents, 'document')}: accuracy {percent(evaluation.accuracy)}, "
        f"micro F1 {percent(evaluation.micro_f1)}, macro F1 {percent(evaluation.macro_f1)} "
        f"(over the {counted(len(evaluation.categories), 'label')} that occur or are predicted)."
    )
