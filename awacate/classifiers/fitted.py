"""Any classifier, fitted to the labels that its documents have, with its scores on one scale."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
from numpy.random import Generator

from awacate.components.state import RECORDS, Fitted, saved_as
from awacate.corpus import label_key
from awacate.errors import PluginError
from awacate.learners.base import Meaning
from awacate.matrices import Array, Matrix, Shortlist
from awacate.matrices.activations import softmax
from awacate.matrices.checks import checked_scores, require_probabilities

from .base import Classifier
from .documents import Documents

_LEAST_PROBABILITY = 0.01
_FEW_LABELS = 200


@saved_as("classifier")
@attrs.frozen(eq=False)
class FittedClassifier:
    fitted: Fitted[Classifier]
    labels: Array
    """The labels that it has learnt, as numbers among all `label_count`."""
    label_count: int
    multi_label: bool

    @classmethod
    def fit(
        cls,
        classifier: Classifier,
        documents: Documents,
        y: Matrix,
        names: Sequence[str],
        rng: Generator,
    ) -> "FittedClassifier":
        """A fold or a language may lack some labels. The classifier is not told of those."""
        if len(candidates := classifier.candidates(documents.multi_label)) == 1:
            classifier = candidates[0]
        labels = np.unique(y.indices)
        if known := set(map(label_key, classifier.known_labels)):
            labels = np.union1d(labels, np.flatnonzero([label_key(n) in known for n in names]))
        learnt = classifier.fit(documents, y[:, labels], [names[n] for n in labels], rng)
        if not isinstance(learnt, (dict, *RECORDS.values())):
            raise PluginError(f"fit() of {classifier.component_title} must return a dict.")
        return cls(Fitted(classifier, learnt), labels, len(names), documents.multi_label)

    @property
    def meaning(self) -> Meaning:
        """What `user_scores` gives. With many labels, those above zero apply."""
        return "margin" if self.multi_label else self.fitted.component.meaning(False)

    @property
    def width(self) -> int:
        """About how many scores it gives a document."""
        return _FEW_LABELS if self.fitted.component.gives_shortlist else len(self.labels)

    @property
    def feature_count(self) -> int:
        return self.fitted.component.feature_count(self.fitted.state)

    def score(self, documents: Documents) -> Shortlist:
        """Raw scores, documents by all the labels.

        Minus infinity stands for no evidence, or a label not learnt. Probabilities come as their
        logarithms or logits, so that every classifier's scores can be calibrated alike.
        """
        return self._raw(self.fitted.component.score(documents, self.fitted.state), len(documents))

    def score_candidates(self, documents: Documents) -> list[Shortlist]:
        """`score`, for each of the classifier's `candidates`."""
        found = self.fitted.component.score_candidates(documents, self.fitted.state)
        return [self._raw(scores, len(documents)) for scores in found]

    def user_scores(self, scores: Shortlist) -> Shortlist:
        """Raw scores as users see them where nothing calibrates them."""
        if (meaning := self.meaning) not in ("probability", "log-probability"):
            return scores
        raw, is_log = scores.values, meaning == "log-probability"
        found = softmax(raw) if is_log else np.maximum(np.exp(raw) - _LEAST_PROBABILITY, 0)
        return scores.with_values(np.where(raw > -np.inf, found, raw))

    def _raw(self, found: Any, documents: int) -> Shortlist:
        classifier = self.fitted.component
        listed = checked_scores(classifier, "score", found, (documents, len(self.labels)))
        scores = listed.values.astype(float, copy=False)
        meaning = classifier.meaning(self.multi_label)
        if meaning == "probability":
            require_probabilities(classifier, "score", scores)
        if meaning == "probability" or (meaning == "log-probability" and self.multi_label):
            p = np.clip(scores if meaning == "probability" else np.exp(scores), 0, 1)
            logs = np.log(p + _LEAST_PROBABILITY)
            logs -= np.log(1 - p + _LEAST_PROBABILITY) if self.multi_label else 0
            scores = np.where(scores > -np.inf, logs, scores)
        if len(self.labels) == self.label_count:
            return listed.with_values(scores)
        raw = Shortlist(scores, self.labels[listed.numbers], self.label_count)
        # A vocabulary may have far more labels than the documents do.
        is_few = listed.labels is None and self.label_count <= 2 * len(self.labels) + _FEW_LABELS
        return Shortlist.of(raw.toarray()) if is_few else raw
