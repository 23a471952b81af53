from .base import Contingency as Contingency
from .base import FeatureSelector as FeatureSelector
from .chain import Chain as Chain
from .chi2 import ChiSquare as ChiSquare
from .frequency import DocumentFrequency as DocumentFrequency
from .frequency import MinFrequency as MinFrequency
from .frequency import TermFrequency as TermFrequency
from .information_gain import InformationGain as InformationGain
