"""Any scikit-learn classifier as a learner."""

from difflib import get_close_matches
from functools import cache
from typing import Any, ClassVar, Literal, Self

import attrs
import numpy as np
from sklearn.utils import all_estimators, get_tags

import awacate
from awacate import Array, ConfigError, Matrix, State

from . import storage

_MOST_DENSE_CELLS = 1 << 28


@attrs.frozen
class Sklearn(awacate.Learner, name="sklearn"):
    """One of scikit-learn's own classifiers. It is saved with skops, never with pickle."""

    trusted: ClassVar[frozenset[str]] = storage.INNER_TYPES
    """The types that a model file may hold, beyond those that skops trusts."""

    estimator: str = awacate.option("LogisticRegression", "The class, as in MLPClassifier.")
    params: dict[str, Any] = awacate.option(
        attrs.Factory(dict),
        "Its parameters. A classifier among them is a table of `estimator` and `params`.",
    )
    counts: bool = awacate.option(False, "Give it counts in place of weights.")

    @classmethod
    def of(cls, classifier: Any, **options: Any) -> Self:
        """From a scikit-learn object, whose parameters are copied."""
        return cls(**_as_table(classifier), **options)

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        self.make()

    def make(self) -> Any:
        """A new classifier. To use another library's, override this and extend `trusted`."""
        return _from_table({"estimator": self.estimator, "params": self.params})

    @property
    def takes(self) -> Literal["weights", "counts"]:  # type: ignore[override]
        return "counts" if self.counts else "weights"

    @property
    def gives(self) -> Literal["probability", "margin"]:  # type: ignore[override]
        return "probability" if hasattr(self.make(), "predict_proba") else "margin"

    def fit(self, X: Matrix, y: Array, rng: np.random.Generator) -> State:
        classifier, seed = self.make(), int(rng.integers(2**31))
        unseeded = [
            k
            for k, v in classifier.get_params().items()
            if k.endswith("random_state") and v is None
        ]
        try:
            classifier.set_params(**dict.fromkeys(unseeded, seed))
            classifier.fit(_as_input(classifier, X), y)
        except ValueError as error:
            raise ConfigError(f"{self.estimator} cannot be trained like this: {error}") from error
        return {"classifier": storage.dump(classifier)}

    def prepare(self, state: State) -> State:
        return {"classifier": storage.load(state["classifier"], self.trusted)}

    def score(self, X: Matrix, state: State) -> Array:
        classifier = state["classifier"]
        given = _as_input(classifier, X)
        if self.gives == "probability":
            return np.asarray(classifier.predict_proba(given))
        if not hasattr(classifier, "decision_function"):
            return np.where(classifier.predict(given)[:, None] == classifier.classes_, 1.0, -1.0)
        margins = np.asarray(classifier.decision_function(given))
        return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins


def _as_input(classifier: Any, X: Matrix) -> Any:
    if get_tags(classifier).input_tags.sparse:
        return X
    if X.shape[0] * X.shape[1] > _MOST_DENSE_CELLS:
        raise ConfigError(
            f"{type(classifier).__name__} needs dense input, and {X.shape[0]:,} documents by "
            f"{X.shape[1]:,} terms is too much. Add a selector, such as chi2 with count = 2000."
        )
    return X.toarray()


@cache
def _classifiers() -> dict[str, type]:
    return dict(all_estimators(type_filter="classifier"))


def _from_table(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_from_table(item) for item in value]
    if not isinstance(value, dict) or "estimator" not in value:
        return None if value == "none" else value
    # A name is only ever looked up in scikit-learn's own list, so a config can import nothing.
    module, _, name = str(value["estimator"]).rpartition(".")
    if name not in _classifiers() or module.partition(".")[0] not in ("", "sklearn"):
        near = get_close_matches(name, _classifiers(), cutoff=0) if name else []
        raise ConfigError(
            f"{value['estimator']!r} is not one of scikit-learn's classifiers. "
            f"The nearest: {', '.join(near)}."
        )
    params = {key: _from_table(item) for key, item in value.get("params", {}).items()}
    try:
        return _classifiers()[name](**params)
    except TypeError as error:
        raise ConfigError(f"learner.params does not suit {name}: {error}.") from None


def _as_table(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_table(item) for item in value]
    if not hasattr(value, "get_params"):
        return "none" if value is None else value
    if type(value) not in _classifiers().values():
        raise ConfigError(
            f"{type(value).__name__} is not one of scikit-learn's own classifiers. Subclass "
            "Sklearn, and override make()."
        )
    params = {key: _as_table(item) for key, item in value.get_params(deep=False).items()}
    return {"estimator": type(value).__name__, "params": params}
