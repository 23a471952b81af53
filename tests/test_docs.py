"""Every example in the README and the manual is run, in order, in a scratch folder."""

import csv
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import httpx
import pytest

import awacate

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *sorted(ROOT.glob("plugins/*/README.md")),
]
BLOCK = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.S | re.M)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture
def workplace(tmp_path, news):
    """The files that the examples speak of."""
    parts = {"articles": news[:200], "checked-articles": news[200:], "new-articles": news[200:]}
    for name, documents in parts.items():
        with (tmp_path / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            rows = [[d.id, d.text, f"{d.language} wire", d.labels[0]] for d in documents]
            width = 3 if name.startswith("new") else 4
            header = ["id", "text", "source", "label"]
            csv.writer(file).writerows(row[:width] for row in [header, *rows])
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


def environment_for_installing(folder):
    """A virtual environment that sees this one's packages, and keeps what is installed in it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (site,) = folder.glob("lib/*/site-packages")
    (site / "outer.pth").write_text(
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )
    (folder / "bin" / "awacate").write_text(
        f"#!{folder}/bin/python\nfrom awacate.cli import main; main()"
    )
    (folder / "bin" / "awacate").chmod(0o755)
    return folder / "bin"


def work_at_the_desk(address, news):
    """What its reader does in the browser: names the categories, labels, and waits for a model."""

    def ask(route, **body):
        answer = httpx.post(f"{address}page/{route}", json=body, timeout=60, trust_env=False)
        return answer.raise_for_status().json()

    truth, deadline = {d.id: d.labels for d in news}, time.monotonic() + 120
    ask("add_categories", categories=[{"name": label} for (label,) in set(truth.values())])
    for _ in range(60 - ask("state")["labelled"]):
        shown = ask("next_document", page="a", who="a")["document"]
        seen = {"document": shown["document"], "decision": None}
        ask("label", who="a", documents=[seen], labels=truth[shown["id"]])
    while not (ask("state")["model"] or {}).get("f1"):
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=name)
def test_the_examples_run(page, workplace, request):
    if page.parent.name.startswith("awacate-") and not os.environ.get("CI"):
        pytest.importorskip(page.parent.name.replace("-", "_"))
    blocks, tools = BLOCK.findall(page.read_text("utf-8")), Path(sys.executable).parent
    if any("pip install" in code for _, code in blocks):
        tools = environment_for_installing(workplace / "environment")

    def run(*command):
        env = os.environ | {"PATH": os.pathsep.join([str(tools), os.environ["PATH"]])}
        done = subprocess.run(command, cwd=workplace, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert " failed: " not in done.stderr

    def start_server(code):
        """On a free port, which takes the place of the example's."""
        port = re.search(r" --port (\d+)", code)
        arguments = code.removesuffix(f"{port[0]}\n" if port else "").split()[1:]
        command = [sys.executable, "-m", "awacate", *arguments, "--port", "0"]
        env = os.environ | {"BROWSER": "true"}
        server = subprocess.Popen(
            command, cwd=workplace, env=env, stderr=subprocess.PIPE, text=True
        )
        request.addfinalizer(lambda: (server.kill(), server.communicate()))
        addresses[f"http://127.0.0.1:{port[1] if port else 8000}/"] = address = next(
            found[0] for line in server.stderr if (found := re.search(r"http://\S+/", line))
        )
        if arguments[0] == "desk":
            work_at_the_desk(address, request.getfixturevalue("news"))

    program, addresses = [], {}
    if page.name == "tutorial.md":  # It starts with no labels.
        with (workplace / "articles.csv").open("r+", encoding="utf-8", newline="") as file:
            rows = [row[:2] for row in csv.reader(file)]
            file.truncate(file.seek(0))
            csv.writer(file).writerows(rows)
    for language, code in blocks:
        if file := re.match(r"# (\S+\.\w+)\n", code):
            (workplace / file[1]).write_text(code, "utf-8")
        elif language == "python":
            program.append(code)
        elif language == "toml":
            (workplace / "example.toml").write_text(code, "utf-8")
            system = awacate.CategorisationSystem.from_config(workplace / "example.toml")
            assert system.train(awacate.read_corpus(workplace / "articles.csv")).labels
        elif code.startswith(("awacate serve", "awacate desk")):
            start_server(code)
        elif not code.startswith("make "):  # Those are how these tests are run.
            code = re.sub(r"http://127.0.0.1:\d+/", lambda usual: addresses[usual[0]], code)
            run("bash", "-euo", "pipefail", "-c", code)
    if program:
        (workplace / "example.py").write_text("\n".join(program), "utf-8")
        run(sys.executable, "example.py")


def test_the_component_reference_is_up_to_date(run):
    made = run("plugins", "awacate", "--markdown").stdout
    assert (ROOT / "docs" / "components.md").read_text("utf-8") == made, "run `make docs`"


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("first_paper.py articles.csv --repeats 1", 15),
        ("second_paper.py articles.csv checked-articles.csv", 7),
    ],
)
def test_the_papers_tables_are_made(workplace, arguments, rows):
    script, *rest = arguments.split()
    command = [sys.executable, f"examples/papers/{script}", *rest]
    table = subprocess.run(
        command, cwd=workplace, check=True, capture_output=True, text=True
    ).stdout
    assert len(table.splitlines()) == 2 + rows


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
