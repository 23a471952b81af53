"""Options that several commands share."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import click

F = TypeVar("F", bound=Callable[..., Any])

_FIELDS = {
    "id": "the id",
    "language": "the language",
    "date": "the date",
    "group": "the group, which no split may part",
}


def reading_options(command: F) -> F:
    """The fields of `ReadOptions`, which reach the command as keywords."""
    options = [
        click.option("--input-format", metavar="NAME", help="The reader, if the file hides it."),
        click.option(
            "--text-field",
            multiple=True,
            metavar="FIELD",
            help="The field with the text, by name, position or path. Several are joined.",
        ),
        click.option(
            "--label-field",
            multiple=True,
            metavar="FIELD",
            help="The field with the labels. Of several, a column of flags stands for one label.",
        ),
        *(
            click.option(f"--{name}-field", metavar="FIELD", help=f"The field with {what}.")
            for name, what in _FIELDS.items()
        ),
        click.option(
            "--label-separator", metavar="TEXT", help="What parts the labels of a cell, or none."
        ),
        click.option("--record", metavar="PATH", help="In XML or JSON, where the documents are."),
        click.option("--table", metavar="NAME", help="In a database, the table or view."),
        click.option("--query", metavar="SQL", help="In a database, what to select."),
        click.option("--sheet", metavar="NAME", help="In a workbook, the sheet."),
        click.option(
            "--split",
            type=click.Choice(["train", "test", "all"]),
            help="The part of a corpus that has its own split, as Reuters-21578 has.",
        ),
        click.option(
            "--labelled-by",
            type=click.Choice(["model", "review", "person"], case_sensitive=False),
            help="Who gave all the labels. Only a person's, on ordinary documents, are tested on.",
        ),
        click.option("--encoding", metavar="NAME", help="The encoding, if it is misread."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def resource_options(command: F) -> F:
    """How much of the machine, or of a cluster, a command may take."""

    @click.option(
        "--jobs",
        "-j",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Threads.  [default: one a CPU]",
    )
    @click.option(
        "--memory", metavar="SIZE", help="A ceiling, such as 600MB.  [default: what is available]"
    )
    @click.option("--temp-dir", metavar="FOLDER", help="Where to spill beyond that ceiling.")
    @click.option("--executor", metavar="NAME", help="Spread the work, as with dask.")
    @click.option("--scheduler", metavar="ADDRESS", help="The executor's address.")
    @wraps(command)
    def run(
        jobs: int | None,
        memory: str | None,
        temp_dir: str | None,
        executor: str | None,
        scheduler: str | None,
        **rest: Any,
    ) -> None:
        from awacate import using_executor, using_jobs, using_memory
        from awacate.runtime.memory import reuse_freed_memory

        reuse_freed_memory(keep_spare=not memory)
        if scheduler and not executor:
            raise click.UsageError("--scheduler needs --executor, as in --executor dask.")
        with ExitStack() as stack:
            stack.enter_context(using_jobs(jobs))
            if memory or temp_dir:
                stack.enter_context(using_memory(memory, temp_dir))
            if executor:
                stack.enter_context(
                    using_executor(
                        {"use": executor} | ({"address": scheduler} if scheduler else {})
                    )
                )
            command(**rest)

    return cast(F, run)


set_option = click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change one setting, as in learner.use=naive-bayes.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
report_option = click.option(
    "--report", type=Path, metavar="FILE.html", help="Also write one self-contained page."
)


def label_options(command: F) -> F:
    """What is said of a corpus's labels. They reach the command as keywords of `read_corpus`."""
    for name, kind, metavar, text in (
        ("--hierarchy-separator", str, "TEXT", "The labels are paths, such as sport/golf with /."),
        (
            "--vocabulary",
            Path,
            "FILE",
            "The labels' names and parents: SKOS, IPTC's sheet or a table.",
        ),
        ("--label-map", Path, "FILE", "Old and new labels. An empty new one drops it."),
    ):
        command = click.option(name, type=kind, metavar=metavar, help=text)(command)
    return command


def format_option(*binary: str) -> Callable[[F], F]:
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["table", "jsonl", "csv", *binary], case_sensitive=False),
        default=lambda: "table" if sys.stdout.isatty() else "jsonl",
        help="[default: table on a terminal, jsonl in a pipe]",
    )


names_option = click.option(
    "--names-in", metavar="LANGUAGE", help="The language of the labels' names, from the vocabulary."
)
text_option = click.option("--text", "texts", multiple=True, help="A text, in place of a file.")
