"""fastText as a classifier. It needs `pip install fasttext-community`.

awacate --plugin examples/fasttext_classifier.py train articles.csv -o news.awacate \\
    --set classifier=fasttext
"""

import re
import tempfile
from pathlib import Path

import attrs
import fasttext
import numpy as np

import awacate


def words(document):
    return " ".join(re.findall(r"\w+", document.content.casefold().replace("__label__", "")))


@attrs.frozen
class FastText(awacate.Classifier, name="fasttext"):
    """A supervised fastText model over words."""

    gives = "probability"

    epochs: int = awacate.option(25, "Passes over the corpus.", minimum=1)
    rate: float = awacate.option(1.0, "The learning rate.", above=0)
    dimensions: int = awacate.option(50, "The size of the word vectors.", minimum=1)

    def fit(self, documents, y, names, rng):
        # A label goes by its column's number, as fastText would split a name at its spaces.
        lines = (
            " ".join([*(f"__label__{n}" for n in labels), words(document)])
            for document, labels in zip(documents, y.tolil().rows, strict=True)
        )
        with tempfile.TemporaryDirectory() as folder:
            corpus, model = Path(folder, "corpus.txt"), Path(folder, "model.bin")
            corpus.write_text("\n".join(lines) + "\n", "utf-8")
            fasttext.train_supervised(
                str(corpus),
                epoch=self.epochs,
                lr=self.rate,
                dim=self.dimensions,
                loss="ova" if documents.multi_label else "softmax",
                seed=int(rng.integers(1 << 30)),
                thread=1,  # With more, no two runs give the same model.
                verbose=0,
            ).save_model(str(model))
            return {"model": model.read_bytes(), "labels": len(names)}

    def prepare(self, state):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "model.bin").write_bytes(state["model"])
            return state | {"model": fasttext.load_model(str(Path(folder, "model.bin")))}

    def score(self, documents, state):
        model, texts = state["model"], list(map(words, documents))
        scores = np.zeros((len(texts), state["labels"]))
        for row, text, *found in zip(scores, texts, *model.predict(texts, k=-1), strict=True):
            row[[int(label.removeprefix("__label__")) for label in found[0]]] = found[1]
            if all(model.get_word_id(word) < 0 for word in text.split()):
                row[:] = -np.inf  # No evidence.
        return scores
