"""Learn from labelled documents in any mix of languages, and file new ones.

Everything is imported on first use, so `import awacate` costs next to nothing.
"""

from typing import TYPE_CHECKING

from .components.lazy import lazy_exports

if TYPE_CHECKING:
    from .components.component import Component as Component
    from .components.component import State as State
    from .components.errors import AwacateError as AwacateError
    from .components.errors import ConfigError as ConfigError
    from .components.errors import CorpusError as CorpusError
    from .components.errors import ModelError as ModelError
    from .components.errors import PluginError as PluginError
    from .components.executor import Executor as Executor
    from .components.executor import using_executor as using_executor
    from .components.hooks import hookimpl as hookimpl
    from .components.hooks import listening as listening
    from .components.memory import using_memory as using_memory
    from .components.options import WordList as WordList
    from .components.options import option as option
    from .components.threads import using_jobs as using_jobs
    from .corpus import Document as Document
    from .corpus import Reader as Reader
    from .corpus import Source as Source
    from .corpus import read_corpus as read_corpus
    from .decisions.base import Decision as Decision
    from .decisions.base import HeldOut as HeldOut
    from .decomposers.base import Decomposer as Decomposer
    from .distances.base import Distance as Distance
    from .evaluation.base import Evaluator as Evaluator
    from .evaluation.baseline import check_against as check_against
    from .evaluation.comparison import compare as compare
    from .evaluation.evaluate import evaluate as evaluate
    from .evaluation.evaluate import validate as validate
    from .evaluation.held_out import estimate as estimate
    from .evaluation.held_out import suspects as suspects
    from .evaluation.inspection import inspect_corpus as inspect_corpus
    from .evaluation.measures import Evaluation as Evaluation
    from .evaluation.model_inspection import inspect_model as inspect_model
    from .evaluation.reports.evaluation import save_report as save_report
    from .identifiers.base import LanguageIdentifier as LanguageIdentifier
    from .learners.base import Learner as Learner
    from .learners.linear import LinearLearner as LinearLearner
    from .matrices import Array as Array
    from .matrices import Matrix as Matrix
    from .matrices import Rows as Rows
    from .processors.base import DocumentProcessor as DocumentProcessor
    from .selectors.base import Contingency as Contingency
    from .selectors.base import FeatureSelector as FeatureSelector
    from .system.languages import identify as identify
    from .system.model import Model as Model
    from .system.model import load as load
    from .system.prediction import Prediction as Prediction
    from .system.system import CategorisationSystem as CategorisationSystem
    from .system.units import Units as Units
    from .text import Batch as Batch
    from .text import Terms as Terms
    from .text import Vectors as Vectors
    from .weightings.base import Weighting as Weighting
else:
    __getattr__ = lazy_exports(__file__, __name__)
