"""Measures, comparisons and reports. The evaluators are training's too, so they live below it."""

from awacate.system.splitting.cross_validation import CrossValidation
from awacate.system.splitting.evaluator import Evaluator
from awacate.system.splitting.holdout import CategoryHoldout, Holdout, TimeHoldout

__all__ = ["CategoryHoldout", "CrossValidation", "Evaluator", "Holdout", "TimeHoldout"]
