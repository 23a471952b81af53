"""Doccano's download: a file for each member of the project, each with all the texts."""

import re
from collections.abc import Iterable

from awacate.components import hooks
from awacate.corpus.document import Document
from awacate.corpus.io.source import Source
from awacate.corpus.reading import documents_of
from awacate.errors import counted

NAME = re.compile(r"[^/]+\.(jsonl?|csv)")
START = re.compile(
    rb"""(\xef\xbb\xbf)?("?id\W+text\W[^\n]*\blabel\W+Comments"?[\r\n]"""
    rb"""|[\s[]*\{\s*"id": ?\d+,\s*"text": ?".*"Comments": ?\[)""",
    re.DOTALL,
)
"""Its own fields come first and last. A project's other fields are between them."""


def of_all_members(files: Iterable[Source], name: str) -> Iterable[Document]:
    """Each text once, with the labels of the last file that gives it any."""
    kept: dict[object, Document] = {}
    disputed = set()
    for file in files:
        for documents in documents_of(file, file.labelled):
            for new in documents:
                old = kept.setdefault(key := (str(new.id), new.text), new)
                if new.labels:
                    kept[key] = new
                    if old.labels and set(old.labels) != set(new.labels) and file.labelled:
                        disputed.add(key)
    if disputed:
        hooks.notice(
            f"{name}: its files disagree about {counted(len(disputed), 'document')}. The labels "
            "of the last by name are read. For another order, name the files."
        )
    return kept.values()
