from collections import Counter
from datetime import UTC, datetime

import numpy as np
import pytest

import awacate
from awacate import Document
from awacate.evaluation import CategoryHoldout, CrossValidation, Holdout, TimeHoldout


def splits(evaluator, documents):
    return evaluator.splits(documents, np.random.default_rng(0))


def day(number):
    return datetime.fromtimestamp(86400 * number, UTC)


def corpus(**sizes):
    return [
        Document(f"{label} {n}", (label,)) for label, size in sizes.items() for n in range(size)
    ]


def test_holdout_keeps_the_labels_in_proportion():
    documents = corpus(a=50, b=20, c=1)
    ((train, test),) = splits(Holdout(), documents)
    assert sorted([*train, *test]) == list(range(71))
    assert Counter(documents[n].labels[0] for n in test) == {"a": 10, "b": 4}


@pytest.mark.parametrize(
    "evaluator", [Holdout(repeats=5), CategoryHoldout(), CrossValidation(), TimeHoldout()]
)
def test_no_split_parts_a_group_or_the_copies_of_a_text(evaluator):
    chains = [
        Document(text, ("ab"[n % 2],), group=group, date=day(n + len(text)))
        for n in range(30)
        for text, group in [(f"uno {n}", f"g{n}"), (f"bat {n}", f"g{n}"), (f" BAT  {n}", None)]
    ]
    for train, test in splits(evaluator, chains):
        assert not set(train // 3) & set(test // 3)
        assert len(test) == 18


def test_too_few_documents_are_refused():
    with pytest.raises(awacate.CorpusError, match="cannot split 2 distinct texts"):
        splits(Holdout(), corpus(a=1, b=1))


def test_category_holdout_caps_each_category_and_tests_the_rest():
    documents = corpus(a=500, b=20, c=1)
    made = splits(CategoryHoldout(), documents)
    assert len({tuple(train) for train, _ in made}) == 10
    for train, test in made:
        assert Counter(documents[n].labels[0] for n in train) == {"a": 300, "b": 16, "c": 1}
        assert len(test) == 204


def test_time_holdout_tests_the_newest():
    documents = [Document(str(n), ("a",), date=day(n * 7 % 10)) for n in range(10)]
    ((_, test),) = splits(TimeHoldout(), [*documents, Document("undated", ("a",))])
    assert sorted(documents[n].date for n in test) == [day(8), day(9)]
    with pytest.raises(awacate.CorpusError, match="`date_field=`"):
        splits(TimeHoldout(), corpus(a=5, b=5))


def test_cross_validation_scores_every_document_once(told):
    system = awacate.CategorisationSystem.from_config("fast", "evaluator.use=cross-validation")
    folds = awacate.validate(system, corpus(a=10, b=10, c=1))
    assert sorted(o.id for fold in folds for o in fold.outcomes) == list(range(1, 22))
    assert all(fold.categories["a"].tp == fold.categories["b"].tp == 2 for fold in folds)
    assert told.mention("never saw 'c'")


def test_nothing_learnt_from_one_fold_reaches_another():
    """With labels drawn at random, any leak through selection or weights beats chance."""
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(3000, size=60)) for _ in range(300)]
    changes = "evaluator.use=cross-validation", "selector.use=chi2"
    system = awacate.CategorisationSystem.from_config("fast", *changes)
    folds = awacate.validate(system, texts, rng.choice(["a", "b"], 300))
    assert np.mean([fold.accuracy for fold in folds]) < 0.6
