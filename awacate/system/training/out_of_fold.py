"""Out-of-fold scores: those that training documents get from classifiers that never saw them."""

from collections.abc import Iterator
from contextlib import suppress

import attrs
import numpy as np
from scipy.sparse import csr_array, vstack

from awacate.classifiers.base import Classifier
from awacate.classifiers.selection import FEWEST_HELD_OUT
from awacate.components import hooks
from awacate.errors import CorpusError, counted
from awacate.matrices import Array, Matrix, Shortlist
from awacate.system.config.settings import Settings
from awacate.system.splitting.evaluator import Split
from awacate.system.splitting.groups import Groups, timestamps
from awacate.system.topology import fit_topology

from .corpus import TrainingCorpus, holds_out
from .fairness import unfair_run
from .folds import all_folds, newest_fifth, within_budget

_Scored = list[tuple[str, Array, list[Shortlist]]]
"""Routes, each with some held-out rows and its classifier's candidates' scores for them."""
_SUSPICIOUS_ACCURACY = 0.5
_MOST_RUNS = 8
_CORRECTIONS_IN_FOLDS = 2 / 3


@attrs.frozen(eq=False)
class OutOfFold:
    settings: Settings
    """With what the held-out documents chose, such as each blend's shares."""
    rows: Array
    scores: Shortlist
    by_date: bool = False
    groups: Array | None = None
    of_pile: tuple[Array, Shortlist] | None = None
    """The pile's rows, and their scores from folds that did not learn their guessed labels."""

    @property
    def has_evidence(self) -> Array:
        return np.asarray(np.isfinite(self.scores.values).any(axis=1))

    @property
    def is_enough(self) -> bool:
        return bool(self.has_evidence.sum() >= FEWEST_HELD_OUT)


def score_everything(settings: Settings, corpus: TrainingCorpus) -> OutOfFold:
    """Every document's scores, whoever labelled it."""
    documents = corpus.labelled.documents
    groups = Groups.of(documents, corpus.copies, np.ones(len(documents), bool))
    folds = all_folds(groups, settings.seed)
    return _choose(settings, corpus, _score(settings, corpus, folds, groups.can_be_tested))


def score_held_out(settings: Settings, corpus: TrainingCorpus) -> OutOfFold:
    """The scores of a fair sample: the newest documents if most have dates, else some folds."""
    if not holds_out(settings, corpus.labelled):
        return _choose(settings, corpus, [])
    documents = corpus.labelled.documents
    groups = Groups.of(documents, corpus.copies)
    is_fair = groups.can_be_tested.copy()

    found = _hold_out(settings, corpus, groups)
    suspects = _unfair_rows(corpus, found)
    if found.by_date and _is_right(corpus, found).mean() < _SUSPICIOUS_ACCURACY:
        # The newest may all be corrections, which only the older documents can show.
        suspects = _unfair_rows(corpus, _hold_out(settings, corpus, groups, by_date=False))
    is_fair[suspects] = False
    if len(suspects):
        with hooks.quietly():
            found = _hold_out(settings, corpus, Groups.of(documents, corpus.copies, is_fair))
    if unfair := int((is_fair != groups.can_be_tested).sum()):
        hooks.notice(
            f"A run of about {counted(unfair, 'document')} is classified far worse than the rest, "
            "as corrections are. They are learnt from, but not tested on. If they are ordinary "
            "documents, expect less than the estimate."
        )
    return found


def top_label_is_right(corpus: TrainingCorpus, found: OutOfFold) -> Array:
    hits = _labels_of(found.scores, False).multiply(corpus.labelled.labels[found.rows])
    return np.asarray((hits.sum(axis=1) > 0) & found.has_evidence)


def _hold_out(
    settings: Settings, corpus: TrainingCorpus, groups: Groups, *, by_date: bool = True
) -> OutOfFold:
    newest = newest_fifth(corpus, groups) if by_date else []
    shortlists = all(own.gives_shortlist for own in settings.classifiers)
    splits = within_budget(corpus, newest or all_folds(groups, settings.seed), shortlists)
    if any(isinstance(own, Classifier) and own.is_slow_to_fit for own in settings.components):
        splits = splits[:1]
    found = _choose(settings, corpus, _score(settings, corpus, splits, groups.can_be_tested))
    if newest and not found.is_enough:
        return _hold_out(settings, corpus, groups, by_date=False)
    return attrs.evolve(found, by_date=bool(newest), groups=groups.of_document[found.rows])


