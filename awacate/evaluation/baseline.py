"""Whether a new model may take the place of an old one."""

from collections.abc import Iterable
from typing import Any

import attrs

from awacate.corpus import label_key, label_map_of
from awacate.system.model.model import Model
from awacate.system.splitting.groups import Groups

from .evaluate import evaluate, to_test
from .measures import Evaluation
from .significance import LEVEL, p_value


@attrs.frozen
class Regression:
    new: Evaluation
    old: Evaluation
    p_value: float
    lost_labels: list[str]
    """The old model's labels that the new one lacks, and its label map does not account for."""

    @property
    def is_worse(self) -> bool:
        return self.new.micro_f1 < self.old.micro_f1 and self.p_value < LEVEL

    @property
    def passed(self) -> bool:
        return not self.is_worse and not self.lost_labels

    def to_dict(self) -> dict[str, Any]:
        old = {"micro_f1": self.old.micro_f1, "macro_f1": self.old.macro_f1}
        return old | {
            name: getattr(self, name) for name in ("p_value", "lost_labels", "is_worse", "passed")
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
    old = [
        attrs.evolve(
            ours,
            labels=tuple(
                dict.fromkeys(
                    known.get(label_key(names[n]), names[n]) for n in theirs.labels if names[n]
                )
            ),
        )
        for ours, theirs in zip(new.outcomes, baseline.classify(tested, top=0), strict=True)
    ]
    lost = [label for label, name in names.items() if name and label_key(name) not in known]
    return Regression(
        new, Evaluation(old), p_value(new.outcomes, old, Groups.of(tested).of_document), lost
    )
