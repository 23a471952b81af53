"""An archive gives what its folder would, whatever its links and the encoding of its names."""

import io
import os
import stat
import struct
import sys
import tarfile
import zipfile
import zlib

import pytest

from awacate import read_corpus


def found(path):
    return [(document.id, document.text, *document.labels) for document in read_corpus(path)]


def tar_of(path, *entries, encoding="utf-8"):
    """An entry is a name and a text, or a name, a link's target and its type."""
    with tarfile.open(path, "w", format=tarfile.GNU_FORMAT, encoding=encoding) as archive:
        for name, content, *kind in entries:
            info = tarfile.TarInfo(name)
            if kind:
                info.linkname, info.type = content, kind[0]
            else:
                info.size = len(content)
            archive.addfile(info, io.BytesIO(content.encode()))
    return path


class Unflagged(zipfile.ZipInfo):
    """Its name is written as older programs do: in bytes, with no word of their encoding."""

    def __init__(self, name, encoding, extra=b""):
        self.stored = name.encode(encoding)
        super().__init__(
            f"{zlib.crc32(self.stored):08x}".ljust(len(self.stored), "x")[: len(self.stored)]
        )
        self.extra = extra


def zip_of(path, *entries):
    with zipfile.ZipFile(path, "w") as archive:
        for info, content in entries:
            archive.writestr(info, content)
    for info, _ in entries:
        if isinstance(info, Unflagged):  # zipfile would not write it, so it has had a stand-in.
            path.write_bytes(path.read_bytes().replace(info.filename.encode(), info.stored))
    return path


def test_the_links_of_a_tar(tmp_path, notices):
    path = tar_of(
        tmp_path / "a.tar",
        ("./news/c/soft", "../b/hard", tarfile.SYMTYPE),
        ("./news/a/.hidden", "goal"),
        ("./news/a/1", "tax"),
        ("./news/b/hard", "./news/a/1", tarfile.LNKTYPE),
        ("./news/b/shown", "./news/a/.hidden", tarfile.LNKTYPE),
        ("./news/c/loop", "loop", tarfile.SYMTYPE),
        ("./news/c/outside", __file__, tarfile.SYMTYPE),
    )
    assert found(path) == [
        ("a/1", "tax", "a"),
        ("b/hard", "tax", "b"),
        ("b/shown", "goal", "b"),
        ("c/soft", "tax", "c"),
    ]
    [notice] = notices
    assert "left out 2 links to no file in the archive: 'c/loop', 'c/outside'" in notice


def test_a_file_added_to_a_tar_again_replaces_the_first(tmp_path):
    path = tar_of(tmp_path / "a.tar", ("a/1", "old"), ("b/2", "tax"), ("a/1", "new"))
    assert found(path) == [("a/1", "new", "a"), ("b/2", "tax", "b")]


def test_a_link_in_a_zip_is_not_a_text(tmp_path):
    link = zipfile.ZipInfo("b/2")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    path = zip_of(tmp_path / "a.zip", ("a/", ""), ("a/1", "goal"), (link, "../a/1"))
    assert found(path) == [("a/1", "goal", "a"), ("b/2", "goal", "b")]


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1251", ["наука", "спорт"]),
        ("cp866", ["Наука", "Спорт"]),
        ("cp1252", ["economía", "política"]),
        ("cp932", ["スポーツ", "科学"]),
        ("utf-8", ["economía", "спорт"]),
    ],
)
@pytest.mark.parametrize("kind", ["tar", "zip", "folder"])
def test_names_in_any_encoding(tmp_path, write, notices, kind, encoding, labels):
    names = [f"{label}/1.txt" for label in labels]
    if kind == "tar":
        path = tar_of(tmp_path / "a.tar", *[(name, "x") for name in names], encoding=encoding)
    elif kind == "zip":
        path = zip_of(tmp_path / "a.zip", *[(Unflagged(name, encoding), "x") for name in names])
    elif sys.platform != "linux":
        pytest.skip("Names are always Unicode here.")
    else:
        for name in names:
            path = write(os.fsdecode(name.encode(encoding)), "x").parents[1]
    assert found(path) == [(f"{label}/1.txt", "x", label) for label in labels]
    assert [labels[0] in notice for notice in notices] == ([] if encoding == "utf-8" else [True])


@pytest.mark.parametrize(
    "labels", [["economía", "política"], ["Börse", "Fußball"], ["educação", "saúde"]]
)
def test_a_zip_from_a_western_windows(tmp_path, labels):
    path = zip_of(tmp_path / "a.zip", *[(Unflagged(f"{own}/1", "cp850"), "x") for own in labels])
    assert [label for _, _, label in found(path)] == labels


def test_unicode_path_fields(tmp_path, notices):
    def entry(stored, meant, checked):
        field = struct.pack("<BL", 1, zlib.crc32(checked.encode())) + meant.encode()
        other = struct.pack("<HHB", 0x5455, 1, 0)
        return Unflagged(stored, "ascii", other + struct.pack("<HH", 0x7075, len(field)) + field)

    entries = entry("__/1", "体育/1", "__/1"), entry("renamed/2", "科学/2", "__/2")
    path = zip_of(tmp_path / "a.zip", *[(info, "x") for info in entries])
    assert found(path) == [("renamed/2", "x", "renamed"), ("体育/1", "x", "体育")]
    assert not notices
