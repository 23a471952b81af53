"""Credits a linear model's weights to the words that its terms came from."""

import numpy as np

from awacate.matrices import Array, Matrix
from awacate.processors.base import Block
from awacate.text import Batch, Terms, Vocabulary
from awacate.text.keys import Keys
from awacate.text.tokens import Tokens

from .base import Attribution
from .features import Features, TermFeatures


def attribute(
    row: Matrix, parts: Array, batch: Batch, blocks: dict[str, Block], features: Features
) -> Attribution | None:
    """`parts` has a line for each entry of one text's `row`, and last the bias."""
    if not any(isinstance(block, Terms) for block in blocks.values()):
        return None
    entry_of = dict(zip(row.indices.tolist(), range(row.nnz), strict=True))
    padded = np.vstack([parts[:-1], np.zeros(parts.shape[1])])

    def shared_out(columns: Array) -> Array:
        """Each term's part, divided among its occurrences."""
        distinct, which, times = np.unique(columns, return_inverse=True, return_counts=True)
        entries = np.array([entry_of.get(column, -1) for column in distinct.tolist()], int)
        return np.asarray((padded[entries] / times[:, None])[which])

    of_tokens = np.zeros((len(batch.tokens.numbers), parts.shape[1]))
    of_metadata: dict[str, Array] = {}
    first_column = 0
    for name, learnt in features.blocks.items():
        block = blocks.get(name)
        if isinstance(block, Terms) and isinstance(learnt, TermFeatures):
            if block.of_documents is not None:
                terms = list(dict.fromkeys(block.of_documents[0]))
                columns = learnt.vocabulary.columns(Keys.of_lists([terms]).keys)
                credits = shared_out(np.where(columns < 0, -1, first_column + columns))
                of_metadata |= {f"{name}: {t}": c for t, c in zip(terms, credits, strict=True)}
            starts, spans, columns = _occurrences(block, batch.tokens, learnt.vocabulary)
            each = shared_out(first_column + columns) / spans[:, None]
            for step in range(spans.max(initial=0)):
                np.add.at(of_tokens, starts[spans > step] + step, each[spans > step])
        first_column += learnt.width
    return Attribution(parts.sum(axis=0), of_tokens, of_metadata)


def _occurrences(block: Terms, tokens: Tokens, vocabulary: Vocabulary) -> tuple[Array, ...]:
    """For each occurrence of a known term: its first token, how many it covers, and its column."""
    found, tokens = [(np.empty(0, int),) * 3], block.tokens or tokens
    numbered = np.arange(len(tokens.numbers))
    for keys, owners in (block.of_words, tokens.numbers), (block.of_tokens, numbered):
        if keys is not None:
            firsts = keys.offsets[:-1][owners].astype(int)
            sizes = np.diff(keys.offsets)[owners].astype(int)
            places = np.arange(sizes.sum()) + np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)
            spans = np.ones(len(places), int) if keys.spans is None else keys.spans[places]
            found.append((np.repeat(numbered, sizes), spans, vocabulary.columns(keys.keys)[places]))
    starts, spans, columns = map(np.concatenate, zip(*found, strict=True))
    return starts[columns >= 0], spans[columns >= 0], columns[columns >= 0]
