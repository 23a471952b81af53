"""Whether a new model may take the place of an old one."""

from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from awacate.corpus import label_key, label_map_of
from awacate.system.model.model import Model
from awacate.system.model.policy import Policy
from awacate.system.splitting.groups import Groups

from .evaluate import Filing, evaluate, to_test
from .measures import Evaluation
from .significance import LEVEL, p_value

_CHECKED_LEVELS = 0.9, 0.95
_TOLERANCE, _FAR_LESS = 0.02, 0.75
_Z = 1.645
"""Standard errors, for a one-sided test at the level 0.05."""


@attrs.frozen
class Regression:
    new: Evaluation
    old: Evaluation
    p_value: float
    lost_labels: list[str]
    """The old model's labels that the new one lacks, and its label map does not account for."""
    filing_problems: list[str]
    """Where the new model misses the precision that is asked, or files far less than the old."""

    @property
    def is_worse(self) -> bool:
        return self.new.micro_f1 < self.old.micro_f1 and self.p_value < LEVEL

    @property
    def passed(self) -> bool:
        return not (self.is_worse or self.lost_labels or self.filing_problems)

    @property
    def baseline_misses_precision(self) -> bool:
        return any(_misses(self.old, level) for level in _CHECKED_LEVELS)

    def to_dict(self) -> dict[str, Any]:
        old = {"micro_f1": self.old.micro_f1, "macro_f1": self.old.macro_f1}
        return old | {
            name: getattr(self, name)
            for name in ("p_value", "lost_labels", "filing_problems", "is_worse", "passed")
        }


def check_against(baseline: Model, model: Model, documents: Iterable[Any]) -> Regression:
    """Test both on the same documents, with the labels as the new model has them."""
    tested = to_test(model, documents)
    label_map = label_map_of(tested)
    known = {label_key(label): label for label in model.labels}
    # A map that both were trained with has done its work already.
    renamed = {} if label_map == baseline.state.label_map else label_map
    names = {label: renamed.get(label_key(label), label) for label in baseline.labels}
    new = evaluate(model, tested)

    def as_new(labels: Iterable[str]) -> tuple[str, ...]:
        kept = filter(None, (names[label] for label in labels))
        return tuple(dict.fromkeys(known.get(label_key(name), name) for name in kept))

    filing = Filing(baseline)
    answers = (
        found for _, own in baseline.stream([tested], top=0, policy=Policy()) for found in own
    )
    old = Evaluation(
        [
            attrs.evolve(
                ours,
                labels=as_new(theirs.labels),
                filed_at=filing.levels(theirs),
                under_parent=filing.parents(theirs, ours.truth),
            )
            for ours, theirs in zip(new.outcomes, answers, strict=True)
        ]
    )
    learnt = {"", *map(label_key, model.learnt_labels)}
    lost = [label for label in baseline.learnt_labels if label_key(names[label]) not in learnt]
    p = p_value(new.outcomes, old.outcomes, Groups.of(tested).of_document)
    return Regression(new, old, p, lost, list(_filing_problems(new, old)))


def _filing_problems(new: Evaluation, old: Evaluation) -> Iterator[str]:
    for level in _CHECKED_LEVELS:
        (filed, precision), (before, _) = (own.coverage(level).values() for own in (new, old))
        filed, before = filed or 0.0, before or 0.0
        if _misses(new, level):
            yield f"Asked for a precision of {level:.0%}, it reaches {precision:.1%}."
        error = ((filed * (1 - filed) + before * (1 - before)) / new.documents) ** 0.5
        if filed < min(_FAR_LESS * before, before - _Z * error) and not _misses(old, level):
            yield f"At {level:.0%} it files {filed:.0%}, where the baseline files {before:.0%}."


def _misses(evaluation: Evaluation, level: float) -> bool:
    """Whether the precision is under the tolerance, and significantly under the one asked."""
    filed, precision = evaluation.coverage(level).values()
    if not filed or precision is None:
        return False
    error = (level * (1 - level) / (filed * evaluation.documents)) ** 0.5
    return bool(precision < level - max(_TOLERANCE, _Z * error))
