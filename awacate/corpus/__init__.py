"""Documents, and the readers that get them out of files, folders, pipes and Python objects."""

from .document import UNDETERMINED, Document
from .label_map import relabelled
from .languages import language_code
from .objects import as_documents
from .options import ReadOptions
from .reader import Reader
from .reading import Corpus, read_corpus, stream_documents
from .source import Source
from .stored import Contents
from .values import label_key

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
    "language_code",
    "read_corpus",
    "relabelled",
    "stream_documents",
]
