"""`awacate desk`."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import click

from awacate.errors import CorpusError, NoLabelsError, counted, needing

from .inspect import describe_source
from .options import label_options, reading_options
from .serve import announce, host_option, open_in_browser, port_option
from .terminal import tell


@click.command()
@click.argument("path", metavar="FILE.desk", type=Path)
@click.option(
    "--add", "corpora", multiple=True, metavar="CORPUS", help="Documents, with labels or without."
)
@click.option(
    "--model",
    "model_file",
    type=Path,
    metavar="MODEL",
    help="The live model: any that is there is started from.  [default: FILE.awacate]",
)
@click.option("--config", metavar="PRESET|FILE.toml", help="How to train, from now on.")
@click.option(
    "--export",
    type=click.Choice(["csv", "jsonl"], case_sensitive=False),
    help="Only write the documents and their labels to stdout.",
)
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
@host_option
@port_option
@label_options
@reading_options
def desk(
    path: Path,
    corpora: tuple[str, ...],
    model_file: Path | None,
    config: str | None,
    export: Any,
    browser: bool,
    host: str,
    port: int,
    **reading: Any,
) -> None:
    """Open a workspace in which to label documents, and keep a model true to them."""
    import attrs

    from awacate import CategorisationSystem
    from awacate.corpus.taxonomy.reading import read_scheme
    from awacate.desk import categories, importing
    from awacate.desk.export import exported
    from awacate.desk.file import DESK, DeskError, DeskFile, revise, settings
    from awacate.runtime.files import check_outputs
    from awacate.system.model.file import MODEL

    if export and not corpora and not path.exists():
        raise DeskError(f"there is no desk {path}. Check its name.")
    run = None if export else desk_server()
    table = config and CategorisationSystem.from_config(config).config
    model_file = model_file or path.with_suffix(".awacate")
    inputs = [*corpora, reading["label_map"], reading["vocabulary"]]
    check_outputs([(path, DESK), (None if export else model_file, MODEL)], inputs)
    read = [_read(corpus, reading) for corpus in corpora]
    scheme = None if read else read_scheme(reading["vocabulary"], reading["hierarchy_separator"])
    file, has_changes = DeskFile(path), bool(read or scheme or table)
    # An export alone writes nothing, so that it can rescue the labels from a full disk.
    with file.opened() if run or has_changes else nullcontext():
        if scheme or table:
            with file.writing() as db:
                if scheme:
                    categories.load_vocabulary(db, scheme)
                if table and table != settings.get(db, "config"):
                    settings.put(db, "config", table)
                    if table["labels"] != "auto":
                        settings.put(db, "multi_label", table["labels"] == "multi")
                    revise(db)
        while read:
            tell(describe_source(attrs.asdict(read[0].parts[0])))
            tell(_describe(importing.add_corpus(file, read.pop(0))))
        if not run:
            sys.stdout.buffer.writelines(exported(file, export))
        elif not run(file, model_file, host, port, open_in_browser if browser else announce):
            if not has_changes:
                raise DeskError(f"{path} is open already. Use that page, or stop it first.")
            tell("The desk is open already, and has the changes.")


def desk_server() -> Callable[..., bool]:
    """A function that serves a desk, unless it is being served already."""
    with needing("serve", "the desk"):
        from awacate.desk.app import create_app
        from awacate.desk.workspace import opened
        from awacate.web.server import serve

    def run(file: Any, model_file: Path, *where: Any) -> bool:
        with opened(file, model_file) as workspace:
            if workspace:
                tell(f"The live model is kept at {model_file}.")
                serve(partial(create_app, workspace), *where)
            return workspace is not None

    return run


def _read(corpus: str, reading: dict[str, Any]) -> Any:
    """With its labels, if it has any."""
    import attrs

    from awacate import read_corpus

    # A pipe cannot be tried twice.
    if corpus == "-" or ("://" not in corpus and Path(corpus).is_fifo()):
        with click.open_file(corpus, "rb") as coming, tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "standard input")).open("wb") as copy:
                shutil.copyfileobj(coming, copy)
            try:
                found = _read(str(path), reading)
            except CorpusError as error:
                raise CorpusError(str(error).replace(str(path), path.name)) from None
        found.parts = [attrs.evolve(found.parts[0], name=path.name)]
        return found
    try:
        return read_corpus(corpus, **reading)
    except NoLabelsError:
        return read_corpus(corpus, labelled=False, **reading)


def _describe(counts: dict[str, int]) -> str:
    said = f"Added {counted(counts['added'], 'document')}"
    said += f", and the labels of {counts['labelled']:,}." if counts["labelled"] else "."
    if counts["known"]:
        said += f" The desk had {counts['known']:,} already."
    if counts["reworded"]:
        said += (
            f" It keeps its own text of {counts['reworded']:,} with the same id and few changes."
        )
    return said + (f" Left out {counts['empty']:,} with no text." if counts["empty"] else "")
