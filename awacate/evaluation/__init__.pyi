from .cross_validation import CrossValidation as CrossValidation
from .holdout import CategoryHoldout as CategoryHoldout
from .holdout import Holdout as Holdout
from .holdout import TimeHoldout as TimeHoldout
