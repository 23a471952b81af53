"""Made-up data that any working component can learn."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from scipy.sparse import csr_array

from awacate.corpus import Document
from awacate.matrices import Array, Matrix

_TOPICS = {
    "sport": {"en": "football goal referee stadium", "es": "fútbol goles árbitro estadio"},
    "money": {"en": "bank taxes inflation salary", "es": "banco impuestos inflación salario"},
    "weather": {"en": "rain storm thunder clouds", "es": "lluvia tormenta truenos nubes"},
    "music": {"en": "guitar concert singer melody", "es": "guitarra concierto cantante melodía"},
}
_OPENINGS = {"en": "this is what they have said about the", "es": "esto es lo que han dicho sobre"}
ODD_TEXTS = ["", "   ", "?!", "2031", "球队赢得比赛 ทีมชนะ ⚽", "x" * 300]


def documents(
    labels: int, *, multi_label: bool = False, fields: Sequence[str] = ()
) -> list[Document]:
    """Sixteen for each label, in English and Spanish, with dates, a `source` and these `fields`."""
    rng, names = np.random.default_rng(0), list(_TOPICS)[:labels]
    made = []
    for number in range(16 * labels):
        language = ("en", "es")[number // labels % 2]
        own = [names[number % labels]]
        if multi_label and number % 3 == 0:
            own.append(names[(number + 1) % labels])
        words = [word for name in own for word in rng.choice(_TOPICS[name][language].split(), 6)]
        text, date = " ".join([_OPENINGS[language], *words]), datetime.fromtimestamp(number, UTC)
        record = dict.fromkeys(["source", *fields], f"{own[0]} desk")
        made.append(Document(text, tuple(own), number, language=language, date=date, fields=record))
    return made


def counts(classes: int) -> tuple[Matrix, Array]:
    """Rows and their classes. The first row is empty, and so is the last column."""
    rng = np.random.default_rng(classes)
    y = np.arange(60 * classes) % classes
    rates = np.kron(np.eye(classes), np.full(6, 3.0)) + 0.15
    values = np.pad(rng.poisson(rates[y]), ((0, 0), (0, 1))).astype(np.float32)
    values[0] = 0
    return csr_array(values), y
