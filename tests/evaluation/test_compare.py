import csv
import json
import os
from itertools import product

import attrs
import numpy as np
import pytest
from scipy.stats import binomtest

import awacate
from awacate.evaluation.measures import Outcome
from awacate.evaluation.significance import p_value
from awacate.learners import SVM


def outcomes(right):
    return [Outcome(0, ("a",), ("a" if is_right else "b",), {}, "es") for is_right in right]


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 0), (12, 5), (30, 28)])
def test_for_one_label_the_test_agrees_with_mcnemars(wins, losses):
    first, second = [1] * wins + [0] * losses + [1] * 9, [0] * wins + [1] * losses + [1] * 9
    exact = binomtest(wins, wins + losses).pvalue if wins else 1
    found = p_value(outcomes(first), outcomes(second), np.arange(len(first)))
    assert found == pytest.approx(exact, abs=0.03)


def test_repeats_of_a_document_are_not_more_evidence():
    first, second = outcomes([1] * 40), outcomes([0] * 40)
    assert p_value(first, second, np.arange(40) % 2) == pytest.approx(0.5, abs=0.03)


def test_failures_lose_no_other_row_and_memory_is_each_rows_own(news):
    @attrs.frozen
    class Odd(SVM):
        trouble: str = ""

        def fit(self, X, y, rng):
            print("noise from a plugin")
            if self.trouble == "raises":
                raise ZeroDivisionError("oops")
            if self.trouble == "dies":
                os._exit(3)
            assert np.ones(700 * 10**6, np.uint8).all()
            return super().fit(X, y, rng)

    configs = {
        name: {"extends": "fast", "learner": Odd(trouble=name)}
        for name in ("hungry", "raises", "dies")
    }
    found = awacate.compare(news, configs | {"plain": "fast", "typo": "fsat"})
    rows = {row.name: row for row in found.rows}
    assert rows["hungry"].mean("peak_mb") > rows["plain"].mean("peak_mb") + 200
    assert rows["hungry"].predictions()[0]["id"] == rows["plain"].predictions()[0]["id"]
    assert rows["raises"].failure == "ZeroDivisionError: oops"
    assert "its process died" in rows["dies"].failure
    assert "Did you mean 'fast'" in rows["typo"].failure
    assert json.dumps(found.to_dict())


def test_a_grid_on_the_command_line(run, news_file, tmp_path):
    grid = "--config", "fast", "--vary", "learner.use=svm,knn", "--vary", "max_terms=20,5000"
    outputs = "--save-best", "best.toml", "--report", "page.html", "--predictions", "each.csv"
    folds = "--evaluator", "cross-validation", "--set", "evaluator.folds=2"
    found = json.loads(run("compare", news_file, *grid, *folds, *outputs, "--json").stdout)
    names = [f"fast learner.use={a} max_terms={b}" for a, b in product(["svm", "knn"], [20, 5000])]
    best, *_, worst = rows = found["rows"]
    assert sorted(row["name"] for row in rows) == sorted(names)
    assert [row["micro_f1"] for row in rows] == sorted((r["micro_f1"] for r in rows), reverse=True)
    assert (worst["features"], worst["ties_with_best"], best["p_value"]) == (20, False, None)
    assert len({tuple((p["split"], p["id"]) for p in row["predictions"]) for row in rows}) == 1
    assert (len(best["predictions"]), found["seed"], found["splits"]) == (240, 0, 2)
    assert awacate.CategorisationSystem.from_config(tmp_path / "best.toml").config == best["config"]
    assert len((tmp_path / "each.csv").read_text().splitlines()) == 1 + 4 * 240
    assert all(name in (tmp_path / "page.html").read_text("utf-8") for name in names)


def test_a_given_test_corpus_as_a_table_and_as_csv(run, news_file):
    arguments = "compare", news_file, "--test", news_file, "--config", "fast", "--config", "fast"
    shown = run(*arguments).stdout
    assert "cannot be told apart (p = 1.000)" in shown
    assert "paired permutation test" in shown
    rows = list(csv.DictReader(run(*arguments, "--csv").stdout.lstrip("\ufeff").splitlines()))
    assert [(row["name"], row["micro_f1"], row["seed"]) for row in rows] == [
        ("fast", "1.0", "0")
    ] * 2
