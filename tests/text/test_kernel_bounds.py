"""Kernels do not check their indices, so they are run here once with numba checking for them."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

PROGRAM = """
import numpy as np, awacate
rng = np.random.default_rng(0)
alphabets = ["ab ", "球队赢得比赛", "ทีำเ្ក", "éﬁﷺßİ\\u0301ـ1 ", "w.:/⚽$"]
alphabets.append("".join(map(chr, range(0x4E00, 0x5200))))
texts = ["".join(rng.choice(list(a), n)) for a in alphabets for n in (0, 1, 2, 3, 9, 60, 900)]
parts = [
    "words", "stems", {"use": "neutral-stems", "size": 2}, {"use": "phrases", "sizes": [1, 3]},
    {"use": "char-ngrams", "sizes": [1, 6], "drop_digits": True},
    {"use": "char-ngrams", "sizes": [9, 9]},
    {"use": "lead", "words": 1, "of": {"use": "char-ngrams", "across_words": True}},
    {"use": "char-ngrams", "across_words": True, "drop_digits": True},
]
for learner, identifier in ("blend", "adaptive"), ("knn", "cavnar-trenkle"):
    system = awacate.CategorisationSystem(
        processor={"parts": parts, "scales": []}, learner=learner, identifier=identifier,
        selector="chi2"
    )
    labelled = [awacate.Document(t, (str(n % 9),), language="es") for n, t in enumerate(texts)]
    model = system.train(labelled)
    for some in [texts, *([text] for text in texts)]:
        model.classify(some, explain=len(some[0]) < 99)
with open("names.csv", "w", encoding="utf-8") as file:
    print("label,name", *(f'{n},"{t[:50]}"' for n, t in enumerate(texts)), sep="\\n", file=file)
many = [awacate.Document(t, [*map(str, range(n, 300, 37))]) for n, t in enumerate(texts)]
system = awacate.CategorisationSystem(decomposer={"use": "tree", "leaves": 9, "terms": 5})
model = system.train(awacate.read_corpus(many, vocabulary="names.csv"))
for some in [texts, *([text] for text in texts)]:
    model.classify(some, explain=len(some[0]) < 99)
"""


def test_no_kernel_reaches_outside_its_arrays(tmp_path):
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
