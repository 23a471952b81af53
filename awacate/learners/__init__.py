"""Learners fit classes to rows of features. The built-in ones are made to be subclassed."""

from typing import TYPE_CHECKING

from awacate.components.lazy import lazy_exports

if TYPE_CHECKING:
    from .base import Learner as Learner
    from .blend import Blend as Blend
    from .kernel_svm import KernelSVM as KernelSVM
    from .knn import KNN as KNN
    from .linear import LinearLearner as LinearLearner
    from .naive_bayes import NaiveBayes as NaiveBayes
    from .problems import Problems as Problems
    from .profile import Profile as Profile
    from .rocchio import Rocchio as Rocchio
    from .svm import SVM as SVM
else:
    __getattr__ = lazy_exports(__file__, __name__)
