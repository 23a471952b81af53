"""From labelled documents to a model."""

from collections import Counter
from collections.abc import Collection, Sequence

import attrs
import numpy as np

from awacate.classifiers.pipeline import Pipeline
from awacate.components import hooks
from awacate.components.state import Fitted
from awacate.corpus import Document, label_map_of, label_names_of
from awacate.decisions.base import HeldOut
from awacate.errors import counted, few
from awacate.matrices import Array
from awacate.system.config.settings import Settings
from awacate.system.model.held_out import HeldOutResults
from awacate.system.model.labeller import Labeller
from awacate.system.model.model import Model
from awacate.system.model.name_evidence import NameEvidence
from awacate.system.model.pile_scores import PileScores
from awacate.system.model.state import ModelState
from awacate.system.preprocessing import editing_plugins
from awacate.system.splitting.copies import Copies
from awacate.system.topology import fit_topology

from .corpus import TrainingCorpus, prepare_corpus
from .out_of_fold import OutOfFold, score_held_out, top_label_is_right
from .words import sample_words

_FEWEST_OF_A_LANGUAGE, _SMALLEST_SHARE_OF_A_LANGUAGE = 50, 0.05
"""A language is learnt if it has either."""
_HARDLY_FOUND = 0.2
_BENEFIT_OF_DOUBT = 3
"""In documents."""


def train(given: Settings, documents: Sequence[Document]) -> Model:
    settings, corpus = prepare_corpus(given, documents, uses_pile=True)
    out_of_fold = score_held_out(settings, corpus)
    if corpus.pile:
        corpus, out_of_fold = _with_pile_or_without(settings, corpus, out_of_fold)
    out_of_fold, names = with_names(corpus, out_of_fold)
    settings, labelled = out_of_fold.settings, corpus.labelled
    labeller, held_out = fit_decision(corpus, out_of_fold)
    if held_out:
        _report_hardly_found(held_out, labelled.names)
    rows, copies = np.flatnonzero(~labelled.in_pile), corpus.copies
    languages = dict(Counter(corpus.languages[row] for row in rows.tolist()).most_common())
    enough = min(_FEWEST_OF_A_LANGUAGE, _SMALLEST_SHARE_OF_A_LANGUAGE * len(rows))
    y = labelled.labels
    if labelled.in_pile.any():  # Those are still to be labelled, and to be tested on.
        copies, y = Copies.of(labelled.take(rows).documents, passages=False), y[rows]
    if corpus.pile:
        rows, y = corpus.pile.extend(rows, y, np.flatnonzero(labelled.in_pile))
    # A lone pipeline is the last to read the counts, and can free them as it makes its rows.
    is_alone = settings.topology != "per-language" and type(settings.stages.classifier) is Pipeline
    for_fitting = attrs.evolve(corpus.documents.take(rows), is_last_use=is_alone)
    in_use = {name for own in settings.classifiers for name in own.fields_in_use}
    fields = {name: always for name, always in corpus.fields.items() if name in in_use}
    state = ModelState(
        identifier=corpus.identifier,
        topology=fit_topology(settings, for_fitting, y, labelled.names),
        labeller=labeller,
        held_out=held_out,
        learnt_languages=[code for code, size in languages.items() if size >= enough],
        familiarity=corpus.familiarity,
        label_map=label_map_of(documents),
        label_names=label_names_of(documents),
        plugins=editing_plugins(labelled.documents),
        fields=fields,
        fingerprints=np.sort(copies.fingerprints),
        sketches=copies.sketches,
        common_words=corpus.common_words,
        taxonomy=labelled.taxonomy,
        name_evidence=names,
        word_rates=corpus.word_rates,
        pile_scores=_pile_scores(corpus, out_of_fold, rows, fields) if held_out else None,
    )
    return Model(settings, labelled.names, labelled.multi_label, languages, state)


