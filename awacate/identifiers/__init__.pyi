from .adaptive import Adaptive as Adaptive
from .base import LanguageIdentifier as LanguageIdentifier
from .pretrained import Pretrained as Pretrained
from .profiles import BeesleyIdentifier as BeesleyIdentifier
from .profiles import CavnarTrenkle as CavnarTrenkle
