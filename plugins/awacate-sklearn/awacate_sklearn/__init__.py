"""scikit-learn's classifiers in Awacate, and Awacate in scikit-learn."""

from .estimator import AwacateClassifier
from .learner import Sklearn

__all__ = ["AwacateClassifier", "Sklearn"]
