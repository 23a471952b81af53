"""`awacate pick`."""

from pathlib import Path
from typing import Any

import click

from .options import format_option, reading_options, resource_options


@click.command()
@click.argument("model_file", metavar="MODEL", type=Path)
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("-n", "count", type=int, default=50, show_default=True, metavar="N", help="How many.")
@format_option()
@resource_options
@reading_options
def pick(
    model_file: Path, corpora: tuple[str, ...], count: int, output_format: str, **reading: Any
) -> None:
    """Choose the documents that are most worth labelling next."""
    import awacate

    from .results import writing

    model, documents = (
        awacate.load(model_file),
        awacate.read_corpus(*corpora, labelled=False, **reading),
    )
    picked = awacate.pick(model, documents, count)
    # A suggestion is no label: a row that nobody gets to must not be learnt from.
    records: list[dict[str, Any]] = [found.to_dict() | {"labels": []} for _, found in picked]
    if output_format == "jsonl":
        records = [
            {key: value for key, value in record.items() if key != "labels"}
            | {"text": one.content, "labelled_by": "review"}
            for record, (one, _) in zip(records, picked, strict=True)
        ]
    with writing(output_format, "Writing") as write:
        write([document for document, _ in picked], records)