def _score(
    settings: Settings, corpus: TrainingCorpus, splits: list[Split], is_fair: Array
) -> _Scored:
    documents, y, names = corpus.documents, corpus.labelled.labels, corpus.labelled.names
    found, in_pile = _Scored(), corpus.labelled.in_pile

    def scores(train: Array, labels: Matrix, test: Array) -> _Scored:
        if len(np.unique(labels.indices)) < (1 if documents.multi_label else 2):
            raise CorpusError("a fold has too few labels.")
        topology, own = fit_topology(settings, documents.take(train), labels, names), _Scored()
        for route, numbers in topology.routes(documents.take(test)):
            every = topology.classifiers[route].score_candidates(documents.take(test[numbers]))
            own.append((route, test[numbers], [_in_single_precision(one) for one in every]))
        return own

    def score(train: Array, test: Array, left_out: Array) -> None:
        train, others = train[~in_pile[train]], np.setdiff1d(train[in_pile[train]], left_out)
        labels = y[train]
        if not is_fair[train].all():
            fair = train[is_fair[train]]
            answers = scores(fair, y[fair], train[~is_fair[train]])
            train, labels = _as_if_from_this_fold(corpus, fair, answers)
        if corpus.pile:
            train, labels = corpus.pile.extend(train, labels, others)
        found.extend(scores(train, labels, np.union1d(test, left_out)))

    if corpus.pile and len(splits) == 1:  # One fold cannot both learn a pile and leave it out.
        ((train, test),) = splits
        splits = [(train, test[::2]), (train, test[1::2])]
    if splits:
        # Each fold scores a part of the pile as it does the held-out documents. Copies share one.
        pile = np.flatnonzero(in_pile) if corpus.pile else np.empty(0, int)
        parts = corpus.copies.originals[pile] % len(splits) if corpus.pile else pile
        with hooks.stage("Testing on held-out documents", len(splits)) as advance, hooks.quietly():
            for number, (train, test) in enumerate(splits):
                with suppress(CorpusError):  # A fold may have no terms at all.
                    score(train, test, pile[parts == number])
                advance(1)
    return found


def _as_if_from_this_fold(
    corpus: TrainingCorpus, fair: Array, answers: _Scored
) -> tuple[Array, Matrix]:
    """A fold's rows and labels, given what a classifier of its `fair` rows says of the others.

    Those came from a model that had learnt the held-out documents. Its labels would give their
    answers away, and its mistakes would count against them. Yet to leave them all out would hide
    what they do to the final model. So the labels are given anew, and only the corrections that
    this classifier too gets most wrong are kept.
    """
    labelled = corpus.labelled
    rows = np.concatenate([own for _, own, _ in answers])
    found = Shortlist.stacked([candidates[0] for _, _, candidates in answers])
    is_machine = np.array([labelled.documents[row].labelled_by == "model" for row in rows])
    true, scores = labelled.labels[rows], found.values.clip(-1e9)
    is_true = found.among(true)
    weakest = scores.min(1, where=is_true, initial=1e9)
    weakest[is_true.sum(axis=1) < np.diff(true.indptr)] = -1e9
    margins = weakest - scores.max(1, where=~is_true, initial=-1e9)
    corrections = np.flatnonzero(~is_machine)
    worst = corrections[np.argsort(margins[corrections], kind="stable")]
    kept = worst[: round(_CORRECTIONS_IN_FOLDS * len(worst))]
    anew = _labels_of(found[is_machine], labelled.multi_label)
    rows = np.concatenate([fair, rows[is_machine], rows[kept]])
    labels = csr_array(vstack([labelled.labels[fair], anew, true[kept]]))
    return np.sort(rows), labels[rows.argsort()]


