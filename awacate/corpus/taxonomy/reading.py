"""Reads a vocabulary in any of its formats."""

import os

from awacate.corpus.io.source import Source
from awacate.corpus.limits import MOST_LABELS
from awacate.corpus.options import ReadOptions
from awacate.errors import CorpusError

from .scheme import Scheme


def read_scheme(vocabulary: str | os.PathLike[str] | None, separator: str | None) -> Scheme | None:
    if separator == "":
        raise CorpusError("`hierarchy_separator=` is empty. Give what parts the levels, as in '/'.")
    if vocabulary is None:
        return Scheme([], separator) if separator else None
    from . import skos, tables

    source = Source.at(vocabulary, ReadOptions(), labelled=True)
    if source.is_folder or source.url:
        raise source.error("a vocabulary is one file, in SKOS or as a table.")
    concepts = skos.read_skos(source) if skos.is_rdf(source) else tables.read_table(source)
    if not 0 < len(concepts) <= MOST_LABELS:
        raise CorpusError(
            f"{source.name} has {len(concepts):,} labels. A vocabulary is SKOS, IPTC's spreadsheet "
            f"or a table of label, name and parent, with up to {MOST_LABELS:,}."
        )
    return Scheme(concepts, separator, source.name)
