"""What a model keeps of its training corpus's words, from a sample that has every label in it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from awacate.matrices import Array
from awacate.system.model.familiarity import OPENING, Familiarity, openings, word_counts
from awacate.text import Folding, TokenisedTexts
from awacate.text.vocabulary import commonest

from .labels import Labelled

_SAMPLE_CHARACTERS = 1_000_000
_FEWEST_DOCUMENTS = 3
"""A model holds no readable word that is in fewer, not counting copies."""
_MOST_WORDS = 20_000


def sample_words(
    corpus: Labelled, texts: TokenisedTexts, languages: Sequence[str], originals: Array
) -> tuple[dict[str, str], Familiarity]:
    """Each language's common words, in alphabetical order, and what tells an unfamiliar text."""
    share, taken = _SAMPLE_CHARACTERS // corpus.used, Counter[object]()
    sample, left = defaultdict(list), 3 * _SAMPLE_CHARACTERS  # For thousands of labels.
    for row in np.unique(originals).tolist():
        first = (corpus.documents[row].labels or (None,))[0]
        if taken[first] < share and left > 0:
            sample[languages[row]].append(row)
            taken[first] += (length := min(texts.lengths[row], OPENING))
            left -= length
    common, counted = {}, {}
    for language, rows in sorted(sample.items(), key=lambda item: -len(item[1])):
        batch = openings(texts, np.array(rows))
        counted[language] = counts = word_counts(batch)
        keys = counts.keys[commonest(counts.documents(), _FEWEST_DOCUMENTS, _MOST_WORDS)]
        words = batch.words(Folding(language))
        numbers = np.flatnonzero(np.isin(batch.word_keys(Folding()), keys))
        common[language] = " ".join(sorted({words[number] for number in numbers.tolist()}))
    return common, Familiarity.of(counted)
