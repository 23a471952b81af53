import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", False), ("arm64", True)])
def test_only_an_intel_mac_is_kept_to_the_last_numba_with_a_wheel_for_it(machine, allowed):
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    versions = ["0.62.1", "0.63.0"]
    for needed in map(Requirement, PROJECT["dependencies"]):
        if needed.name == "numba" and (not needed.marker or needed.marker.evaluate(mac)):
            versions = list(needed.specifier.filter(versions))
    assert ("0.62.1" in versions, "0.63.0" in versions) == (True, allowed)
