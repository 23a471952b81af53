import pytest

from awacate.corpus import Document, read_corpus, stream_documents
from awacate.errors import CorpusError

SPANISH = "El niño marcó un gol en la final"


def test_every_text_is_read_right_and_clutter_is_left_out(write, tmp_path, notices):
    write("sport/b.txt", SPANISH, "latin-1")
    write("sport/a.txt", SPANISH, "utf-8-sig")
    write("sport/2024/c", SPANISH, "utf-16")
    write("economi\u0301a/d.txt", "two\r\nlines")
    write("sport/photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    for clutter in (".DS_Store", "sport/Thumbs.db", "sport/a.txt~", ".git/HEAD", "__MACOSX/a"):
        write(clutter, "clutter")
    assert read_corpus(tmp_path) == [
        Document("two\nlines", ("economía",), "economi\u0301a/d.txt"),
        Document(SPANISH, ("sport",), "sport/2024/c"),
        Document(SPANISH, ("sport",), "sport/a.txt"),
        Document(SPANISH, ("sport",), "sport/b.txt"),
    ]
    assert "left out 1 file with no text to read: 'sport/photo.png'" in notices[0]
    assert "sport/b.txt as Windows-1252" in notices[1]


def test_a_flat_folder_can_be_classified_but_not_learnt_from(write, tmp_path):
    write("b.txt", "two\nlines")
    write("a.txt", "")
    assert list(stream_documents([tmp_path])) == [
        [Document("", None, "a.txt"), Document("two\nlines", None, "b.txt")]
    ]
    with pytest.raises(CorpusError, match="one folder per label"):
        read_corpus(tmp_path)


def test_tables_are_not_taken_for_documents(write, tmp_path, notices):
    write("index.csv", "text,label\na,b\n")
    with pytest.raises(CorpusError, match="To read their rows, name the files"):
        read_corpus(tmp_path)
    write("sport/a.txt", "goal")
    assert [document.id for document in read_corpus(tmp_path)] == ["sport/a.txt"]
    assert "left out 1 file: 'index.csv'" in notices[0]


def test_splits_taken_for_labels_are_told(write, tmp_path, notices):
    write("train/sport/a", "x")
    write("test/sport/a", "x")
    read_corpus(tmp_path)
    assert "the labels are 'test', 'train'" in notices[0]


def test_links(write, tmp_path):
    write("sport/a", "goal")
    (tmp_path / "sport/up").symlink_to(tmp_path)
    assert [document.id for document in read_corpus(tmp_path)] == ["sport/a"]
    (tmp_path / "sport/broken").symlink_to(tmp_path / "nowhere")
    with pytest.raises(CorpusError, match=r"cannot read .*broken"):
        read_corpus(tmp_path)


def test_an_empty_folder(tmp_path):
    with pytest.raises(CorpusError, match="has no documents"):
        read_corpus(tmp_path)
