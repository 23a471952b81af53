"""The processor."""

from collections.abc import Iterable

import attrs

import awacate
from awacate import Batch, State, Vectors

from .encoder import Encoder, revision_of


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

    @property
    def uses_language(self) -> bool:
        return False

    def fit(self, batches: Iterable[Batch]) -> State:
        source, revision = revision_of(self.model, self.revision)
        return {"source": source, "revision": revision}

    def prepare(self, state: State) -> State:
        return state | {"encoder": Encoder(state["source"], state["revision"])}

    def process(self, batch: Batch, state: State) -> list[Vectors]:
        encode = state["encoder"]
        return [Vectors("embeddings", encode([self.prefix + text for text in batch.texts]))]
