import json
import multiprocessing
import pickle
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse

import awacate
from awacate import ModelError
from awacate.system.model import file
from awacate.system.model.plain_data import flatten, restore


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        manifest = json.loads(old.read("manifest.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "manifest.json" else old.read(name))
    return target


def test_a_saved_model_is_the_same_model(model, model_file, news, tmp_path):
    loaded = awacate.load(model_file)
    assert loaded.classify(news) == model.classify(news)
    assert (loaded.labels, loaded.languages) == (model.labels, model.languages)
    assert all(p.labels == [max(p.scores, key=p.scores.get)] for p in loaded.classify(news))
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == model_file.read_bytes()


def test_the_manifest_names_each_component_with_its_package(model_file):
    with zipfile.ZipFile(model_file) as archive:
        manifest = json.loads(archive.read("manifest.json"))
    assert manifest["format_version"] == 2
    listed = {(c["kind"], c["name"], c["package"]) for c in manifest["components"] if c["version"]}
    assert {("processor", "char-ngrams", "awacate"), ("learner", "svm", "awacate")} <= listed


def test_a_model_needs_no_word_list_file(news, tmp_path):
    (tmp_path / "stop.txt").write_text("lluvia")
    processor = {"use": "stems", "stop_words": tmp_path / "stop.txt"}
    awacate.CategorisationSystem(processor=processor).train(news).save(tmp_path / "model")
    (tmp_path / "stop.txt").unlink()
    assert awacate.load(tmp_path / "model").config["processor"]["stop_words"] == ["lluvia"]


def test_plain_data_of_every_kind_comes_back():
    state = {
        "numbers": [1, 2.5, float("inf"), np.float32(0.5), None, True],
        ("a", 1): {2: b"\0bytes", "array": "text"},
        "array": np.asfortranarray(np.arange(6).reshape(2, 3)),
        "sparse": [sparse.eye_array(3, format="csc"), sparse.csr_matrix(np.eye(2))],
    }
    tree, arrays = flatten(state)
    assert repr(restore(json.loads(json.dumps(tree)), arrays.__getitem__)) == repr(state)


@pytest.mark.parametrize("value", [{1}, np.array([{}]), len])
def test_what_is_not_plain_data_is_refused(value):
    with pytest.raises(awacate.PluginError, match="state/learner/odd"):
        flatten({"learner": {"odd": value}})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(format_version=999), "format version 999.*Upgrade"),
        (lambda m: m.update(format="other"), "not an Awacate model"),
        (lambda m: m.pop("labels"), "damaged"),
        (lambda m: m.update(labels=["a"]), "damaged"),
        (lambda m: m["config"].update(learner={"use": "awacate-gone:x"}), "Install awacate-gone"),
        (
            lambda m: m["config"].update(processor={"use": "stems", "stop_words": __file__}),
            "a list",
        ),
    ],
)
def test_a_wrong_manifest_has_its_own_message(model_file, tmp_path, change, message):
    with pytest.raises(awacate.AwacateError, match=message):
        awacate.load(rewritten(model_file, tmp_path / "wrong", change))


def test_missing_foreign_and_cut_files_are_told_apart(model_file, news_file, tmp_path):
    (tmp_path / "cut").write_bytes(model_file.read_bytes()[:5000])
    cases = {
        tmp_path / "no": "cannot open",
        news_file: "not an Awacate",
        tmp_path / "cut": "damaged",
    }
    for path, message in cases.items():
        with pytest.raises(ModelError, match=message):
            awacate.load(path)


def test_a_flipped_bit_is_refused_or_changes_nothing(model, model_file, news, tmp_path):
    whole, refused = model_file.read_bytes(), 0
    for at in [*np.random.default_rng(0).integers(len(whole), size=30), *range(-1, -400, -13)]:
        damaged = bytearray(whole)
        damaged[at] ^= 4
        (tmp_path / "damaged").write_bytes(damaged)
        try:
            assert awacate.load(tmp_path / "damaged").classify(news[:5]) == model.classify(news[:5])
        except ModelError:
            refused += 1
    assert refused >= 30


def test_any_flipped_bit_in_an_arrays_header_is_damage(tmp_path):
    path = tmp_path / "model"
    # Its array is too long for the checksum to be checked along with the header.
    with zipfile.ZipFile(path, "w") as archive:
        manifest = {"format": "awacate-model", "format_version": file.FORMAT}
        config = awacate.CategorisationSystem.from_config("fast").config
        archive.writestr("manifest.json", json.dumps(manifest | {"config": config}))
        tree, (array,) = flatten({"weights": np.zeros((90, 90), np.float32)})
        archive.writestr("state.json", json.dumps(tree))
        with archive.open("arrays/0.npy", "w") as out:
            np.save(out, array)
    whole = path.read_bytes()
    for bit in range(8 * 128):
        damaged = bytearray(whole)
        damaged[whole.index(b"\x93NUMPY") + bit // 8] ^= 1 << bit % 8
        path.write_bytes(damaged)
        with pytest.raises(ModelError, match=r"damaged \((an )?array|CRC"):
            awacate.load(path)


@pytest.mark.parametrize("trouble", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_the_old_model_survives_a_failed_save(model, model_file, tmp_path, monkeypatch, trouble):
    def fail(*arguments, **keywords):
        raise trouble

    (tmp_path / "model").write_bytes(old := model_file.read_bytes()[:-1])
    monkeypatch.setattr(np.lib.format, "write_array", fail)
    with pytest.raises((awacate.AwacateError, KeyboardInterrupt)):
        model.save(tmp_path / "model")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_threads_and_processes_can_share_a_model(model, news):
    expected = model.classify(news)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(model.classify, [news] * 8)) == [expected] * 8
    assert pickle.loads(pickle.dumps(model)).classify(news) == expected
    for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.apply(model.classify, [news]) == expected
