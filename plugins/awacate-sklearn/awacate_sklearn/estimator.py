"""An Awacate system as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d

import awacate
from awacate import Array


class AwacateClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies raw texts. `y` is a class for each, or a matrix of 0 and 1 for many labels.

    `config` is a preset, a file or a dict, and `settings` maps dotted keys to values. Any other
    parameter is a setting too, with `__` for the dot: a grid can search `learner__c`.
    """

    def __init__(self, config: Any = "default", settings: dict[str, Any] | None = None) -> None:
        self.config = config
        self.settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        own = self.settings if deep and isinstance(self.settings, dict) else {}
        settings = {key.replace(".", "__"): value for key, value in own.items()}
        return settings | {"config": self.config, "settings": self.settings}

    def set_params(self, **params: Any) -> Self:
        self.config = params.pop("config", self.config)
        self.settings = params.pop("settings", self.settings)
        known = self.get_params()
        for key, value in params.items():
            if key not in known or known[key] is not value:  # The caller's dict is left alone.
                self.settings = (self.settings or {}) | {key.replace("__", "."): value}
        return self

    def fit(self, X: Any, y: Any) -> Self:
        if (kind := type_of_target(y)).startswith("continuous"):
            raise ValueError(f"Unknown label type: {kind}. A classifier needs classes.")
        if multi_label := kind == "multilabel-indicator":
            flags = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
            self.classes_ = np.arange(flags.shape[1])
            labels = [[f"#{n}" for n in np.flatnonzero(row)] for row in flags]
        else:
            self.classes_, numbers = np.unique(column_or_1d(y), return_inverse=True)
            labels = [[f"#{n}"] for n in numbers]
        self.model_ = self._system("multi" if multi_label else "single").train(_texts(X), labels)
        self._has_probabilities = self.model_.gives_probabilities or self._promises_probabilities()
        return self

    def predict(self, X: Any) -> Array:
        """A text with no evidence gets the commonest class, as scikit-learn needs one."""
        check_is_fitted(self)
        predictions = self.model_.classify(_texts(X), top=0)
        if not self.model_.multi_label:
            best = [(prediction.labels or self.model_.labels)[0] for prediction in predictions]
            return np.asarray(self.classes_[_numbers(best)])
        flags = np.zeros((len(predictions), len(self.classes_)), int)
        for row, prediction in zip(flags, predictions, strict=True):
            row[_numbers(prediction.labels)] = 1
        return flags

    def decision_function(self, X: Any) -> Array:
        scores = self._scores(X)
        if not self.model_.multi_label:
            return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores
        # scikit-learn takes a label to apply above zero.
        return logit(scores.clip(1e-9, 1 - 1e-9)) if self.model_.gives_probabilities else scores

    def _offers_probabilities(self) -> bool:
        """Ensembles ask before `fit`, and call the method after it."""
        return (
            self._has_probabilities if hasattr(self, "model_") else self._promises_probabilities()
        )

    @available_if(_offers_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        probabilities = self._scores(X)
        if not self.model_.gives_probabilities:  # With many labels, the learner's are log-odds.
            probabilities = expit(probabilities)
        if self.model_.multi_label:
            return probabilities
        probabilities[~probabilities.any(axis=1)] = 1
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags

    def _system(self, labels: str) -> awacate.CategorisationSystem:
        changes = self.settings or {}, {"labels": labels}
        return awacate.CategorisationSystem.from_config(self.config, *changes)

    def _promises_probabilities(self) -> bool:
        settings = self._system("single").settings
        meanings = {classifier.meaning(False) for classifier in settings.classifiers}
        return settings.decision.rescales or meanings <= {"probability", "log-probability"}

    def _scores(self, X: Any) -> Array:
        """In the order of `classes_`, and finite."""
        check_is_fitted(self)
        found = self.model_.scores(_texts(X))
        scores = np.full((len(found), len(self.classes_)), -np.inf)
        scores[:, _numbers(self.model_.labels)] = found
        return scores.clip(min=0 if self.model_.gives_probabilities else -1e9)


def _texts(X: Any) -> Any:
    """A frame or an array of one column stands for that column."""
    return column_or_1d(X, dtype=object) if len(getattr(X, "shape", ())) == 2 else X


def _numbers(labels: list[str]) -> list[int]:
    return [int(label.removeprefix("#")) for label in labels]