def _with_pile_or_without(
    settings: Settings, corpus: TrainingCorpus, found: OutOfFold
) -> tuple[TrainingCorpus, OutOfFold]:
    """With few labels it nearly always helps, so a loss of a few documents is taken for chance."""
    pile = counted(int(corpus.labelled.in_pile.sum()), "document")
    if not found.is_enough:
        hooks.notice(f"Learning from {pile} with no label too. Too few have one to test that.")
        return corpus, found
    alone = attrs.evolve(corpus, pile=None)
    with hooks.quietly():
        found_alone = score_held_out(settings, alone)
    with_it, without = (
        top_label_is_right(corpus, own).sum() / max(len(own.rows), 1)
        for own in (found, found_alone)
    )
    # Guesses miss second labels, which this measure cannot see. So there the gain must be plain.
    size = len(found.rows)
    helps = with_it - without > (
        size**-0.5 if corpus.labelled.multi_label else -_BENEFIT_OF_DOUBT / size
    )
    why = ""
    if helps and with_it < without:
        why = " So small a loss may be chance."
    elif not helps and with_it >= without:
        why = " With many labels to a document, that is too small a gain."
    hooks.notice(
        f"{'Learning' if helps else 'Not learning'} from {pile} with no label: the best label is "
        f"right for {with_it:.0%} of held-out documents with them, and {without:.0%} without." + why
    )
    if helps:
        return corpus, found
    # The words of a pile that is not learnt from must not seem familiar.
    rows = corpus.copies.originals[~corpus.labelled.in_pile]
    words, familiarity = sample_words(
        corpus.labelled, corpus.documents.texts, corpus.languages, rows
    )
    return attrs.evolve(alone, common_words=words, familiarity=familiarity), found_alone


def _pile_scores(
    corpus: TrainingCorpus, found: OutOfFold, learnt: Array, fields: Collection[str]
) -> PileScores | None:
    """Only of the texts whose guesses were learnt. The final classifier is fair to the others."""
    if not found.of_pile:
        return None
    rows, scores = found.of_pile
    originals = corpus.copies.originals
    guessed = np.setdiff1d(originals[learnt], originals[~corpus.labelled.in_pile])
    is_learnt = np.isin(originals[rows], guessed)
    documents = [corpus.labelled.documents[row] for row in rows[is_learnt].tolist()]
    return PileScores.of(documents, fields, scores[is_learnt]) if documents else None


def with_names(corpus: TrainingCorpus, found: OutOfFold) -> tuple[OutOfFold, NameEvidence | None]:
    """The held-out scores with the evidence of the labels' names added, if they have names."""
    if not corpus.names:
        return found, None
    evidence, scores = corpus.names.learn(found.rows, found.scores, is_enough=found.is_enough)
    return attrs.evolve(found, scores=scores), evidence


def fit_decision(
    corpus: TrainingCorpus, found: OutOfFold
) -> tuple[Labeller, HeldOutResults | None]:
    """What turns scores into labels and, if it calibrates them, how it did on held-out ones."""
    decision, y = found.settings.decision, corpus.labelled.labels
    is_used = found.is_enough and decision.needs_held_out

    def held_out(which: Array | slice) -> HeldOut:
        rows = found.rows[which]
        return HeldOut(found.scores[which], y[rows], [corpus.languages[n] for n in rows.tolist()])

    multi_label = corpus.labelled.multi_label
    known = y[np.flatnonzero(~corpus.labelled.in_pile)]
    learnt = decision.fit(known, multi_label, held_out(found.has_evidence) if is_used else None)
    labeller = Labeller(Fitted(decision, learnt), multi_label, not np.diff(known.indptr).all())
    if not (is_used and decision.rescales):
        return labeller, None
    return labeller, HeldOutResults.of(
        labeller, held_out(slice(None)), found.by_date, found.groups, corpus.labelled.taxonomy
    )


def _report_hardly_found(held_out: HeldOutResults, names: list[str]) -> None:
    found, true = held_out.true.multiply(held_out.given).sum(axis=0), held_out.true.sum(axis=0)
    if missed := [names[n] for n in np.flatnonzero((true >= 2) & (found < _HARDLY_FOUND * true))]:
        hooks.notice(
            f"The model will hardly find {few(missed, 10)}: it missed four in five of their "
            "held-out documents, or more. Add examples, or see `min_recall=`."
        )
