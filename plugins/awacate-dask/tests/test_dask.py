import os
from pathlib import Path

import attrs
import pytest
from distributed import LocalCluster

import awacate
from awacate.learners import SVM
from awacate.testing import check_executor
from awacate_dask import Dask

pytestmark = [pytest.mark.xdist_group("dask"), pytest.mark.slow]


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as started:
        yield Dask(address=started.scheduler_address)


def test_it_keeps_to_the_interface(cluster):
    check_executor(cluster)


@pytest.mark.parametrize(
    "changes",
    [
        {"topology": "per-language"},
        {"decomposer": "ecoc"},
        {"decomposer": {"use": "tree", "leaves": 2, "branches": 2}},
        {"learner": "profile", "decomposer": "pairwise"},
    ],
)
def test_training_and_classifying_give_what_they_do_locally(cluster, news, changes):
    system, texts = awacate.CategorisationSystem.from_config("fast", changes), news * 50
    with awacate.using_executor(cluster):
        spread = system.train(news).classify(texts)
    assert spread == system.train(news).classify(texts)


def test_compare_gives_the_same_when_a_worker_is_killed(cluster, news, tmp_path):
    @attrs.frozen
    class Fatal(SVM):
        marker: str = ""

        def fit(self, X, y, rng):
            if X.shape[0] > 100 and not Path(self.marker).exists():
                Path(self.marker).write_text(str(os.getpid()))
                os._exit(9)
            return super().fit(X, y, rng)

    configs = {
        "plain": "npnc",
        "fatal": {"extends": "fast", "learner": Fatal(marker=str(tmp_path / "pid"))},
    }
    with awacate.using_executor(cluster):
        spread = awacate.compare(news, configs, evaluator="cross-validation")
    assert int((tmp_path / "pid").read_text()) != os.getpid()
    local = awacate.compare(news, configs, evaluator="cross-validation")
    assert [len(row.predictions()) for row in spread.rows] == [240, 240]
    assert [row.predictions() for row in spread.rows] == [row.predictions() for row in local.rows]


def test_the_command_line_with_a_single_file_learner(cluster, run, news_file):
    plugin = "--plugin", Path(__file__).parents[3] / "examples" / "learners.py"
    train = (
        "train",
        news_file,
        "--config",
        "fast",
        "--set",
        "learner=centroid",
        "--set",
        "decomposer=ecoc",
    )
    spread = "--executor", "dask", "--scheduler", cluster.address
    run(*plugin, *train, "-o", "here")
    run(*plugin, *train, "-o", "there", *spread)
    assert (
        run(*plugin, "classify", "there", news_file, *spread).stdout
        == run(*plugin, "classify", "here", news_file).stdout
    )
