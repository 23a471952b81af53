"""Documents, and the readers that get them out of files, folders, pipes and Python objects."""

from .corrections import with_corrections
from .document import UNDETERMINED, Document
from .io.source import Source
from .joined_labels import split_joined
from .label_map import label_map_of, label_names_of, relabelled, scheme_of
from .languages import language_code
from .objects import as_documents
from .options import ReadOptions
from .readers.base import Reader
from .reading import Corpus, read_corpus, stream_documents
from .records.values import label_key
from .stored import Contents

__all__ = [
    "UNDETERMINED",
    "Contents",
    "Corpus",
    "Document",
    "ReadOptions",
    "Reader",
    "Source",
    "as_documents",
    "label_key",
    "label_map_of",
    "label_names_of",
    "language_code",
    "read_corpus",
    "relabelled",
    "scheme_of",
    "split_joined",
    "stream_documents",
    "with_corrections",
]
