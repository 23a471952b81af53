"""Limits on the process, in the files that Linux would show."""

import os

import pytest

from awacate.runtime import cgroups, memory, threads

NO_LIMIT = 9223372036854771712
LAYOUTS = {
    "a container": ("0::/", {"memory.max": 123_000_000, "cpu.max": "250000 100000"}),
    "a container, version 1": (
        "5:memory:/docker/f00\n4:cpu,cpuacct:/docker/f00\n0::/docker/f00",
        {
            "memory/memory.limit_in_bytes": 123_000_000,
            "cpu/cpu.cfs_quota_us": 300_000,
            "cpu/cpu.cfs_period_us": 100_000,
        },
    ),
    "systemd": (
        "0::/system.slice/a:b.service",
        {
            "system.slice/a:b.service/memory.max": 200_000_000,
            "system.slice/a:b.service/memory.high": 123_000_000,
            "system.slice/a:b.service/cpu.max": "max 100000",
            "system.slice/cpu.max": "300000 100000",
            "system.slice/other.service/memory.max": 1,
        },
    ),
    "Slurm, version 1": (
        "6:cpuset:/other\n5:memory:/slurm/job_7/step_0\n4:cpu,cpuacct:/slurm",
        {
            "memory/slurm/job_7/step_0/memory.limit_in_bytes": NO_LIMIT,
            "memory/slurm/job_7/memory.limit_in_bytes": 123_000_000,
            "cpu/cpu.cfs_quota_us": -1,
            "cpu/cpu.cfs_period_us": 100_000,
            "cpu/slurm/cpu.cfs_quota_us": 150_000,
            "cpu/slurm/cpu.cfs_period_us": 50_000,
            "cpu/other/cpu.cfs_quota_us": 1,
            "cpu/other/cpu.cfs_period_us": 1,
        },
    ),
}


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    monkeypatch.setattr(cgroups, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(cgroups, "_ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64), raising=False)
    monkeypatch.setattr(threads, "_usable_cpus", threads._usable_cpus.__wrapped__)


@pytest.mark.parametrize(("membership", "files"), LAYOUTS.values(), ids=LAYOUTS)
def test_the_tightest_limits_are_the_defaults(tmp_path, membership, files):
    for name, content in (files | {"cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert (memory.budget().ceiling, threads.jobs()) == (123e6, 3)


def test_a_system_with_no_groups_sets_no_limit():
    assert memory.budget().ceiling > memory.resident_bytes()
    assert threads.jobs() == 64
