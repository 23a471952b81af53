"""Packages as pip leaves them: found, broken, clashing, gone, and made by `new-plugin`."""

import json
import os
import subprocess
import sys

import pytest

from awacate.components import registry

pytestmark = pytest.mark.slow
LEARNER = """
import attrs
from awacate.learners import NaiveBayes

@attrs.frozen
class Mine(NaiveBayes, name="{}"):
    alpha: float = {}
"""


@pytest.fixture
def install(tmp_path):
    """Put a one-file package on a path. Returns the environment that sees it."""

    def install(package, source, group, entry):
        site, module = tmp_path / "site", package.replace("-", "_")
        info = site / f"{module}-1.0.dist-info"
        info.mkdir(parents=True)
        (site / f"{module}.py").write_text(source)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[awacate.{group}]\n{entry.format(module)}\n")
        return {"PYTHONPATH": str(site)}

    return install


def test_a_broken_plugin_costs_nothing_until_it_is_used(install, run, news_file, tmp_path):
    source = "open('imported', 'w').close(); raise OSError('no licence')"
    install("bad-reader", source, "readers", "odd = {}:Odd")
    env = install("bad-learner", source, "learners", "bad = {}:Bad")
    run("train", news_file, "-o", "model", env=env)
    run("classify", "model", news_file, env=env)
    assert not (tmp_path / "imported").exists()
    assert "bad-learner cannot be imported: OSError: no licence" in run("plugins", env=env).stdout
    assert "bad-learner" in run("config", "--set", "learner=bad", env=env, code=2).stderr


def test_broken_hooks_are_reported_and_left_out(install, run):
    env = install("bad-hooks", "1 / 0", "hooks", "bad = {}")
    done = run("plugins", "hooks", "--json", env=env)
    assert "ZeroDivisionError" in json.loads(done.stdout)[0]["broken"]
    assert "bad-hooks are broken" in done.stderr


def test_two_packages_with_one_name_are_both_reachable(install, run):
    install("first", LEARNER.format("twin", 0.25), "learners", "twin = {}:Mine")
    env = install("second", LEARNER.format("twin", 0.75), "learners", "twin = {}:Mine")
    assert (
        "'first:twin' or 'second:twin'"
        in run("config", "--set", "learner=twin", env=env, code=2).stderr
    )
    assert "alpha = 0.25" in run("config", "--set", "learner=first:twin", env=env).stdout
    assert 'use = "second:twin"' in run("config", "--set", "learner=second:twin", env=env).stdout


def test_a_package_that_takes_a_built_in_name_breaks_no_preset_or_model(install, run, model_file):
    env = install("rival", LEARNER.format("svm", 1), "learners", "svm = {}:Mine")
    assert 'use = "awacate:svm"' in run("config", "fast", env=env).stdout
    assert run("classify", model_file, "--text", "gol partido", env=env).records()[0]["labels"] == [
        "sport"
    ]
    assert "'rival:svm'" in run("config", "--set", "learner.use=svm", env=env, code=2).stderr


def test_a_model_names_what_it_misses(install, run, news_file, tmp_path):
    env = install("awacate-gone", LEARNER.format("gone", 1), "learners", "gone = {}:Mine")
    run("train", news_file, "-o", "packaged", "--set", "learner=gone", env=env)
    assert "Install awacate-gone" in run("classify", "packaged", "--text", "gol", code=2).stderr
    (tmp_path / "mine.py").write_text(LEARNER.format("loose", 1))
    run("--plugin", "mine.py", "train", news_file, "-o", "loose", "--set", "learner=loose")
    assert run("--plugin", "mine.py", "classify", "loose", "--text", "gol").records()
    assert "--plugin FILE.py" in run("classify", "loose", "--text", "gol", code=2).stderr


def test_a_fault_in_a_single_file_file_is_placed(run, tmp_path):
    (tmp_path / "mine.py").write_text("\nundefined\n")
    assert "mine.py, line 2: NameError" in run("--plugin", "mine.py", "plugins", code=2).stderr


def test_a_new_plugin_of_each_kind_installs_and_passes(run, tmp_path):
    for kind in registry.KINDS:
        run("new-plugin", kind, f"my-{kind}")
    folders = sorted(tmp_path.glob("awacate-*"))
    options = "--quiet", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", *options, *folders], check=True)
    env = {"PYTHONPATH": str(tmp_path / "site")}
    for folder in folders:
        (folder / f"{folder.name.replace('-', '_')}.py").unlink()  # Only the installed one counts.
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *folders],
        cwd=tmp_path,
        env=os.environ | env,
        capture_output=True,
        text=True,
    )
    assert f"{len(registry.KINDS)} passed" in tests.stdout, tests.stdout
    listed = {
        (c["kind"], c["name"], c["package"])
        for c in json.loads(run("plugins", "--json", env=env).stdout)
    }
    assert {(kind, f"my-{kind}", f"awacate-my-{kind}") for kind in registry.KINDS} <= listed
    assert "exists already" in run("new-plugin", "learner", "my-learner", code=2).stderr
    assert "already a learner" in run("new-plugin", "learner", "svm", code=2).stderr
    assert "cannot be a name" in run("new-plugin", "learner", "../up", code=2).stderr
