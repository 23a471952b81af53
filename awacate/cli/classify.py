"""`awacate classify` and `awacate identify`: a result for each input, as it comes."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import format_option, names_option, reading_options, resource_options, text_option

if TYPE_CHECKING:
    from awacate import Document


@click.command()
@click.argument("model_file", metavar="MODEL", type=Path)
@click.argument("inputs", metavar="[INPUT...|-]", nargs=-1)
@text_option
@format_option("parquet", "arrow")
@click.option(
    "--into", metavar="TABLE", help="Write the results to this table of the input database."
)
@click.option(
    "--top", type=click.IntRange(0), metavar="N", help="Scores to show.  [default: 5; 1 in a table]"
)
@click.option(
    "--min-precision",
    multiple=True,
    metavar="[LABEL=]P",
    help="Label only documents for which this precision, such as 0.95, is expected: of all labels "
    "together, of one label, or with '*=P' of each.",
)
@click.option(
    "--min-recall",
    multiple=True,
    metavar="LABEL=R",
    help="File no more than 1 - R of this label's documents elsewhere.",
)
@click.option("--exclude", multiple=True, metavar="LABEL", help="Leave this label to a person.")
@click.option("--explain", is_flag=True, help="Give the words that counted for and against.")
@names_option
@resource_options
@reading_options
def classify(
    model_file: Path,
    inputs: tuple[str, ...],
    texts: tuple[str, ...],
    output_format: str,
    into: str | None,
    top: int | None,
    min_precision: tuple[str, ...],
    min_recall: tuple[str, ...],
    exclude: tuple[str, ...],
    explain: bool,
    names_in: str | None,
    **reading: Any,
) -> None:
    """File documents under the model's categories.

    INPUT is a file, a folder or a database's URL. `-` is standard input, with one text a line.
    """
    from awacate import load
    from awacate.system.model.policy import Policy

    from .results import writing

    if explain and (into or output_format in ("parquet", "arrow")):
        raise click.UsageError("--explain needs --format table, jsonl or csv.")
    output = _table(into, inputs, reading) if into else output_format
    streams = _streams(inputs, texts, reading, needs_ids=bool(into))
    precisions, recalls = _shares("precision", min_precision), _shares("recall", min_recall)
    if "" in recalls:
        raise click.UsageError("--min-recall needs a label, as in --min-recall sport=0.95.")
    policy = Policy(precisions.pop("", None), precisions, recalls, exclude)
    model = load(model_file)
    top = (1 if output == "table" else 5) if top is None else top
    with writing(output, "Classifying") as write:
        for chunks in streams:
            for documents, predictions in model.stream(
                chunks, top=top, policy=policy or None, explain=explain, names_in=names_in
            ):
                write(documents, [prediction.to_dict() for prediction in predictions])


@click.command()
@click.argument("inputs", metavar="[INPUT...|-]", nargs=-1)
@text_option
@click.option(
    "--model", "model_file", type=Path, metavar="MODEL", help="Use this model's own identifier."
)
@format_option()
@resource_options
@reading_options
def identify(
    inputs: tuple[str, ...],
    texts: tuple[str, ...],
    model_file: Path | None,
    output_format: str,
    **reading: Any,
) -> None:
    """Say which language each document is in, whatever it declares."""
    import awacate

    from .results import writing

    streams = _streams(inputs, texts, reading)
    identify_all = awacate.load(model_file).identify if model_file else awacate.identify
    with writing(output_format, "Identifying") as write:
        for documents in (chunk for chunks in streams for chunk in chunks):
            found = zip(documents, identify_all(documents), strict=True)
            write(documents, [{"id": document.id, "language": code} for document, code in found])


def _shares(measure: str, values: Sequence[str]) -> dict[str, float]:
    """By label, which is empty for a bare number."""
    try:
        return {label: float(share) for label, _, share in (v.rpartition("=") for v in values)}
    except ValueError:
        raise click.UsageError(
            f"--min-{measure} takes a number such as 0.95, after any LABEL=."
        ) from None


def _table(name: str, inputs: Sequence[str], reading: dict[str, Any]) -> Any:
    from awacate.corpus import ReadOptions, Source
    from awacate.corpus.readers.formats import reader_for

    from .typed_results import into

    if "://" in name:
        raise click.UsageError(
            "--into takes a table's name. It writes to the database that is read."
        )
    sources = [
        Source.at(one, ReadOptions(**reading), labelled=False) for one in inputs if one != "-"
    ]
    if len(inputs) != 1 or not sources or reader_for(sources[0]).component_name != "database":
        raise click.UsageError(
            "--into writes to the database that is read. Give one, and no other input."
        )
    return into(sources[0], name)


def _streams(
    inputs: Sequence[str], texts: Sequence[str], reading: dict[str, Any], *, needs_ids: bool = False
) -> Iterable[Iterable[Sequence[Document]]]:
    """Lists of documents, in runs that may be read ahead.

    A pipe is never read ahead: whoever writes to it may be waiting for an answer.
    """
    from awacate.corpus import ReadOptions, as_documents, stream_documents
    from awacate.corpus.io.urls import is_url

    if texts and inputs:
        raise click.UsageError("Give --text or inputs, not both.")
    if texts:
        return [[as_documents(texts)]]
    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Nothing to read. Give a file, a folder, --text TEXT, or -.")
    chunks: Iterator[Sequence[Document]] = stream_documents(
        inputs or ["-"], ReadOptions(**reading), needs_ids=needs_ids
    )
    if inputs and all(
        is_url(name) or Path(name).is_file() or Path(name).is_dir() for name in inputs
    ):
        return [chunks]
    return ([chunk] for chunk in chunks)
