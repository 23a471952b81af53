"""The processor."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Literal

import attrs
import numpy as np

import awacate
from awacate import Array, Batch, State, Vectors

from .hub import revision_of

# Models hold their vectors, so these must not change. The last is long enough to be cut.
_PROBE = [
    "The Bank's rate rose 2.5%.",
    "¿Lloverá  mañana en IRUÑA?",
    "明天有雨。Привет, مرحبا",
    "one two " * 400,
]


@attrs.frozen
class Embeddings(awacate.DocumentProcessor, name="embeddings"):
    """A sentence-transformers model's vector of each text's opening, scaled to length 1.

    The Awacate model records that model's revision, and always loads the same one.
    """

    model: str = awacate.option(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "A name on the Hugging Face hub, or a folder.",
    )
    revision: str = awacate.option("main", "The hub's branch, tag or commit to train with.")
    prefix: str = awacate.option("", 'Put before each text, as "query: " is for the E5 models.')
    precision: Literal["auto", "float32"] = awacate.option(
        "auto", "`auto` is bfloat16 where the hardware has it, which is about three times as fast."
    )

    @property
    def uses_language(self) -> bool:
        return False

    def fit(self, batches: Iterable[Batch]) -> State:
        from .encoder import Encoder

        source, revision = revision_of(self.model, self.revision)
        return {
            "source": source,
            "revision": revision,
            "probe": Encoder(source, revision, self.precision)(_PROBE),
            "libraries": _libraries(),
        }

    def prepare(self, state: State) -> State:
        from .encoder import Encoder

        if "probe" not in state:  # Format 1, which knew only float32.
            return state | {"encoder": Encoder(state["source"], state["revision"], "float32")}
        encoder = Encoder(state["source"], state["revision"], self.precision)
        if not _alike(encoder(_PROBE), state["probe"]):
            raise awacate.PluginError(
                f"{self.component_title} was trained with {state['libraries']}, and gives other "
                f"vectors with the {_libraries()} here. Install those, or train the model again."
            )
        return state | {"encoder": encoder}

    def process(self, batch: Batch, state: State) -> list[Vectors]:
        encode = state["encoder"]
        return [Vectors("embeddings", encode([self.prefix + text for text in batch.texts]))]


def _alike(found: Array, kept: Array) -> bool:
    """Rounding differs between machines, most of all in half precision."""
    return found.shape == kept.shape and bool(np.linalg.norm(found - kept, axis=1).max() < 0.05)


def _libraries() -> str:
    names = "sentence-transformers", "transformers", "tokenizers"
    return " ".join(f"{name}=={version(name)}" for name in names)
