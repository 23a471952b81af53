from collections import Counter

import numpy as np
import pytest

import awacate
from awacate import Document
from awacate.evaluation import Holdout


def splits(evaluator, documents, seed=0):
    return evaluator.splits(documents, np.random.default_rng(seed))


def corpus(**sizes):
    return [
        Document(f"{label} {n}", (label,)) for label, size in sizes.items() for n in range(size)
    ]


def test_holdout_keeps_the_labels_in_proportion():
    documents = corpus(a=50, b=20, c=1)
    ((train, test),) = splits(Holdout(), documents)
    assert sorted([*train, *test]) == list(range(71))
    assert Counter(documents[n].labels[0] for n in test) == {"a": 10, "b": 4}


@pytest.mark.parametrize("seed", range(5))
def test_no_split_parts_a_group_or_the_copies_of_a_text(seed):
    chains = [
        Document(text, ("ab"[n % 2],), group=group)
        for n in range(30)
        for text, group in [(f"uno {n}", f"g{n}"), (f"bat {n}", f"g{n}"), (f" BAT  {n}", None)]
    ]
    ((train, test),) = splits(Holdout(), chains, seed)
    assert not set(train // 3) & set(test // 3)
    assert len(test) == 18


def test_too_few_documents_are_refused():
    with pytest.raises(awacate.CorpusError, match="cannot split 2 distinct texts"):
        splits(Holdout(), corpus(a=1, b=1))
