import ast
from pathlib import Path
from typing import Literal

import attrs
import pytest

import awacate
from awacate import ConfigError, PluginError
from awacate.components import registry
from awacate.components.catalogue import catalogue
from awacate.components.options import build, describe
from awacate.learners import SVM
from awacate.runtime.threads import in_parallel


@attrs.frozen
class Tuned(SVM, name="tuned-for-tests"):
    k: int = awacate.option(3, "Neighbours.", minimum=1)
    mode: Literal["near", "far"] = "near"
    sizes: tuple[int, int] = awacate.option((1, 2), "Sizes.", ascending=True)
    inner: awacate.Learner | None = None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": "five"}, "learner.k must be a whole number, not 'five'"),
        ({"k": True}, "learner.k must be a whole number"),
        ({"k": 0}, "learner.k must be at least 1, not 0"),
        ({"c": float("nan")}, "learner.c must be a number"),
        ({"mode": "neer"}, "Did you mean 'near'"),
        ({"mdoe": "far"}, "learner.mdoe is not an option.*Did you mean 'mode'"),
        ({"sizes": 3}, "must be a list"),
        ({"sizes": [3]}, "a list of 2 values"),
        ({"sizes": [3, 2]}, "smaller number first"),
        ({"inner": {"use": "svm", "c": -1}}, "learner.inner.c must be above 0"),
        ({"use": "svn"}, "no learner 'svn'. Did you mean 'svm'"),
        ({"use": "os:system"}, "package os, which is not installed"),
    ],
)
def test_a_wrong_option_is_refused_with_its_key(options, message):
    with pytest.raises(awacate.AwacateError, match=message):
        build("learner", {"use": "tuned-for-tests", **options})


def test_objects_are_checked_as_tables_are():
    with pytest.raises(ConfigError, match=r"SVM\.c must be above 0"):
        SVM(c=0)


def test_a_description_builds_an_equal_component():
    learner = Tuned(k=5, sizes=[2, 4], inner={"use": "naive-bayes", "alpha": 2})
    for qualified in True, False:
        assert build("learner", describe(learner, qualified=qualified)) == learner


def test_a_name_is_never_inherited():
    @attrs.frozen
    class Child(SVM):
        pass

    with pytest.raises(PluginError, match="Child has no name"):
        describe(Child())


def test_an_option_that_attrs_has_not_seen_is_refused():
    class Undecorated(SVM):
        extra: int = 1

    with pytest.raises(PluginError, match=r"'extra'.*@attrs\.frozen"):
        Undecorated()


def test_every_built_in_loads_and_explains_its_options():
    built_in = [item for item in catalogue() if item["package"] == "awacate"]
    assert {item["kind"] for item in built_in} == set(registry.KINDS)
    for item in built_in:
        assert item["broken"] is None
        assert item["help"]
        assert all(option["help"] for option in item["options"])


def test_every_export_exists():
    assert all(getattr(awacate, name) for name in awacate.__all__)
    assert "Learner" in awacate.__all__
    assert not hasattr(awacate, "missing")


def test_threads_keep_the_order_and_read_only_a_little_ahead():
    numbers = iter(range(1000))
    with awacate.using_jobs(3):
        results = in_parallel(lambda n: n * n, numbers)
        assert [next(results) for _ in range(5)] == [0, 1, 4, 9, 16]
    assert next(numbers) < 12


def test_no_kernel_calls_one_of_another_file():
    """numba would go on running the old callee from its cache."""
    kernels = {
        path: [
            node
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.FunctionDef)
            and "kernel" in map(ast.unparse, node.decorator_list)
        ]
        for path in Path(awacate.__file__).parent.rglob("*.py")
    }
    everywhere = {node.name for nodes in kernels.values() for node in nodes}
    assert everywhere
    for nodes in kernels.values():
        calls = [n for node in nodes for n in ast.walk(node) if isinstance(n, ast.Call)]
        assert {ast.unparse(call.func) for call in calls} & everywhere <= {n.name for n in nodes}
