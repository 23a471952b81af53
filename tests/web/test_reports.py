"""What the reports say."""

import re

import attrs
import pytest

import awacate
from awacate.evaluation.reports import wording

pytestmark = pytest.mark.xdist_group("web")


def words_of(path):
    return " ".join(re.sub(r"<[^>]+>", "", path.read_text("utf-8")).split())


def test_the_headlines_are_what_was_reached(many_labels, tmp_path):
    tested = [
        *[("wheat corn", ["wheat", "corn"])] * 10,
        *[("wheat rice", ["wheat"])] * 5,
        *[("wheat", ["wheat", "corn"])] * 4,
        ("wheat oats", ["wheat", "tea"]),
    ]
    documents = [awacate.Document(text, labels, language="en") for text, labels in tested]
    path = tmp_path / "report.html"
    found = awacate.save_report(awacate.load(many_labels[0]), documents, path, corpus_name="May")
    sure, page = found.coverage(0.95), words_of(path)
    assert sure["precision"] < 0.9
    assert f"{sure['filed']:.1%}filed at {sure['precision']:.1%} precision, when asked" in page
    assert "mistakes: rice added (5), corn missed (4), tea as oats (1)." in page
    assert "Weakest, of those with at least 10 documents: corn (F1 83.3)." in page
    assert "Model9 labels, learnt from 510 documentsCorpusMayDate" in page


def test_a_quoted_mistake_runs_the_way_of_most_of_its_letters(model, news, tmp_path):
    text = "BBC: فاز الفريق بالمباراة النهائية أمس في الملعب equipo"
    wrong = attrs.evolve(news[0], text=text, title=None, labels=["weather"], language="ar")
    awacate.save_report(model, [wrong], tmp_path / "report.html")
    assert '<p class="marked" dir="rtl">' in (tmp_path / "report.html").read_text("utf-8")
    assert "· Arabic (ar)" in words_of(tmp_path / "report.html")


def test_times_and_languages_are_written_for_people():
    assert list(map(wording.seconds, [0.0004, 0.004, 1.5])) == ["under 1 ms", "4 ms", "1.50 s"]
    assert list(map(wording.language, ["sw", "pcm", "und", "x1"])) == [
        "Swahili (sw)",
        "Nigerian Pidgin (pcm)",
        "Unknown (und)",
        "x1",
    ]
