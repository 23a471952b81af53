import json
import subprocess
import sys
import time
import tomllib
from types import SimpleNamespace

import attrs
import pytest

import awacate
from awacate.classifiers import Pipeline, Rules, counting
from awacate.tuning.space import space_of
from awacate.tuning.tune import seconds_in

POOR = {"extends": "fast", "selector": {"use": "chi2", "reduction": 0.995}}


def keys(config, *changes):
    return set(space_of(awacate.CategorisationSystem.from_config(config, *changes).settings))


def test_only_options_that_have_an_effect_are_searched():
    assert keys("np1c", "labels=single") == {"selector.reduction", "learner.model", "learner.alpha"}
    assert keys("default", "labels=multi") - keys("default", "labels=single") == {"decision.above"}
    assert {"learner.members.0.c", "weighting.weights.focus"} < keys("default")


def test_a_poor_config_gains_and_its_trials_count_the_corpus_once(news, monkeypatch):
    counted, count = [], counting.count_batch
    monkeypatch.setattr(
        counting,
        "count_batch",
        lambda b, *rest, **more: counted.append(len(b)) or count(b, *rest, **more),
    )
    found = awacate.tune(news, POOR, trials=14)
    assert (len(found.trials), found.before.documents) == (14, 60)
    assert found.is_better
    assert 0 < found.interval[0] < found.gain < found.interval[1]
    assert (
        found.system.config["selector"]["reduction"] == found.changes["selector.reduction"] < 0.99
    )
    assert min(len(result.scores) for _, result in found.trials) < found.folds
    assert sum(counted) == 2 * len(news) + 180  # The two final tests, and the search's share.
    assert len(found.to_pandas()) == 14


def test_a_gain_that_is_noise_keeps_the_starting_config(news):
    found = awacate.tune(news, "fast", trials=8)
    assert not found.is_better
    assert found.system is found.start
    assert found.changes
    assert found.verdict.endswith("so the starting config is kept.")
    assert not found.to_pandas()[list(found.space)].isna().any(axis=None)


def test_a_plugin_is_tuned_and_the_search_never_sees_the_test_documents(news):
    seen = []

    @attrs.frozen
    class Prefixes(awacate.Classifier, name="test-prefixes"):
        letters: int = awacate.option(1, "Of a word.", search=(1, 8))
        fails: bool = awacate.option(False, "Whether it does.", search=[False, True])

        def terms(self, document):
            return {word[: self.letters] for word in document.text.lower().split()}

        def fit(self, documents, y, names, rng):
            if self.fails:
                raise awacate.ConfigError("it fails.")
            terms = [[] for _ in names]
            for row, column in zip(*y.nonzero(), strict=True):
                terms[column] += self.terms(documents[row])
            return {"terms": terms}

        def score(self, documents, state):
            seen.append({document.id for document in documents})
            return [[len(self.terms(d) & set(own)) for own in state["terms"]] for d in documents]

    found = awacate.tune(news, {"extends": "fast", "classifier": "test-prefixes"}, trials=12)
    assert found.system.config["classifier"]["letters"] > 2
    assert "it fails." in {result.failure for _, result in found.trials}
    tested = {outcome.id for outcome in found.before.outcomes}
    assert [ids == tested for ids in seen if ids & tested] == [True, True]


def test_ctrl_c_ends_the_search_and_the_best_is_still_tested(news):
    def interrupt(system):
        if system.config["selector"]["reduction"] < 0.9:
            raise KeyboardInterrupt

    assert awacate.tune(news, POOR, on_best=interrupt).is_better


@pytest.mark.parametrize(
    ("given", "seconds"), [("90s", 90), ("1h30m", 5400), ("2,5 Min", 150), (3, 3)]
)
def test_a_budget_is_read(given, seconds):
    assert seconds_in(given) == seconds


@pytest.mark.parametrize("given", ["10", "soon", "0s", "-5m", "5 months", float("inf")])
def test_a_budget_must_be_a_time(given):
    with pytest.raises(awacate.ConfigError, match="such as 90s"):
        seconds_in(given)


def test_a_budget_that_is_too_small_is_an_error_and_leaves_the_output(run, news_file, tmp_path):
    (path := tmp_path / "old.toml").write_text("seed = 3")
    done = run("tune", news_file, "--config", "fast", "--budget", "0.01s", "-o", path, code=2)
    assert "larger budget" in done.stderr
    assert path.read_text() == "seed = 3"


def test_the_search_ends_before_its_budget(news, monkeypatch):
    clock, fit = [0], Pipeline.fit

    def fit_in_a_second(*arguments):
        clock[0] += 1
        return fit(*arguments)

    monkeypatch.setattr(Pipeline, "fit", fit_in_a_second)
    for module in "tune", "search", "trials":
        monkeypatch.setattr(f"awacate.tuning.{module}.time", SimpleNamespace(time=lambda: clock[0]))
    assert len(awacate.tune(news, "fast", budget=30).trials) >= 5
    assert 25 <= clock[0] <= 30


def test_what_cannot_be_tuned_is_refused_at_once(news):
    @attrs.frozen
    class Slow(Rules, name="test-slow-rules"):
        is_slow_to_fit = True

    with pytest.raises(awacate.ConfigError, match="every trial would train it again"):
        awacate.tune(news, {"classifier": Slow(rules={"sport": ["gol"]})})
    with pytest.raises(awacate.CorpusError, match="needs 30"):
        awacate.tune(news[:6])


@pytest.mark.slow
def test_the_best_so_far_is_in_the_file_even_after_kill_9(news_file, tmp_path):
    arguments = "tune", news_file, "-o", (path := tmp_path / "best.toml"), "--config", "np1c"
    with subprocess.Popen([sys.executable, "-m", "awacate", *arguments]) as process:
        while not (
            path.exists() and tomllib.loads(path.read_text())["selector"]["reduction"] != 0.88
        ):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert "not been tested" in path.read_text()
    assert awacate.CategorisationSystem.from_config(path).config["learner"]["use"] == "naive-bayes"


@pytest.mark.slow
def test_trials_spread_over_dask(run, news_file):
    pytest.importorskip("awacate_dask")
    options = "--config", "np1c", "--trials", 8, "--json", "-o", "best.toml"
    local, spread = (
        json.loads(run("tune", news_file, *options, *more).stdout)
        for more in ([], ["--executor", "dask"])
    )
    assert len(spread["trials"]) == 8
    assert (
        spread["trials"][:4] == local["trials"][:4]
    )  # Later ones depend on what is known by then.
