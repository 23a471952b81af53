"""`awacate inspect`."""

import json
from typing import Any

import click

from awacate.components.errors import counted, few

from .options import jobs_option, json_option, label_map_option, reading_options
from .terminal import percent, printable, table

_MOST_ROWS = 100


@click.command()
@click.argument("sources", metavar="CORPUS...", nargs=-1, required=True)
@json_option
@label_map_option
@jobs_option
@reading_options
def inspect(sources: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Show what was understood of a corpus, and what needs attention."""
    import awacate

    found = awacate.inspect_corpus(_read(sources, reading))
    click.echo(json.dumps(found, indent=2, ensure_ascii=False) if as_json else _corpus(found))


def _read(sources: tuple[str, ...], reading: dict[str, Any]) -> Any:
    from awacate import read_corpus
    from awacate.components import hooks
    from awacate.components.errors import NoLabelsError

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
    def shares(sizes: dict[str, int], heading: str) -> str:
        rows = [[name, size, percent(size / found["documents"])] for name, size in sizes.items()]
        rest = f"\nand {len(rows) - _MOST_ROWS:,} more" if len(rows) > _MOST_ROWS else ""
        return table(rows[:_MOST_ROWS], [heading, "documents", "%"]) + rest

    summary = (
        f"{counted(found['documents'], 'document')}, {counted(len(found['labels']), 'label')} "
        f"({'multi' if found['multi_label'] else 'single'}-label). {found['declared_languages']:,} "
        f"declare a language, and {found['dated']:,} a date.\n"
        "Characters: {least:,} at least, {median:,} in the median, {most:,} at most."
    ).format(**found["characters"])
    sources = "\n".join(printable(describe_source(part)) for part in found["sources"])
    attention = [
        printable(f"- {f['message']}: {few(f['examples'], 3)}.") for f in found["findings"]
    ]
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
