import json
import random
from contextlib import ExitStack

import attrs
import pytest

import awacate
from awacate.desk import background
from awacate.desk.app import create_app
from awacate.desk.file import DeskFile
from awacate.desk.importing import add_corpus
from awacate.desk.queue import Dealer
from awacate.desk.workspace import Workspace


@attrs.define
class Desk:
    """Served on a thread. It retrains only when a test says so, and in this process."""

    workspace: Workspace
    client: object

    def add(self, source, **options):
        return add_corpus(self.workspace.file, awacate.read_corpus(source, **options))

    def ask(self, route, status=200, **body):
        answer = self.client.post(route if "/" in route else f"page/{route}", json=body)
        assert answer.status_code == status, answer.text
        return answer.json()

    def name(self, *names):
        self.ask("add_categories", categories=[{"name": name} for name in names])

    def next(self, who="a", **body):
        return self.ask("next_document", page=who, who=who, **body)["document"]

    def open(self, number):
        return self.ask("open_document", document=number)["document"]

    def label(self, shown, *labels, who="a", status=200):
        seen = [{"document": shown["document"], "decision": shown["decision"]}]
        return self.ask("label", status, who=who, documents=seen, labels=labels)

    def found(self, text="", **filters):
        return [row["id"] for row in self.ask("browse", text=text, **filters)["rows"]]

    def decisions(self, since=0):
        return self.client.get("decisions", params={"since": since}).json()["decisions"]

    def documents(self):
        """Not by opening the file here: closing it would release SQLite's locks."""
        return self.client.get("export").text.splitlines()

    def labels(self):
        return {record["id"]: record["labels"] for record in map(json.loads, self.documents())}

    def work(self):
        background.work(self.workspace.models)
        self.workspace.follow_model()
        return self.ask("overview")


@pytest.fixture
def open_desk(tmp_path, serve):
    with ExitStack() as stack:

        def open_desk(name="a", **options):
            file = DeskFile(tmp_path / f"{name}.desk")
            stack.enter_context(file.opened())
            workspace = Workspace(file, tmp_path / f"{name}.awacate")
            workspace.dealer = Dealer(seed=0)
            return Desk(workspace, serve(workspace, create=create_app, **options))

        random.seed(0)
        yield open_desk


@pytest.fixture
def desk(open_desk):
    return open_desk()


@pytest.fixture
def pile(news):
    return [attrs.evolve(document, labels=None, fields={}) for document in news]


@pytest.fixture
def truth(news):
    return {document.id: document.labels[0] for document in news}
