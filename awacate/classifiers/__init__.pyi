from .base import Classifier as Classifier
from .documents import Documents as Documents
from .ensemble import Ensemble as Ensemble
from .pipeline import Pipeline as Pipeline
from .rules import Rules as Rules
