"""How the held-out documents were labelled: all that promises and estimates rest on."""

import attrs
import numpy as np

from awacate.components.state import saved_as
from awacate.corpus.taxonomy.taxonomy import Taxonomy
from awacate.decisions.base import HeldOut
from awacate.matrices import Array, Matrix

from .labeller import Labeller, confidence
from .parents import Parents


@saved_as("held-out results")
@attrs.frozen(eq=False)
class HeldOutResults:
    true: Matrix
    given: Matrix
    confidence: Array
    expected_hits: Array
    """For each document, the sum of the probabilities of the labels given."""
    languages: list[str]
    by_date: bool
    true_probabilities: Array | None = None
    """The probability of each entry of `true`."""
    groups: Array | None = None
    """A number for each document's group."""
    best_labels: Array | None = None
    best_scores: Array | None = None
    """Each document's likeliest label, and its raw score."""
    scores_every_label: bool = True
    parents: Parents | None = None
    """Where the labels have a hierarchy."""

    @classmethod
    def of(
        cls,
        labeller: Labeller,
        held_out: HeldOut,
        by_date: bool,
        groups: Array | None,
        taxonomy: Taxonomy | None,
    ) -> "HeldOutResults":
        probabilities = labeller.probabilities(held_out.shortlist, held_out.languages)
        chosen, true = labeller.choose(probabilities), held_out.labels
        rows = np.repeat(np.arange(true.shape[0]), np.diff(true.indptr))
        return cls(
            true,
            probabilities.matrix(chosen),
            confidence(probabilities.values, chosen),
            np.where(chosen, probabilities.values, 0).sum(axis=1),
            list(held_out.languages),
            by_date,
            probabilities.at(rows, true.indices),
            groups,
            probabilities.best_labels,
            labeller.raw_score_of_best(held_out.shortlist.values, probabilities.values),
            probabilities.labels is None,
            Parents.of(probabilities, true, taxonomy, labeller.multi_label)
            if taxonomy and taxonomy.has_hierarchy
            else None,
        )
