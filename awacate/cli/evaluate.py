"""`awacate evaluate`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from awacate.errors import counted, few

from .options import json_option, label_map_option, reading_options, report_option, resource_options
from .terminal import percent, printable, table

if TYPE_CHECKING:
    from awacate import Evaluation
    from awacate.evaluation.baseline import Regression

_WIDEST_MATRIX = 25


@click.command()
@click.argument("model_file", metavar="MODEL", type=Path)
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option(
    "--beta", type=click.FloatRange(0, 1000), default=1.0, metavar="B", help="Also give F-beta."
)
@click.option("--confusion", is_flag=True, help="Also print the confusion matrix.")
@click.option(
    "--baseline",
    type=Path,
    metavar="OLD_MODEL",
    help="Exit 1 if the model is significantly worse than this one, or has lost labels.",
)
@json_option
@report_option
@label_map_option
@resource_options
@reading_options
def evaluate(
    model_file: Path,
    corpora: tuple[str, ...],
    beta: float,
    confusion: bool,
    baseline: Path | None,
    as_json: bool,
    report: Path | None,
    **reading: Any,
) -> None:
    """Measure a model on labelled documents that it was not trained on."""
    import awacate
    from awacate.runtime.files import check_writable

    if report:
        check_writable(report, [*corpora, str(model_file), str(baseline)])
    model, reading["split"] = awacate.load(model_file), reading["split"] or "test"
    documents = awacate.read_corpus(*corpora, **reading)
    check = awacate.check_against(awacate.load(baseline), model, documents) if baseline else None
    if report:
        evaluation = awacate.save_report(model, documents, report)
    else:
        evaluation = check.new if check else awacate.evaluate(model, documents)
    if as_json:
        found = evaluation.to_dict(beta) | ({"baseline": check.to_dict()} if check else {})
        click.echo(json.dumps(found, indent=2, ensure_ascii=False))
    else:
        parts = [
            confusion and _confusion(evaluation),
            by_category(evaluation, beta),
            by_language(evaluation),
            evaluation.is_calibrated and _coverage(evaluation),
            headline(evaluation),
            check and _verdict(check),
        ]
        click.echo("\n\n".join(str(part) for part in parts if part))
    if check and not check.passed:
        raise click.exceptions.Exit(1)


def _coverage(evaluation: Evaluation) -> str:
    from awacate.evaluation.measures import LEVELS

    rows = [
        [
            name,
            *(
                percent(share) if share is not None else "-"
                for level in LEVELS
                for share in part.coverage(level).values()
            ),
        ]
        for name, part in {"all": evaluation, **evaluation.by_language()}.items()
    ]
    header = [name for level in LEVELS for name in (f"filed at {level:.0%}", "precision")]
    error = f"Expected calibration error: {evaluation.calibration_error:.3f}."
    return f"{table(rows, ['--min-precision', *header])}\n{error}"


def _verdict(check: Regression) -> str:
    gap = "significantly worse" if check.is_worse else "not significantly worse"
    lost = f" It has lost the labels {few(check.lost_labels)}." if check.lost_labels else ""
    return printable(
        f"{'Passed' if check.passed else 'Failed'}: {gap} than the baseline's micro F1 of "
        f"{percent(check.old.micro_f1)} (p = {check.p_value:.3f}).{lost}"
    )


def by_category(evaluation: Evaluation, beta: float) -> str:
    betas = list(dict.fromkeys([1.0, beta]))
    rows = [
        [
            label,
            c.tp + c.fn,
            *map(percent, (c.precision, c.recall, *map(c.f, betas))),
            percent(evaluation.breakevens[label]) if label in evaluation.breakevens else "-",
            *(f"{c.error:.4f}", c.tp, c.fp, c.fn, c.tn),
        ]
        for label, c in evaluation.categories.items()
    ]
    ratios = ["precision", "recall", *(f"F{beta:g}" for beta in betas), "breakeven", "error"]
    return table(rows, ["category", "documents", *ratios, "TP", "FP", "FN", "TN"])


def _confusion(evaluation: Evaluation) -> str:
    """A matrix while it fits a screen, and then a list of the cells that are not empty."""
    cells = evaluation.confusion
    labels = [*evaluation.categories, *[None] * any(None in pair for pair in cells)]
    if len(labels) > _WIDEST_MATRIX:
        listed = [[a or "(none)", b or "(none)", n] for (a, b), n in cells.most_common()]
        return table(listed, ["true", "predicted", "documents"])
    rows = [
        [number, true or "(none)", *(cells[true, given] or "" for given in labels)]
        for number, true in enumerate(labels, 1)
    ]
    return table(rows, ["", "true \\ predicted", *(str(row[0]) for row in rows)])


def by_language(evaluation: Evaluation) -> str:
    rows = [
        [code, part.documents, *map(percent, (part.accuracy, part.micro_f1, part.macro_f1))]
        for code, part in evaluation.by_language().items()
    ]
    return table(rows, ["language", "documents", "accuracy", "micro F1", "macro F1"])


def headline(evaluation: Evaluation) -> str:
    seen = evaluation.seen_in_training
    return (
        f"{counted(evaluation.documents, 'document')}: accuracy {percent(evaluation.accuracy)}, "
        f"micro F1 {percent(evaluation.micro_f1)}, macro F1 {percent(evaluation.macro_f1)} "
        f"(over the {counted(len(evaluation.categories), 'label')} that occur or are predicted)."
    ) + (
        f"\n{seen:,} of them were also in the training corpus, which flatters these."
        if seen
        else ""
    )
