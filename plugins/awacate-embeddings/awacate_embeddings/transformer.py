"""The classifier."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import attrs
import numpy as np
from numpy.random import Generator

import awacate
from awacate import Array, Documents, Matrix, State
from awacate.components import hooks
from awacate.learners.base import Meaning

from .hub import loading, source_of

if TYPE_CHECKING:
    from .network import Network

_FEWEST_STEPS = 100
_CALMER = 4
"""A run that has collapsed is made again, at a rate so many times lower."""


@attrs.frozen(eq=False)
class _Run:
    """A fine-tuning, which one on more documents may go on from."""

    rows: Array
    y: Matrix
    names: list[str]
    weights: State
    rate: float

    def is_start_for(self, documents: Documents, y: Matrix, names: list[str]) -> bool:
        """Whether it learnt most of these documents, with these labels, and no others."""
        _, places = documents.find(self.rows)
        if len(places) < len(self.rows) or not {*self.names} <= {*names}:
            return False
        same = y[places][:, [names.index(name) for name in self.names]].multiply(self.y).sum()
        is_most = len(places) < len(documents) <= 2 * len(places)
        return is_most and bool(same == self.y.sum() == y[places].sum())


@attrs.frozen
class Transformer(awacate.Classifier, name="transformer"):
    """A pretrained encoder, fine-tuned. The model file holds its weights and its tokeniser.

    It is fine-tuned once, without the held-out documents, and then goes on briefly with those.
    """

    model: str = awacate.option(
        "FacebookAI/xlm-roberta-base", "A name on the Hugging Face hub, or a folder."
    )
    revision: str = awacate.option("main", "The hub's branch, tag or commit to start from.")
    tokens: int = awacate.option(128, "How much of each text it reads.", minimum=8)
    epochs: int = awacate.option(
        4, f"Passes over the documents. A tiny corpus gets {_FEWEST_STEPS} steps.", minimum=1
    )
    rate: float = awacate.option(4e-5, "The highest learning rate.", above=0)
    batch: int = awacate.option(16, "Documents in each step.", minimum=1)
    precision: Literal["auto", "float32"] = awacate.option(
        "auto", "`auto` is bfloat16 where the hardware has it."
    )

    @property
    def is_slow_to_fit(self) -> bool:
        return True

    def meaning(self, multi_label: bool) -> Meaning:
        return "margin" if multi_label else "log-probability"

    def precompute(self, documents: Documents) -> None:
        tokeniser = documents.once((self, "tokeniser"), self._tokeniser)
        texts = [own.content.rstrip() for own in documents[:: math.ceil(len(documents) / 1000)]]
        ends = [max(end for _, end in own.offsets) for own in _encode(tokeniser, texts)]
        shares = np.divide(ends, [len(text) or 1 for text in texts])
        hooks.notice(
            f"The transformer reads the first {tokeniser.truncation['max_length']} tokens of a "
            f"text. That is all of {np.mean(shares > 0.99):.0%} of these texts, and "
            f"{shares.mean():.0%} of a text on average."
        )

    def fit(self, documents: Documents, y: Matrix, names: Sequence[str], rng: Generator) -> State:
        documents, names = Documents.of(documents), list(names)
        tokeniser = documents.once((self, "tokeniser"), self._tokeniser)
        texts = _token_ids(tokeniser, documents)
        # Each is hundreds of MB, so only the latest is kept for each mix of languages.
        runs: dict[frozenset[str], _Run] = documents.once((self, "runs"), lambda _: {})
        start = next((run for run in runs.values() if run.is_start_for(documents, y, names)), None)
        highest = start.rate / 2 if start else self.rate
        for rate in highest, highest / _CALMER:
            network, has_learnt = self._fine_tuned(documents, texts, y, names, start, rate, rng)
            if has_learnt:
                break
            hooks.notice_always(f"Fine-tuning collapsed at a rate of {rate:.2g}, and was dropped.")
        else:
            raise awacate.ConfigError(
                f"{self.component_title} learnt nothing, at two rates. Check the labels, and that "
                f"{self.model} knows the texts' language, or try another rate."
            )
        weights = network.saved()
        runs[frozenset(documents.languages)] = _Run(documents.rows, y, names, weights, rate)
        return weights | {"tokeniser": tokeniser.to_str().encode()}

    def prepare(self, state: State) -> State:
        from tokenizers import Tokenizer

        from .network import Network
        from .running import device, dtype_for

        network = Network.restored(state, dtype_for(self.precision)).to(device()).eval()
        return {"network": network, "tokeniser": Tokenizer.from_buffer(state["tokeniser"])}

    def score(self, documents: Documents, state: State) -> Array:
        from .running import using_torch

        with using_torch():
            scores: Array = state["network"].score(_token_ids(state["tokeniser"], documents))
        scores[[not any(map(str.isalpha, own.content)) for own in documents]] = -np.inf
        return scores

    def _tokeniser(self, _: Documents) -> Any:
        with loading(self.model):
            from transformers import AutoTokenizer

            options = {"revision": self.revision, "trust_remote_code": False}
            found = AutoTokenizer.from_pretrained(source_of(self.model), **options)
            found.backend_tokenizer.no_padding()
            found.backend_tokenizer.enable_truncation(min(self.tokens, found.model_max_length))
            return found.backend_tokenizer

    def _fine_tuned(
        self,
        documents: Documents,
        texts: list[Array],
        y: Matrix,
        names: list[str],
        start: _Run | None,
        rate: float,
        rng: Generator,
    ) -> tuple["Network", bool]:
        import torch

        from .fine_tuning import batches, fine_tune
        from .running import using_torch

        rows, lengths = np.arange(len(texts)), np.array([len(own) for own in texts])
        epochs = max(self.epochs, math.ceil(_FEWEST_STEPS / math.ceil(len(rows) / self.batch)))
        passes = [rows] * epochs
        if start:  # As many known documents as new ones, so that it does not forget those.
            known = documents.find(start.rows)[1]
            new = np.setdiff1d(rows, known)
            drawn = (rng.choice(known, len(new), replace=False) for _ in passes[::2])
            passes = [np.concatenate([new, own]) for own in drawn]
        steps = [batch for own in passes for batch in batches(own, lengths, self.batch, rng)]
        with using_torch(), torch.random.fork_rng():
            torch.manual_seed(rng.integers(2**32))
            network = self._network(y, documents.multi_label, names, start)
            how = steps, rate, self.precision
            return network, fine_tune(network, texts, y, documents.multi_label, *how)

    def _network(
        self, y: Matrix, multi_label: bool, names: list[str], start: _Run | None
    ) -> "Network":
        """Its head starts from the labels' frequencies, or from what it has learnt of them."""
        import torch

        from .network import Network

        shares = (y.sum(axis=0) + 0.5) / (y.shape[0] + 1)
        bias = np.log(shares) - multi_label * np.log(1 - shares)
        if not start:
            network = Network.pretrained(source_of(self.model), self.revision, len(names))
            network.head.bias.data.copy_(torch.tensor(bias))
            return network
        head, known = start.weights["head"], [names.index(name) for name in start.names]
        weight = np.zeros((len(names), head["weight"].shape[1]))
        weight[known], bias[known] = head["weight"], head["bias"]
        weights = start.weights | {"head": {"weight": weight, "bias": bias}}
        return Network.restored(weights, torch.float32)


def _encode(tokeniser: Any, texts: list[str]) -> list[Any]:
    from .running import opening

    return list(
        tokeniser.encode_batch([opening(t, tokeniser.truncation["max_length"]) for t in texts])
    )


def _token_ids(tokeniser: Any, documents: Sequence[awacate.Document]) -> list[Array]:
    """A thousand at a time, as an encoding is far larger than its ids."""
    spans = (documents[start : start + 1000] for start in range(0, len(documents), 1000))
    found = (own for some in spans for own in _encode(tokeniser, [d.content for d in some]))
    return [np.array(own.ids or [0], np.int32) for own in found]
