from .auto import AutoWeighting as AutoWeighting
from .base import Weighting as Weighting
from .counts import Binary as Binary
from .counts import Counts as Counts
from .tfidf import TfIdf as TfIdf
