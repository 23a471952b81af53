"""What the checks of every interface share."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, TypeVar

import attrs
import numpy as np

from awacate.components import hooks
from awacate.components.component import Component, State, components_in
from awacate.components.options import build, describe
from awacate.components.state import prepare
from awacate.corpus import Document
from awacate.errors import AwacateError
from awacate.matrices import Rows, dense
from awacate.system.model.model import load
from awacate.system.model.plain_data import flatten, restore
from awacate.system.model.prediction import Prediction
from awacate.system.system import CategorisationSystem
from awacate.text import Vocabulary

from . import samples

T = TypeVar("T")


class ConformanceError(AssertionError):
    """A component does not keep to its interface."""


class _Prepared:
    """A state as methods get it. It may hold what cannot be copied, so it is compared as saved."""

    def __init__(self, saved: State, state: Any) -> None:
        self.saved, self.state = saved, state
        self.original = deepcopy(saved)

    def __deepcopy__(self, memo: Any) -> "_Prepared":
        return self


@attrs.frozen
class Probe:
    """Puts one component through its paces."""

    component: Component

    @classmethod
    def of(cls, component: Any, kind: str) -> "Probe":
        """Checks first that it is of this kind, and that a config can name it."""
        if isinstance(component, type) or getattr(component, "component_kind", None) != kind:
            raise ConformanceError(f"expected an instance of a {kind}, but got {component!r}.")
        probe = cls(component)
        with probe.doing("being written to a config and read back"):
            table = json.loads(json.dumps(describe(component, qualified=True)))
            probe.require(
                build(kind, table) == component,
                "is not the same once written to a config and read back. Keep its options to "
                "numbers, strings, tuples, dicts and components, and annotate each.",
            )
        return probe

    def require(self, holds: Any, otherwise: str) -> None:
        if not holds:
            raise ConformanceError(f"{self.component.component_title} {otherwise}")

    @contextmanager
    def doing(self, what: str) -> Iterator[None]:
        """Turn any exception into a failure that says what was being tried."""
        try:
            yield
        except ConformanceError:
            raise
        except Exception as error:
            reason = error if isinstance(error, AwacateError) else repr(error)
            raise ConformanceError(
                f"{self.component.component_title} failed on {what}: {reason}"
            ) from error

    def call(self, what: str, method: Callable[..., T], *arguments: Any) -> T:
        """Call a method twice on equal arguments. It must leave them alone, and answer alike."""
        first, second = (self._once(what, method, *arguments) for _ in range(2))
        self._require_repeatable(same(first, second), f"the same call of {method.__name__}()")
        return first

    def _once(self, what: str, method: Callable[..., T], *arguments: Any) -> T:
        given = deepcopy(arguments)
        with self.doing(what):
            result = method(*[own.state if isinstance(own, _Prepared) else own for own in given])
        self.require(
            all(map(same, given, arguments)),
            f"changed an argument of {method.__name__}(). Others use it too: work on a copy.",
        )
        return result

    def _require_repeatable(self, holds: bool, what: str) -> None:
        self.require(
            holds,
            f"gave two different results for {what}. Draw random numbers only from `rng`, and "
            "keep nothing between calls.",
        )

    def learn(self, what: str, fit: Callable[..., State], *arguments: Any) -> Any:
        """What `fit` learns, as it comes back from a model file and `prepare`."""
        state = self._once(what, fit, *arguments)
        self.require(isinstance(state, dict), "must return a dict from fit(), with all it learns.")
        with self.doing("saving what it learnt"):
            tree, arrays = flatten(state)
            saved = restore(json.loads(json.dumps(tree)), arrays.__getitem__)
        with self.doing("preparing what it learnt"):
            return _Prepared(saved, prepare(self.component, saved))

    def documents(self, labels: int, *, multi_label: bool = False) -> list[Document]:
        """Made-up ones, with the fields that the component reads."""
        fields = [name for own in components_in(self.component) for name in own.document_fields]
        return samples.documents(labels, multi_label=multi_label, fields=fields)

    def in_a_system(self, *, must_learn: bool = True, **settings: Any) -> None:
        """Train and use models: two labels and many, one to a document and several."""
        for labels, multi_label in (2, False), (4, False), (4, True):
            corpus = self.documents(labels, multi_label=multi_label)
            what = f"a {'multi' if multi_label else 'single'}-label corpus of {labels} labels"
            pairs = zip(corpus, self.on_corpus(what, corpus, settings), strict=False)
            known = {label for document in corpus for label in document.labels or ()}
            hits = [p.labels[0] in (d.labels or ()) for d, p in pairs if known & {*p.labels[:1]}]
            # One that need not learn may abstain or guess, but must not be wrong on purpose.
            least = 1.2 * len(corpus) if must_learn else 0.5 * len(hits)
            self.require(
                sum(hits) >= least / labels,
                f"is no better than chance on {what} that is easy to learn. Higher scores must "
                "mean more likely.",
            )

    def on_corpus(
        self, what: str, corpus: list[Document], settings: dict[str, Any]
    ) -> list[Prediction]:
        """Train, classify, explain, save and reload. Returns the predictions."""
        odd = [Document(text, fields=corpus[0].fields) for text in samples.ODD_TEXTS]
        texts = [*corpus, *odd]
        with self.doing(what), hooks.quietly(), tempfile.TemporaryDirectory() as folder:
            system = CategorisationSystem.from_config("fast", settings)
            model = system.train(corpus)
            predictions = model.classify(texts)
            again = system.train(corpus).classify(texts)
            self._require_repeatable(again == predictions, "the same corpus and seed")
            self.require(
                np.allclose(model.scores(texts[1:2]), model.scores(texts)[1:2], atol=1e-4),
                "gives a document other scores when it comes alone. Learn what depends on other "
                "documents in fit().",
            )
            model.classify([corpus[0], *odd], explain=True)
            model.save(Path(folder, "model"))
            self.require(
                load(Path(folder, "model")).classify(texts) == predictions,
                "answers differently once saved and reloaded. Return all that it learns.",
            )
        return predictions


def same(a: Any, b: Any) -> bool:
    """Whether two arguments or results hold the same data. Other objects are taken on trust."""
    if isinstance(a, _Prepared):
        return same(a.saved, a.original)
    if isinstance(a, Rows):
        return same(a.stacked(), b.stacked())
    if isinstance(a, Vocabulary):
        return same(a.keys, b.keys)
    if hasattr(a, "shape"):
        a, b = dense(a), dense(b)
        return np.array_equal(a, b, equal_nan=a.dtype.kind == "f")
    if attrs.has(type(a)):
        return same(attrs.astuple(a, recurse=False), attrs.astuple(b, recurse=False))
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    return not isinstance(a, str | int | float) or a == b or (a != a and b != b)
