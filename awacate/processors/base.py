"""The interface of processors."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, TypeAlias

import attrs
import numpy as np

from awacate.components.component import Component, State
from awacate.components.options import option
from awacate.errors import PluginError
from awacate.matrices.checks import checked
from awacate.text import Batch, Folding, Terms, Vectors
from awacate.text.keys import Keys, run_keys

Block: TypeAlias = Terms | Vectors


@attrs.frozen
class DocumentProcessor(Component, kind="processor"):
    """Turns texts into named blocks of features.

    Most processors define only `terms`. It is called once for each distinct word of a batch, so
    plain Python is fast enough. Others override `process`, and `fit` if they learn anything.
    """

    calls_terms: ClassVar[bool] = True
    """False where `terms` could mean nothing, so that a subclass that defines it is refused."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        if not cls.calls_terms and "terms" in vars(cls) and "process" not in vars(cls):
            raise PluginError(
                f"{cls.__name__} defines terms(), which {cls.__mro__[1].__name__} never calls, as "
                "its terms do not come from one word alone. Override process(), or subclass Words."
            )
        super().__init_subclass__(**keywords)

    @property
    def uses_language(self) -> bool:
        """Whether each batch must be of one language. If not, `batch.language` is `und`."""
        return True

    def terms(self, word: str, language: str) -> Sequence[str]:
        """The terms that stand for `word`, which is normalised and case-folded."""
        raise PluginError(f"{self.component_title} must define terms(word, language) or process.")

    def fit(self, batches: Iterable[Batch]) -> State:
        """Learn from all the training texts, once. `batches` can be read more than once."""
        return {}

    def process(self, batch: Batch, state: State) -> Sequence[Block]:
        """The batch's blocks: the same names, in the same order, for every batch."""
        folding = self.folding(batch.language)
        terms = [self.terms(word, batch.language) if word else () for word in batch.words(folding)]
        return [self.word_block(batch, folding, self.keys_of(terms))]

    def blocks(self, batch: Batch, state: State) -> Sequence[Block]:
        """What `process` returns, checked."""
        blocks = self.process(batch, state)
        if not isinstance(blocks, list | tuple) or not all(isinstance(b, Block) for b in blocks):
            raise PluginError(f"process() of {self.component_title} must return a list of blocks.")
        for block in blocks:
            if isinstance(block, Vectors):
                checked(self, "process", block.values, (len(batch), np.shape(block.values)[-1]))
            elif not block.fits(batch.tokens):
                raise PluginError(
                    f"process() of {self.component_title} returned terms that do not match the "
                    "batch: it needs a list of them for each document, distinct word or token."
                )
        return blocks

    def folding(self, language: str | None) -> Folding:
        """How words are folded before anything else is done to them."""
        return Folding(language)

    def keys_of(self, terms: Sequence[Sequence[str]]) -> Keys:
        """The keys of each distinct word's terms."""
        try:
            return Keys.of_lists(terms)
        except TypeError as error:
            raise PluginError(
                f"{self.component_title} must give a list of strings: {error}."
            ) from error

    def word_block(self, batch: Batch, folding: Folding, keys: Keys) -> Terms:
        """The block `words`. Where a script has no spaces, pairs of clusters count as words."""
        return Terms("words", keys, cluster_runs(batch, folding, 2, 2))


@attrs.frozen
class WordProcessor(DocumentProcessor):
    """The options that the built-in processors share."""

    drop_digits: bool = option(False, "Remove digits from words, and so numbers altogether.")
    fold_accents: bool = option(False, "Remove accents from Latin, Greek and Cyrillic letters.")

    def folding(self, language: str | None) -> Folding:
        return Folding(
            language if self.uses_language else None, self.drop_digits, self.fold_accents
        )

    @property
    def uses_language(self) -> bool:
        # Only a subclass's own `terms`, which the general `process` calls, is told the language.
        return getattr(self.process, "__func__", None) is DocumentProcessor.process


def cluster_runs(batch: Batch, folding: Folding, shortest: int, longest: int) -> Keys | None:
    """The runs of clusters in scripts without spaces, if the batch has any."""
    if longest < shortest or not np.count_nonzero(batch.tokens.joined):
        return None
    return run_keys(batch.word_keys(folding), batch.tokens, shortest, longest, joined_only=True)
