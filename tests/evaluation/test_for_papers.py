"""Frames, and what `compare` gives a paper: contrasts, several corpora, LaTeX and figures."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pypdf
import pytest
from scipy import stats

import awacate
from awacate.evaluation.grid import rows_of
from awacate.evaluation.measures import Outcome
from awacate.evaluation.significance import holm, interval
from awacate.evaluation.table import Table


def test_predictions_keep_the_index_of_their_frame(model):
    frame = pd.DataFrame(
        {"text": ["Bihar euria", "qzx", "El equipo ganó con dos goles"]}, index=[30, 10, 10]
    )
    for given in frame, frame["text"]:
        found = model.classify(given, min_precision=0.9).to_pandas()
        assert found.index.equals(frame.index)
        assert (found["label"].iloc[2], found["reason"].iloc[1]) == ("sport", "no evidence")
    assert model.classify(frame, top=2).to_polars()["top_labels"].list.len().to_list() == [2, 0, 2]
    assert model.classify(frame[:0]).to_pandas()["label"].empty
    found = model.classify(frame.set_axis(pd.Index(["a", "b", "c"], name="id")), explain=True)
    found.reverse()
    assert found.to_pandas().reset_index().loc[0, ["id", "label"]].tolist() == ["c", "sport"]
    assert found.to_pandas().loc["c", "explanations"][0]["label"] == "sport"


def test_every_corpus_is_checked_before_any_is_trained_on(news, monkeypatch):
    monkeypatch.setattr("awacate.evaluation.comparison.isolated", pytest.fail)
    corpora, vary = {"large": news, "small": news[:6]}, {"learner.c": [0.1, 0.001]}
    with pytest.raises(awacate.AwacateError, match=r"^small: .*cannot split"):
        awacate.compare_each(corpora, ["fast"], vary=vary, baseline="fast learner.c=1e-3")


def test_an_evaluation_is_a_frame_and_a_notebook_table_whose_text_stays_text(model):
    found = awacate.evaluate(model, ["Dos goles del equipo"] * 2, ["sport", "<b>x</b>"])
    frame = found.to_pandas().set_index("label")
    assert frame.loc["sport", ["precision", "recall"]].tolist() == [0.5, 1]
    assert found.to_polars().columns == ["label", *frame.columns]
    assert "<td>&lt;b&gt;x&lt;/b&gt;</td>" in found._repr_html_()
    assert model.classify(["a"] * 50)._repr_html_().count("<tr>") == 31


def test_holms_correction_by_hand():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
    assert (holm([]), holm([0.6, 0.7])) == ([], [1, 1])


def test_the_interval_agrees_with_scipys_bootstrap_and_counts_a_group_once():
    right = np.random.default_rng(0).random((2, 400)) < [[0.8], [0.7]]
    first, second = (
        [Outcome(0, ("a",), ("a" if r else "b",), {}, "en") for r in own] for own in right
    )
    theirs = stats.bootstrap([right[0] * 1.0 - right[1]], np.mean, method="percentile", rng=0)
    ours = interval(first, second, np.arange(400))
    assert ours == pytest.approx(theirs.confidence_interval, abs=0.006)
    assert interval(first * 3, second * 3, np.tile(np.arange(400) * 2, 3)) == pytest.approx(
        ours, abs=0.006
    )


def test_an_option_is_varied_only_where_it_applies():
    def names(configs, **vary):
        rows = rows_of(configs, {key.replace("_", "."): own for key, own in vary.items()}, [])
        return [row.name.replace("learner.", "") + " failed" * bool(row.failure) for row in rows]

    assert names(["fast"], learner_k=[1, 5], learner_use=["svm", "knn"]) == [
        "fast use=svm",
        "fast k=1 use=knn",
        "fast k=5 use=knn",
    ]
    assert names(["fast", "np1c"], selector_reduction=[0.5]) == [
        "fast",
        "np1c selector.reduction=0.5",
    ]
    kernels = {
        "learner_use": ["kernel-svm"],
        "learner_offset": [1, 2],
        "learner_kernel": ["rbf", "sigmoid"],
    }
    assert [name.count("offset") for name in names(["fast"], **kernels)] == [0, 1, 1]
    assert names(["fast"], learner_kk=[1]) == ["fast kk=1 failed"]


def test_latex_is_escaped():
    table = Table(["a_b", "F1"], [["[x] 5% & $\\", "1 ± 2"]], 1, ["a\nnote"])
    assert table.to_latex().splitlines() == [
        "% a note",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"a\_b & F1 \\",
        r"\midrule",
        r"{[}x{]} 5\% \& \$\textbackslash{} & 1 $\pm$ 2 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.slow
def test_any_row_can_be_the_baseline_and_f1_is_drawn_against_a_number(news, tmp_path):
    vary, poorest = {"selector.reduction": [0.995, 0.0, 0.9]}, "np1c selector.reduction=0.995"
    with pytest.raises(awacate.ConfigError, match="Choose from"):
        awacate.compare(news, ["np1c"], vary=vary, baseline="np1c")
    found = awacate.compare(news, ["np1c"], vary=vary, baseline=poorest, evaluator="holdout")
    frame = found.to_pandas().set_index("selector.reduction")
    assert [row.verdict.split()[0] for row in found.rows] == ["better", "better", "baseline"]
    assert frame.loc[0, "difference"] == pytest.approx(
        frame.loc[0, "micro_f1"] - frame.loc[0.995, "micro_f1"]
    )
    assert frame["p_holm"].min() == pytest.approx(2 * frame["p_value"].min())
    assert len(found.to_polars()) == 3
    line = awacate.figures(found)["selector.reduction"].axes[0].lines[0]
    assert dict(line.get_xydata().tolist()) == pytest.approx((100 * frame["micro_f1"]).to_dict())
    for _ in range(2):
        *_, path = awacate.save_figures(found, tmp_path / "f.pdf")
    assert "selector.reduction" in pypdf.PdfReader(path).pages[0].extract_text()


@pytest.mark.slow
def test_several_corpora_from_the_command_line(run, news, news_file, tmp_path):
    with (tmp_path / "same.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text", "label"], *([d.text, *d.labels] for d in news)])
    (tmp_path / "half.jsonl").write_text(
        "".join(news_file.read_text("utf-8").splitlines(True)[:120]), "utf-8"
    )
    command = "compare", news_file, "same.csv", "half.jsonl", "--each", "--config", "fast"
    outputs = "--figures", "f.svg", "--report", "r.html", "--predictions", "p.csv"
    found = json.loads(run(*command, "--vary", "learner.c=0.00001,1", "--json", *outputs).stdout)
    first, same, half = (own["checksum"] for own in found["corpora"].values())
    assert first == same != half
    assert sum(own["rank"] for own in found["standings"]) == 3
    assert {path.name for path in tmp_path.glob("f-*")} == {
        "f-accuracy.svg",
        "f-time.svg",
        "f-learner.c.svg",
    }
    assert "half.jsonl" in (tmp_path / "r.html").read_text("utf-8")
    assert r"same.csv & half.jsonl & mean" in run(*command, "--latex").stdout
    rows = csv.DictReader(io.StringIO(run(*command, "--csv").stdout))
    assert [row["corpus"] for row in rows][1:] == ["same.csv", "half.jsonl"]
    assert "are .svg or .pdf" in run(*command, "--figures", "f.png", code=2).stderr
