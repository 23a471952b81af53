"""All that training has learnt."""

import attrs

from awacate.components.state import saved_as
from awacate.corpus.taxonomy.taxonomy import Taxonomy
from awacate.matrices import Array
from awacate.system.languages import Identifier
from awacate.system.topology import FittedTopology
from awacate.text.sketches import Sketches

from .familiarity import Familiarity
from .held_out import HeldOutResults
from .labeller import Labeller
from .name_evidence import NameEvidence
from .pile_scores import PileScores
from .word_rates import WordRates


@saved_as("model")
@attrs.frozen(eq=False, kw_only=True)
class ModelState:
    identifier: Identifier | None
    topology: FittedTopology
    labeller: Labeller
    held_out: HeldOutResults | None
    """`None` if the model is not calibrated."""
    learnt_languages: list[str]
    """Those with enough documents to bear a promise."""
    familiarity: Familiarity | None
    label_map: dict[str, str]
    label_names: dict[str, str] = attrs.Factory(dict)
    """By code, as the training corpus named them. Another may name them in another language."""
    plugins: list[str]
    """Those whose hook `awacate_documents_read` changed the training documents."""
    fields: dict[str, bool]
    """The fields that it reads, and whether every training document had each."""
    fingerprints: Array
    """Of the training texts, sorted."""
    sketches: Sketches
    """Of the training texts, to tell their near-copies."""
    common_words: dict[str, str]
    """By language, parted by spaces. `inspect` finds each label's strongest among them."""
    taxonomy: Taxonomy | None = None
    name_evidence: NameEvidence | None = None
    word_rates: WordRates | None = None
    """For `monitor`: only in a calibrated model, of enough documents."""
    pile_scores: PileScores | None = None
    """Only in a calibrated model that has learnt from a pile."""
    unsaved_words: dict[str, str] = attrs.field(factory=dict, metadata={"saved": False})
    """More of those, which may be in too few documents to be written to a file."""