def _choose(settings: Settings, corpus: TrainingCorpus, scored: _Scored) -> OutOfFold:
    """Let each classifier choose among its candidates, by the documents that it has scored."""
    y, multi_label = corpus.labelled.labels, corpus.labelled.multi_label
    classifiers, chosen, all_rows, all_scores = settings.classifiers, [], [], []
    pile_rows, pile_scores = [], []
    languages = np.array(corpus.documents.languages)
    for classifier in classifiers:
        parts = [part for part in scored if settings.classifier_for(part[0]) == classifier]
        own = _among(parts, ~corpus.labelled.in_pile) if corpus.pile else parts
        none = [Shortlist.of(np.empty((0, y.shape[1])))] * len(classifier.candidates(multi_label))
        rows = np.concatenate([np.empty(0, int), *(rows for _, rows, _ in own)])
        candidates = list(map(Shortlist.stacked, zip(*(s for _, _, s in own), strict=True))) or none
        best, scores = classifier.choose(candidates, y[rows], languages[rows], multi_label)
        chosen.append(best)
        all_rows.append(rows)
        all_scores.append(scores)
        for _, rows, candidates in _among(parts, corpus.labelled.in_pile):
            pile_rows.append(rows)
            pile_scores.append(
                classifier.scores_of_choice(best, candidates, languages[rows], multi_label)
            )
    settings = settings.with_classifiers(lambda own: chosen[classifiers.index(own)])
    scores = Shortlist.stacked([own for own in all_scores if len(own)] or all_scores[:1])
    return OutOfFold(
        settings,
        np.concatenate(all_rows),
        scores.with_values(scores.values.astype(float)),
        of_pile=(np.concatenate(pile_rows), Shortlist.stacked(pile_scores)) if pile_rows else None,
    )


def _among(scored: _Scored, is_wanted: Array) -> _Scored:
    return [
        (route, rows[wanted], [own[wanted] for own in candidates])
        for route, rows, candidates in scored
        if (wanted := is_wanted[rows]).any()
    ]


def _in_single_precision(scores: Shortlist) -> Shortlist:
    return scores.with_values(scores.values.astype(np.float32))


def _labels_of(scores: Shortlist, multi_label: bool) -> Matrix:
    """Boolean, from raw scores: the best label and, with many, any above zero."""
    best = np.arange(scores.values.shape[1]) == scores.values.argmax(axis=1, keepdims=True)
    return scores.matrix(best | (multi_label & (scores.values > 0)))


def _is_right(corpus: TrainingCorpus, found: OutOfFold) -> Array:
    """Of thousands of labels, all are hardly ever right, so there only the best one counts."""
    if found.scores.labels is not None:
        return top_label_is_right(corpus, found)
    given = _labels_of(found.scores, corpus.labelled.multi_label)
    true = corpus.labelled.labels[found.rows]
    return np.asarray(2 * given.multiply(true).sum(axis=1) == given.sum(axis=1) + true.sum(axis=1))


def _unfair_rows(corpus: TrainingCorpus, found: OutOfFold) -> Array:
    """The rows, held out or not, that lie in an unfair run: as they were given, or by date."""
    if not found.is_enough:
        return np.empty(0, int)
    labelled, rows = corpus.labelled, found.rows[found.has_evidence]
    is_right, unfair = (
        _is_right(corpus, found)[found.has_evidence],
        np.zeros(len(corpus.languages), bool),
    )
    labels = (labelled.labels[rows] * np.arange(1, len(labelled.names) + 1)).max(axis=1).toarray()
    languages = np.unique([corpus.languages[row] for row in rows], return_inverse=True)[1]
    by_date = np.lexsort((labelled.positions, timestamps(labelled.documents))).argsort()
    for ranks in labelled.positions, by_date:
        for _ in range(_MOST_RUNS):
            left = np.flatnonzero(~unfair[rows])
            order = left[np.argsort(ranks[rows[left]])]
            if not (run := unfair_run(is_right[order], [labels[order], languages[order]])):
                break
            # It may reach as far as the held-out documents on either side.
            bounds = np.concatenate([[-1], ranks[rows[order]], [len(ranks)]])
            unfair |= (bounds[run.start] < ranks) & (ranks < bounds[run.stop + 1])
    return np.flatnonzero(unfair)


def fold_by_fold(
    settings: Settings, corpus: TrainingCorpus, splits: list[Split]
) -> Iterator[OutOfFold]:
    """After each split, the scores of all the documents that have been held out so far."""
    scored, is_fair = (
        _Scored(),
        np.array([not own.labelled_by for own in corpus.labelled.documents]),
    )
    for split in splits:
        scored += _score(settings, corpus, [split], is_fair)
        yield _choose(settings, corpus, scored)
