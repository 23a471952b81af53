"""What Windows does in another way, brought about on any system."""

import select
import subprocess
import sys

import pytest


def test_a_pattern_that_the_shell_left_is_expanded_among_the_files_only(run, model_file, tmp_path):
    for name in "b", "a", "[a]":
        (tmp_path / f"{name}.csv").write_text(f"id,text\n{name},gol\n")
    found = run("classify", model_file, "*.csv", "[a].c?v").records()
    assert [record["id"] for record in found] == ["[a]", "a", "b", "[a]"]
    assert len(run("classify", model_file, "--text", "*.csv").records()) == 1
    assert "*.tsv" in run("train", "*.tsv", "-o", "model", code=2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs epoll")
def test_a_closed_pipe_may_be_called_an_invalid_argument():
    with select.epoll() as closed:  # Any write to it gives EINVAL.
        command = [sys.executable, "-m", "awacate", "config"]
        done = subprocess.run(command, stdout=closed.fileno(), stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")
