"""An Awacate system as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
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

    def set_params(self, **params: Any) -> Self:
        self.config = params.pop("config", self.config)
        self.settings = params.pop("settings", self.settings)
        if params:
            changes = {key.replace("__", "."): value for key, value in params.items()}
            self.settings = (self.settings or {}) | changes
        return self

    def fit(self, X: Any, y: Any) -> Self:
        multi_label = type_of_target(y) == "multilabel-indicator"
        if multi_label:
            flags = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
            self.classes_ = np.arange(flags.shape[1])
            labels = [[f"#{n}" for n in np.flatnonzero(row)] for row in flags]
        else:
            self.classes_, numbers = np.unique(column_or_1d(y), return_inverse=True)
            labels = [[f"#{n}"] for n in numbers]
        changes = self.settings or {}, {"labels": "multi" if multi_label else "single"}
        self.model_ = awacate.CategorisationSystem.from_config(self.config, *changes).train(
            _texts(X), labels
        )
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
        is_binary = len(self.classes_) == 2 and not self.model_.multi_label
        return scores[:, 1] - scores[:, 0] if is_binary else scores

    @available_if(lambda self: not hasattr(self, "model_") or self.model_.gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        probabilities = self._scores(X)
        if self.model_.multi_label:
            return probabilities
        probabilities[~probabilities.any(axis=1)] = 1
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags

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
