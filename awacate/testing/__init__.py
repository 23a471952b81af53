"""Checks that a component keeps to its interface. Each failure says what to mend.

def test_my_learner():
    check_learner(MyLearner())
"""

from .matrices import (
    check_decomposer,
    check_distance,
    check_learner,
    check_selector,
    check_weighting,
)
from .others import (
    check_classifier,
    check_decision,
    check_evaluator,
    check_executor,
    check_identifier,
    check_processor,
    check_reader,
)
from .probes import ConformanceError

__all__ = [
    "ConformanceError",
    "check_classifier",
    "check_decision",
    "check_decomposer",
    "check_distance",
    "check_evaluator",
    "check_executor",
    "check_identifier",
    "check_learner",
    "check_processor",
    "check_reader",
    "check_selector",
    "check_weighting",
]
