"""Hooks and label maps change documents once, and alike on every route."""

import attrs
import pytest

import awacate
from awacate import CategorisationSystem, Document

FAST = CategorisationSystem.from_config("fast")


class Decoder:
    """Without it no two texts share a word, and applied twice it leaves them none."""

    @awacate.hookimpl
    def awacate_documents_read(self, documents):
        for document in documents:
            document.text = document.text.replace("x", " ") if "x" in document.text else ""


class Renamer:
    @awacate.hookimpl
    def awacate_documents_read(self, documents):
        for document in documents:
            document.labels = document.labels and (f"new {document.labels[0]}",)


class Broken:
    @awacate.hookimpl
    def awacate_documents_read(self, documents):
        raise ValueError("no licence")


CODED = [Document(f"{label * 4}x{number}", label) for number in range(20) for label in "abc"]


def test_a_model_never_runs_without_a_hook_that_it_was_trained_with(tmp_path):
    with awacate.listening(Decoder()):
        FAST.train(CODED).save(tmp_path / "model")
    model = awacate.load(tmp_path / "model")
    for use in model.classify, model.scores, lambda own: awacate.evaluate(model, own):
        with pytest.raises(awacate.PluginError, match="plugin Decoder had changed"):
            use(CODED)
    with awacate.listening(Decoder()):
        assert model.classify(["bbbbx99"])[0].labels == ["b"]


def test_the_command_line_names_the_file_of_a_missing_hook(run, news_file, tmp_path):
    (tmp_path / "upper.py").write_text(
        "import awacate\n@awacate.hookimpl\ndef awacate_documents_read(documents):\n"
        "    for d in documents: d.text = d.text[::-1]"
    )
    run("--plugin", "upper.py", "train", news_file, "-o", "model", "--config", "fast")
    refusal = run("classify", "model", "--text", "goles", code=2).stderr
    assert "upper.py" in refusal
    assert "--plugin FILE.py" in refusal
    found = run("--plugin", "upper.py", "classify", "model", "--text", "goles").records()
    assert found[0]["labels"] == ["sport"]


def test_a_hook_gives_one_result_on_every_route(tmp_path):
    with awacate.listening(Decoder()), awacate.listening(Renamer()):
        model = FAST.train(CODED[:30])
        found = [
            awacate.evaluate(model, CODED[30:]),
            awacate.save_report(model, CODED[30:], tmp_path / "report.html"),
            awacate.check_against(model, model, CODED[30:]).old,
            awacate.validate(FAST, CODED)[0],
            awacate.compare(CODED[:30], [FAST], test=CODED[30:]).rows[0].pooled,
        ]
        assert list(awacate.inspect_corpus(CODED)["labels"]) == model.labels
    assert [(own.accuracy, sorted(own.categories)) for own in found] == [(1, model.labels)] * 5
    assert (model.labels[0], CODED[0].labels, CODED[0].text) == ("new a", ("a",), "aaaax0")


def test_a_hook_that_only_relabels_is_not_needed_to_classify():
    with awacate.listening(Renamer()):
        model = FAST.train(CODED)
    assert model.classify(CODED[:1])[0].labels == ["new a"]


def test_a_hook_that_raises_is_named_and_damages_no_model(model_file):
    with awacate.listening(Broken()):
        model = awacate.load(model_file)
        with pytest.raises(awacate.PluginError, match=r"plugin Broken failed.*no licence"):
            model.classify(["a"])


SWAP = {"a": "b", "b": "a"}


def test_a_label_map_leaves_the_callers_documents_alone():
    mine = [attrs.evolve(document, id=1) for document in CODED]
    assert awacate.read_corpus(mine, label_map=SWAP)[0].labels == ("b",)
    assert mine[0].labels == ("a",)


@pytest.mark.parametrize(
    "part", [lambda c: c, lambda c: c[:], lambda c: c[:9] + c[9:], iter, lambda c: [*c[::-1]]]
)
def test_a_label_map_goes_with_any_part_of_a_corpus_and_applies_once(part):
    mapped = awacate.read_corpus(CODED, label_map=SWAP)
    model = FAST.train(part(mapped))
    assert awacate.inspect_model(model)["label_map"] == SWAP
    for tested in part(mapped), CODED, mapped[:9] + CODED[9:]:
        assert awacate.evaluate(model, tested).accuracy == 1


def test_two_label_maps_in_turn_are_kept_as_one():
    twice = awacate.read_corpus(awacate.read_corpus(CODED, label_map=SWAP), label_map={"b": "d"})
    assert awacate.evaluate(FAST.train(twice), CODED).accuracy == 1


def test_a_hook_may_drop_documents_or_edit_a_list_in_a_field():
    class Editor:
        @awacate.hookimpl
        def awacate_documents_read(self, documents):
            documents[:] = [document for document in documents if document.labels != ("c",)]
            for document in documents:
                document.fields["tags"].append("new")

    tagged = [attrs.evolve(document, fields={"tags": []}) for document in CODED]
    with awacate.listening(Editor()):
        model = FAST.train(tagged)
        assert model.classify(tagged[2:3]) == []
    assert (model.labels, model.state.plugins, tagged[0].fields) == (
        ["a", "b"],
        ["Editor"],
        {"tags": []},
    )
