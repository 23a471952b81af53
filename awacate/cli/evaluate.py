"""`awacate evaluate`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from awacate.errors import counted, few

from .options import (
    json_option,
    label_options,
    names_option,
    reading_options,
    report_option,
    resource_options,
)
from .terminal import long_table, named, percent, printable, table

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
    help="Exit 1 if the model is worse than this one, loses labels, or files wrongly or far less.",
)
@json_option
@report_option
@label_options
@names_option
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
    names_in: str | None,
    **reading: Any,
) -> None:
    """Measure a model on labelled documents that it was not trained on."""
    import awacate
    from awacate.runtime.files import check_outputs

    if report:
        from awacate.evaluation.reports import REPORT

        check_outputs(
            [(report, REPORT)],
            [*corpora, model_file, baseline, reading["label_map"], reading["vocabulary"]],
        )
    model, reading["split"] = awacate.load(model_file), reading["split"] or "test"
    documents = awacate.read_corpus(*corpora, **reading)
    check = awacate.check_against(awacate.load(baseline), model, documents) if baseline else None
    if report:
        evaluation = awacate.save_report(
            model, documents, report, names_in=names_in, model_name=str(model_file)
        )
    else:
        evaluation = check.new if check else awacate.evaluate(model, documents)
    if as_json:
        found = evaluation.to_dict(beta, names_in) | (
            {"baseline": check.to_dict()} if check else {}
        )
        click.echo(json.dumps(found, indent=2, ensure_ascii=False))
    else:
        names = evaluation.names(names_in)
        parts = [
            confusion and _confusion(evaluation, names),
            by_category(evaluation, beta, names),
            _by_level(evaluation, names),
            by_language(evaluation),
            _by_period(evaluation),
            evaluation.is_calibrated and _coverage(evaluation, names),
            _at_ranks(evaluation)
            if model.multi_label or len(model.labels) > _WIDEST_MATRIX
            else "",
            headline(evaluation),
            check and _verdict(check),
        ]
        click.echo("\n\n".join(str(part) for part in parts if part))
    if check and not check.passed:
        raise click.exceptions.Exit(1)


def _coverage(evaluation: Evaluation, names: dict[str, str]) -> str:
    """By language, and then by label."""
    from awacate.evaluation.measures import LEVELS

    def cells(levels: Iterable[dict[str, float | None]]) -> list[str]:
        return [
            "-" if share is None else percent(share) for own in levels for share in own.values()
        ]

    parts = {"all": evaluation, **evaluation.by_language()}
    by_language = [[name, *cells(map(part.coverage, LEVELS))] for name, part in parts.items()]
    if evaluation.files_under_parents:
        alone = (evaluation.coverage(level, parents=False) for level in LEVELS)
        by_language.insert(1, ["all, without parents", *cells(alone)])
    levels = list(map(evaluation.coverage_by_label, LEVELS))
    by_label = [
        [named(label, names), *cells(own[label] for own in levels)]
        for label in evaluation.categories
    ]
    header = [name for level in LEVELS for name in (f"filed at {level:.0%}", "precision")]
    tables = (
        long_table(by_label, ["category", *header]),
        table(by_language, ["--min-precision", *header]),
    )
    error = f"Expected calibration error: {evaluation.calibration_error:.3f}."
    return f"{tables[0]}\n\n{tables[1]}\n{error}"


def _by_level(evaluation: Evaluation, names: dict[str, str]) -> str:
    """The top labels, each with all that is under it, and then each level as a whole."""
    if not (levels := evaluation.by_level()):
        return ""
    return f"{by_category(levels[1], 1, names, 'branch')}\n\n{_by_part(levels, 'level')}"


def _at_ranks(evaluation: Evaluation) -> str:
    from awacate.evaluation.measures import RANKS

    measures = evaluation.precision_at, evaluation.recall_at, evaluation.ndcg_at
    rows = [[k, *(percent(measure(k)) for measure in measures)] for k in RANKS]
    return table(rows, ["best k labels", "precision", "recall", "nDCG"])


def _by_period(evaluation: Evaluation) -> str:
    rows = [
        [period, part.documents, *map(percent, (part.accuracy, part.micro_f1))]
        + [
            "-" if n is None else percent(n)
            for n in part.coverage(0.95).values()
            if part.is_calibrated
        ]
        for period, part in evaluation.by_period().items()
    ]
    header = ["period", "documents", "accuracy", "micro F1", "filed at 95%", "precision"]
    return table(rows, header[: len(rows[0])]) if len(rows) > 1 else ""


def _verdict(check: Regression) -> str:
    gap = "significantly worse" if check.is_worse else "not significantly worse"
    lost = f" It has lost the labels {few(check.lost_labels)}." if check.lost_labels else ""
    return printable(
        f"{'Passed' if check.passed else 'Failed'}: {gap} than the baseline's micro F1 of "
        f"{percent(check.old.micro_f1)} (p = {check.p_value:.3f}).{lost}"
        + "".join(f" {problem}" for problem in check.filing_problems)
    )


def by_category(
    evaluation: Evaluation, beta: float, names: dict[str, str], heading: str = "category"
) -> str:
    breakevens = evaluation.breakevens if any(o.scores for o in evaluation.outcomes) else {}
    betas = list(dict.fromkeys([1.0, beta]))
    rows = [
        [
            named(label, names),
            c.tp + c.fn,
            *map(percent, (c.precision, c.recall, *map(c.f, betas))),
            percent(breakevens[label]) if label in breakevens else "-",
            *(f"{c.error:.4f}", c.tp, c.fp, c.fn, c.tn),
        ]
        for label, c in evaluation.categories.items()
    ]
    ratios = ["precision", "recall", *(f"F{beta:g}" for beta in betas), "breakeven", "error"]
    return long_table(rows, [heading, "documents", *ratios, "TP", "FP", "FN", "TN"])


def _confusion(evaluation: Evaluation, names: dict[str, str]) -> str:
    """A matrix while it fits a screen, and then a list of the cells that are not empty."""

    def shown(label: str | None) -> str:
        return named(label, names) if label else "(none)"

    cells = evaluation.confusion
    labels = [*evaluation.categories, *[None] * any(None in pair for pair in cells)]
    if len(labels) > _WIDEST_MATRIX:
        listed = [[shown(a), shown(b), n] for (a, b), n in cells.most_common()]
        return long_table(listed, ["true", "predicted", "documents"])
    rows = [
        [number, shown(true), *(cells[true, given] or "" for given in labels)]
        for number, true in enumerate(labels, 1)
    ]
    return table(rows, ["", "true \\ predicted", *(str(row[0]) for row in rows)])


def by_language(evaluation: Evaluation) -> str:
    return _by_part(evaluation.by_language(), "language")


def _by_part(parts: dict[Any, Evaluation], heading: str) -> str:
    rows = [
        [code, part.documents, *map(percent, (part.accuracy, part.micro_f1, part.macro_f1))]
        for code, part in parts.items()
    ]
    return table(rows, [heading, "documents", "accuracy", "micro F1", "macro F1"])


def headline(evaluation: Evaluation) -> str:
    seen, near, new = (
        evaluation.seen_in_training,
        evaluation.near_copies,
        evaluation.without_near_copies(),
    )
    copies = (
        f"\n{seen:,} of them were also in the training corpus, and {near - seen:,} more are "
        "near-copies of training documents, which flatters these."
    ) * bool(near)
    if new:
        copies += (
            f" Without them: accuracy {percent(new.accuracy)}, micro F1 {percent(new.micro_f1)}."
        )
    return (
        f"{counted(evaluation.documents, 'document')}: accuracy {percent(evaluation.accuracy)}, "
        f"micro F1 {percent(evaluation.micro_f1)}, macro F1 {percent(evaluation.macro_f1)} "
        f"(over the {counted(len(evaluation.categories), 'label')} that occur or are predicted)."
    ) + copies
