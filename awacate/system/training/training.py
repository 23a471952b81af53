"""From labelled documents to a model."""

from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np

from awacate.classifiers.pipeline import Pipeline
from awacate.components.state import Fitted
from awacate.corpus import Document, label_map_of
from awacate.decisions.base import HeldOut
from awacate.system.config.settings import Settings
from awacate.system.model.labeller import Labeller
from awacate.system.model.model import Model
from awacate.system.model.selective import HeldOutResults
from awacate.system.model.state import ModelState
from awacate.system.preprocessing import editing_plugins
from awacate.system.topology import fit_topology

from .corpus import TrainingCorpus, prepare_corpus
from .out_of_fold import OutOfFold, score_out_of_fold


def train(settings: Settings, documents: Sequence[Document]) -> Model:
    settings, corpus = prepare_corpus(settings, documents)
    settings, out_of_fold = score_out_of_fold(settings, corpus)
    labelled = corpus.labelled
    labeller, held_out = fit_decision(settings, corpus, out_of_fold)
    # A lone pipeline is the last to read the counts, and can free them as it makes its rows.
    is_alone = settings.topology != "per-language" and type(settings.stages.classifier) is Pipeline
    for_fitting = attrs.evolve(corpus.documents, is_last_use=is_alone)
    state = ModelState(
        identifier=corpus.identifier,
        topology=fit_topology(settings, for_fitting, labelled.labels, labelled.names),
        labeller=labeller,
        held_out=held_out,
        label_map=label_map_of(documents),
        plugins=editing_plugins(labelled.documents),
        fields=corpus.fields,
        fingerprints=np.sort(labelled.fingerprints),
        common_words=corpus.common_words,
    )
    languages = dict(Counter(corpus.languages).most_common())
    return Model(settings, labelled.names, labelled.multi_label, languages, state)


def fit_decision(
    settings: Settings, corpus: TrainingCorpus, out_of_fold: OutOfFold | None
) -> tuple[Labeller, HeldOutResults | None]:
    """What turns scores into labels and, if it calibrates them, how it did on held-out ones."""
    decision, y, multi_label = (
        settings.decision,
        corpus.labelled.labels,
        corpus.labelled.multi_label,
    )
    held_out = None
    if out_of_fold and decision.needs_held_out:
        languages = [corpus.languages[row] for row in out_of_fold.rows.tolist()]
        held_out = HeldOut(out_of_fold.scores, y[out_of_fold.rows], languages)
    fitted = Fitted(decision, decision.fit(y, multi_label, held_out))
    labeller = Labeller(fitted, multi_label, allows_no_label=not np.diff(y.indptr).all())
    if not (out_of_fold and held_out and decision.rescales):
        return labeller, None
    return labeller, HeldOutResults.of(labeller, held_out, by_date=out_of_fold.by_date)
