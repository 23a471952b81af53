"""However a file's bytes and lines are written, it is the same corpus."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awacate.corpus import read_corpus, stream_documents
from awacate.corpus.io.blocks import whole_lines
from awacate.encoding import decode
from awacate.errors import CorpusError

ROWS = [
    ("El niño marcó un gol y ganó la final de España", "fútbol"),
    ("La economía creció más que el año pasado según el último índice", "economía"),
]


def as_csv(rows):
    return "text,label\n" + "".join(f"{text},{label}\n" for text, label in rows)


def as_jsonl(rows):
    records = ({"text": text, "label": label} for text, label in rows)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


FORMATS = pytest.mark.parametrize(("name", "form"), [("a.csv", as_csv), ("a.jsonl", as_jsonl)])


def rows_of(path, **options):
    return [(document.text, *document.labels) for document in read_corpus(path, **options)]


@FORMATS
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(write, name, form, line_end, encoding):
    assert rows_of(write(name, form(ROWS).replace("\n", line_end), encoding)) == ROWS


@FORMATS
def test_first_accent_after_a_megabyte(write, notices, name, form):
    rows = [("the team won the match again", "sport")] * 40_000 + [("el niño", "sport")]
    assert rows_of(write(name, form(rows), "cp1252")) == rows
    assert len(notices) == 1
    assert "read as Windows-1252" in notices[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Команда выиграла матч и вышла в финал чемпионата страны", "cp1251"),
        ("チームは昨日の試合に勝って、決勝に進むことになりました", "shift_jis"),
        ("Drużyna wygrała wczorajszy mecz i awansowała do finału mistrzostw świata", "cp1250"),
        ("Η ομάδα κέρδισε τον αγώνα και προκρίθηκε στον τελικό του πρωταθλήματος", "cp1253"),
        ("Takım dünkü maçı kazandı ve şampiyonluk için finale çıkmayı başardı", "cp1254"),
        ("球队在昨天的比赛中获胜，并且进入了全国锦标赛的决赛", "gbk"),
        ("チームは昨日の試合に勝って、決勝に進むことになりました", "iso2022_jp"),
        ("Añorgan jokatuko dute bihar ezkerreko zelaian gazteen txapelketa", "cp1252"),
        ("Zinemaldiko zuzendariak Iruñean eman zuen hitzaldia", "cp1252"),
        ("La société a augmenté ses bénéfices déjà très élevés cette année", "mac_roman"),
    ],
)
def test_other_legacy_encodings(write, text, encoding):
    assert rows_of(write("a.csv", as_csv([(text, "x")]), encoding)) == [(text, "x")]
    assert decode(text.encode(encoding)) == text


@FORMATS
@pytest.mark.parametrize("before", [0, 3, 9000])
def test_a_stray_byte_in_utf8_is_refused_with_its_line(write, name, form, before):
    rows = [ROWS[0]] * before + [("caf@", "x")] + ROWS
    path = write(name, form(rows).encode().replace(b"@", b"\xe9"))
    line = before + 1 + (form is as_csv)
    with pytest.raises(CorpusError, match=f"line {line}: this line is not UTF-8"):
        read_corpus(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '[\n{"text": "niño ganó", "label": "a"},\n{"text": "caf@", "label": "a"}]'),
        ("a.xml", '<?xml version="1.0" encoding="latin1"?>\n<d>niño ganó\ncaf@</d>'),
    ],
)
def test_a_stray_byte_has_its_line_in_any_format(write, name, content):
    with pytest.raises(CorpusError, match="line 3: this line is not UTF-8"):
        read_corpus(write(name, content.encode().replace(b"@", b"\xe9")))


@pytest.mark.parametrize("name", ["a.json", "folder/sport/a.txt"])
def test_a_script_that_starts_late_in_one_long_line(write, tmp_path, notices, name):
    text = "the team won " * 50_000 + "Команда выиграла матч и вышла в финал чемпионата страны"
    write(name, f'[{{"text": "{text}", "label": "a"}}]', "cp1251")
    assert text in read_corpus(tmp_path / name.partition("/")[0])[0].text
    assert "Windows-1251" in notices[0]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.html", '<html><meta charset="{}"><p>{}</p></html>'),
        ("a.xml", '<?xml version="1.0" encoding="{}"?><d><text>{}</text></d>'),
    ],
)
@pytest.mark.parametrize(
    ("declared", "text", "actual"),
    [
        ("iso-8859-1", "5 €", "cp1252"),
        ("iso-8859-15", "5 €", "iso-8859-15"),
        ("iso-8859-16", "și țara", "iso-8859-16"),
        ("gb2312", "朱镕基", "gbk"),
        ("shift_jis", "①番目", "cp932"),
        ("ISO-2022-JP", "日本語", "iso2022_jp"),
    ],
)
def test_a_declared_charset_means_what_it_does_to_a_browser(
    write, notices, name, form, declared, text, actual
):
    [document] = read_corpus(write(name, form.format(declared, text), actual), labelled=False)
    assert (document.text, notices) == (text, [])


@pytest.mark.parametrize("text", ["one\0two", "The team won the match\0 again", "el niño\0 ganó"])
def test_a_nul_does_not_make_another_encoding(write, tmp_path, notices, text):
    write("sport/a.txt", text)
    assert (rows_of(tmp_path), notices) == ([(text, "sport")], [])


def test_a_named_encoding_is_obeyed(write, notices):
    path = write("a.csv", "text,label\nok,a\n5¤,b\n", "latin-1")
    assert rows_of(path, encoding="iso-8859-15") == [("ok", "a"), ("5€", "b")]
    assert notices == []
    with pytest.raises(CorpusError, match="line 3: this is not utf-8 text"):
        read_corpus(path, encoding="utf-8")
    with pytest.raises(CorpusError, match="there is no encoding 'klingon'"):
        read_corpus(path, encoding="klingon")


def test_a_binary_file_is_refused(write):
    path = write("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\0" + bytes(range(256)) * 4)
    with pytest.raises(CorpusError, match="is not a text file"):
        read_corpus(path)


def test_only_line_ends_end_lines(write):
    [documents] = stream_documents([write("a.txt", "one\ntwo\rthree\u2028four\x0cfive\n")])
    assert [document.text for document in documents] == ["one", "two\rthree\u2028four\x0cfive"]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.text("ab", min_size=1), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(1, 9),
)
def test_where_chunks_are_cut_makes_no_difference(lines, line_end, size):
    data = "".join(line + line_end for line in lines).encode()
    blocks = list(whole_lines((data[at : at + size] for at in range(0, len(data), size)), "a"))
    assert b"".join(blocks).decode() == "".join(f"{line}\n" for line in lines)
    assert all(block.endswith(b"\n") for block in blocks)


def test_ascii_imports_nothing_heavy(write):
    program = (
        "import sys; from awacate.corpus import read_corpus; read_corpus(sys.argv[1]);"
        "print([name for name in sys.argv[2:] if name in sys.modules])"
    )
    path = write("a.csv", "text,label,date\nboy,a,2 March 2024 10:00 EST\n")
    heavy = ["chardet", "dateparser", "iso639", "numpy", "msgspec"]
    command = [sys.executable, "-c", program, path, *heavy]
    assert subprocess.check_output(command, text=True) == "[]\n"
