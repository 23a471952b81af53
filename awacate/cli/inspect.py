"""`awacate inspect`."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import click

from awacate.errors import counted

from .options import json_option, label_options, names_option, reading_options, resource_options
from .terminal import MOST_ROWS, long_table, named, percent, printable, shortened, table


@click.command()
@click.argument("sources", metavar="CORPUS...|MODEL", nargs=-1, required=True)
@click.option("--suspects", is_flag=True, help="Rank the documents whose label is probably wrong.")
@json_option
@label_options
@names_option
@resource_options
@reading_options
def inspect(
    sources: tuple[str, ...], suspects: bool, as_json: bool, names_in: str | None, **reading: Any
) -> None:
    """Show what a model holds, or what was understood of a corpus and needs attention."""
    import awacate
    from awacate.system.model.file import is_model

    first = Path(sources[0])
    if first.is_file() and (is_model(first) or first.suffix == ".awacate"):
        if suspects or len(sources) > 1:
            raise click.UsageError("Give one model alone, or corpora.")
        model = awacate.load(first)
        found, show = (
            awacate.inspect_model(model, names_in=names_in),
            partial(_model, [*describe_taxonomy(model), *describe_shares(model), *outlook(model)]),
        )
    else:
        corpus = _read(sources, reading)
        found, show = awacate.inspect_corpus(corpus, names_in=names_in), partial(_corpus)
        if suspects:
            found["suspects"], show = awacate.suspects(corpus), partial(_suspects)
    click.echo(json.dumps(found, indent=2, ensure_ascii=False) if as_json else show(found))


def outlook(model: Any) -> list[str]:
    """How good a model is likely to be, and what its scores mean."""
    from awacate.evaluation.estimate import estimate, margin

    held_out, expected = model.state.held_out, estimate(model)
    if not held_out or not expected:
        if model.state.labeller.rescales:
            return [
                "The corpus is too small to calibrate the scores, or to estimate the accuracy. "
                "A model's labels and reviews do not count, and --labelled-by marks every CORPUS."
            ]
        kind = "uncalibrated probabilities" if model.gives_probabilities else "not probabilities"
        return [f"Its scores are {kind}. --set decision.use=calibrated gives sound ones."]
    which = "the newest" if held_out.by_date else "held-out"
    error = percent(margin(model, expected))
    filed = expected.coverage(0.95)["filed"]
    return [
        f"Expect an accuracy of {percent(expected.accuracy)} ± {error}, micro "
        f"F1 {percent(expected.micro_f1)} and macro F1 {percent(expected.macro_f1)}, going by "
        f"{which} training documents ({expected.documents:,}).",
        f"With --min-precision 0.95, about {filed:.0%} would be filed without review."
        if filed
        else "The corpus is too small, or too hard, to promise a precision of 95%.",
    ]


def describe_taxonomy(model: Any) -> list[str]:
    lines, taxonomy = [], model.state.taxonomy
    if model.has_names:
        others = len(model.labels) - len(model.learnt_labels)
        languages = ", ".join(code for code in taxonomy.names if code != "und")
        lines.append(
            f"The labels' names{languages and f' ({languages})'} count as evidence"
            + (f", also for {others:,} more that have no documents." if others else ".")
        )
    if taxonomy and taxonomy.has_hierarchy:
        parents = counted(int(taxonomy.is_parent.sum()), "parent")
        lines.append(f"The hierarchy has {taxonomy.levels.max()} levels, and {parents}.")
    return lines


def describe_shares(model: Any) -> list[str]:
    """Those of an ensemble's members. A pipeline goes by its processor, if it has its own."""
    from awacate.classifiers.ensemble import Ensemble

    if not isinstance(ensemble := model.settings.stages.classifier, Ensemble):
        return []
    names = [(getattr(own, "processor", None) or own).component_name for own in ensemble.members]
    tables = {"": ensemble.shares} | {f" in {k}": v for k, v in ensemble.shares_in.items()}
    return [
        f"Shares{where}: {', '.join(map('{} {:.2g}'.format, names, shares))}."
        for where, shares in tables.items()
    ]


def _model(outlook: list[str], found: dict[str, Any]) -> str:
    import tomli_w

    kind = "multi-label" if found["multi_label"] else "single-label"
    labels = counted(len(found["strongest_words"]), "label")
    summary = f"{labels} ({kind}), {found['features']:,} features."
    names = found["names"]
    words = [
        [named(label, names), " ".join(own)] for label, own in found["strongest_words"].items()
    ]
    return "\n\n".join(
        [
            "\n".join([summary, *outlook]),
            long_table(words, ["label", "strongest words"]),
            table(list(found["languages"].items()), ["language", "documents"]),
            "\n".join(map(printable, tomli_w.dumps(found["config"]).splitlines())),
        ]
    )


def _suspects(found: dict[str, Any]) -> str:
    rows = [
        [
            str(s["id"]),
            "; ".join(found["names"].get(label, label) for label in s["labels"]),
            found["names"].get(s["suggested"], s["suggested"]),
            f"{s['doubt']:.2f}",
            shortened(s["text"], 60),
        ]
        for s in found["suspects"][:MOST_ROWS]
    ]
    total = f"{counted(len(found['suspects']), 'document')} disputed; --json lists them all."
    return f"{table(rows, ['id', 'labelled', 'suggested', 'doubt', 'text'])}\n\n{total}"


def _read(sources: tuple[str, ...], reading: dict[str, Any]) -> Any:
    from awacate import read_corpus
    from awacate.components import hooks
    from awacate.errors import NoLabelsError

    try:
        return read_corpus(*sources, **reading)
    except NoLabelsError as error:
        if "-" in sources:
            raise
        hooks.notice(f"This can be classified, but not learnt from: {error}")
        return read_corpus(*sources, labelled=False, **reading)


def describe_source(part: dict[str, Any]) -> str:
    fields = "".join(f"; {role}: {', '.join(names)}" for role, names in part["fields"].items())
    return f"{part['name']}: {counted(part['documents'], 'document')} ({part['format']}{fields})."


def _corpus(found: dict[str, Any]) -> str:
    from awacate.inspection.corpus import Finding

    def shares(sizes: dict[str, int], heading: str) -> str:
        names, total = found["names"] if heading == "label" else {}, found["documents"]
        rows = [[named(key, names), size, percent(size / total)] for key, size in sizes.items()]
        return long_table(rows, [heading, "documents", "%"])

    summary = (
        f"{counted(found['documents'], 'document')}, {counted(len(found['labels']), 'label')} "
        f"({'multi' if found['multi_label'] else 'single'}-label). {found['declared_languages']:,} "
        f"declare a language, and {found['dated']:,} a date.\n"
        "Characters: {least:,} at least, {median:,} in the median, {most:,} at most."
    ).format(**found["characters"])
    sources = "\n".join(printable(describe_source(part)) for part in found["sources"])
    attention = [printable(f"- {Finding(**f)}") for f in found["findings"]]
    return "\n\n".join(
        [
            f"{sources}\n{summary}",
            shares(found["labels"], "label"),
            shares(found["languages"], "language"),
            "\n".join(["Needs attention:", *attention])
            if attention
            else "Nothing needs attention.",
        ]
    )
