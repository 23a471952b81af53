"""`awacate train`."""

import json
from pathlib import Path
from typing import Any

import click

from awacate.errors import counted

from .inspect import describe_shares, describe_source, describe_taxonomy, outlook
from .options import json_option, label_options, reading_options, resource_options, set_option
from .terminal import tell

_FOR_ANY_CORPUS = "text_field", "id_field", "language_field", "encoding"
"""The options that hold for unlabelled texts too."""


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option(
    "--output", "-o", required=True, type=Path, metavar="MODEL", help="The model file to write."
)
@click.option(
    "--config", default="default", metavar="PRESET|FILE.toml", help="[default: the preset default]"
)
@click.option(
    "--unlabelled", multiple=True, metavar="CORPUS", help="Texts with no labels, to learn from too."
)
@set_option
@json_option
@label_options
@resource_options
@reading_options
def train(
    corpora: tuple[str, ...],
    output: Path,
    config: str,
    unlabelled: tuple[str, ...],
    changes: tuple[str, ...],
    as_json: bool,
    **reading: Any,
) -> None:
    """Learn from labelled documents, and write a model.

    CORPUS is a file, or a folder with a folder for each label.
    """
    from awacate.identifiers import py3langid_model
    from awacate.runtime.memory import given_budget
    from awacate.system.config import sources

    resolved = sources.resolve_with_changes(config, changes)
    has_ceiling = given_budget() or resolved.get("memory")  # It is checked before anything loads.
    if resolved["identifier"] not in ("none", {"use": "none"}) and not has_ceiling:
        py3langid_model.preload()  # Before the slow imports, which leave a core idle.
    import attrs

    from awacate import CategorisationSystem, read_corpus, using_memory
    from awacate.components import hooks
    from awacate.inspection.corpus import findings
    from awacate.inspection.model import describe_model
    from awacate.runtime.files import check_outputs
    from awacate.system.model.file import MODEL

    system = CategorisationSystem.from_config(config, *changes)
    check_outputs(
        [(output, MODEL)], [*corpora, *unlabelled, reading["label_map"], reading["vocabulary"]]
    )
    with hooks.stage("Reading"), using_memory(system.settings.memory):
        documents = read_corpus(*corpora, **reading)
        shared = {name: value for name, value in reading.items() if name in _FOR_ANY_CORPUS}
        pile = [read_corpus(one, labelled=False, **shared) for one in unlabelled]
    for part in (part for corpus in (documents, *pile) for part in corpus.parts):
        tell(describe_source(attrs.asdict(part)))
    for finding in findings(documents):
        if finding.kind not in ("empty", "unlabelled"):  # Training speaks of those itself.
            tell(str(finding))
    model = system.train(documents, unlabelled=[one for corpus in pile for one in corpus])
    model.save(output)
    kind = "multi-label" if model.multi_label else "single-label"
    learnt = counted(sum(model.languages.values()), "document")
    tell(f"Learnt {counted(len(model.learnt_labels), 'label')} from {learnt} ({kind}).")
    for line in describe_taxonomy(model):
        tell(line)
    if list(model.languages) != ["und"]:
        tell(f"Languages: {', '.join(f'{code} {n:,}' for code, n in model.languages.items())}.")
    for line in (*describe_shares(model), *outlook(model)):
        tell(line)
    tell(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB).")
    if as_json:
        click.echo(json.dumps(describe_model(model), indent=2, ensure_ascii=False))
