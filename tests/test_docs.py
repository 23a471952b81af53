"""Every example in the README and the manual is run, in order, in a scratch folder."""

import csv
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import awacate

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.S | re.M)


@pytest.fixture
def workplace(tmp_path, news):
    """The files that the examples speak of."""
    parts = {"articles": news[:200], "checked-articles": news[200:], "new-articles": news[200:]}
    for name, documents in parts.items():
        with (tmp_path / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            rows = [
                [d.id, d.text, d.labels[0]][: 2 if name.startswith("new") else 3] for d in documents
            ]
            csv.writer(file).writerows([["id", "text", "label"][: len(rows[0])], *rows])
    return tmp_path


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, workplace, news):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(*command):
        done = subprocess.run(
            command, cwd=workplace, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()

    program = []
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            program.append(code)
        elif language == "toml":
            assert awacate.CategorisationSystem.from_config(tomllib.loads(code)).train(news).labels
        elif not code.startswith("make "):  # Those are how these tests are run.
            run("bash", "-euo", "pipefail", "-c", code)
    if program:
        (workplace / "example.py").write_text("\n".join(program), "utf-8")
        run(sys.executable, "example.py")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
