"""Documents, and the readers that get them out of files, folders, pipes and Python objects."""

from .document import UNDETERMINED, Document
from .languages import language_code
from .objects import as_documents
from .options import ReadOptions
from .reader import Reader
from .reading import read_corpus, stream_documents
from .source import Source

__all__ = [
    "UNDETERMINED",
    "Document",
    "ReadOptions",
    "Reader",
    "Source",
    "as_documents",
    "language_code",
    "read_corpus",
    "stream_documents",
]
