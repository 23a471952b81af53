from .base import Decision as Decision
from .calibrated import Calibrated as Calibrated
from .threshold import Threshold as Threshold
