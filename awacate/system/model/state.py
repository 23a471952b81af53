"""All that training has learnt."""

import attrs

from awacate.components.state import saved_as
from awacate.matrices import Array
from awacate.system.languages import Identifier
from awacate.system.topology import FittedTopology

from .labeller import Labeller
from .selective import HeldOutResults


@saved_as("model")
@attrs.frozen(eq=False, kw_only=True)
class ModelState:
    identifier: Identifier | None
    topology: FittedTopology
    labeller: Labeller
    held_out: HeldOutResults | None
    """`None` if the model is not calibrated."""
    label_map: dict[str, str]
    plugins: list[str]
    """Those whose hook `awacate_documents_read` changed the training documents."""
    fields: dict[str, bool]
    """The fields that it reads, and whether every training document had each."""
    fingerprints: Array
    """Of the training texts, sorted."""
    common_words: dict[str, str]
    """By language, parted by spaces. `inspect` finds each label's strongest among them."""
