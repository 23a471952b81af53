import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from awacate.corpus import read_corpus, stream_documents
from awacate.errors import CorpusError

CLEAN = [("Rates rise, banks say", "Arts, Books"), ("A late goal", "World News")]


def rows_of(path, **options):
    return [(document.text, *document.labels) for document in read_corpus(path, **options)]


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"Rates rise, banks say","Arts, Books"\nA late goal,World News',
        "text;label\nRates rise, banks say;Arts, Books\nA late goal;World News\n",
        "text|label\nRates rise, banks say|Arts, Books\nA late goal|World News\n",
        "LABEL\t Text \nArts, Books\tRates rise, banks say\nWorld News\tA late goal\n",
        'text, label\n"Rates rise, banks say", "Arts, Books"\nA late goal, World News\n',
        "Export, May\n\ntext;label\nRates rise, banks say;Arts, Books\nA late goal;World News\n",
        "Date:;May\ntext;label\nRates rise, banks say;Arts, Books\nA late goal;World News\n",
        "sep=;\ntext;label\nRates rise, banks say;Arts, Books\nA late goal;World News\n",
        "\ntext;label\n;\nRates rise, banks say;Arts, Books\n\n \nA late goal;World News\n;\n",
        "text;label;\nRates rise, banks say;Arts, Books\nA late goal;World News;;\n",
        ";Texto;Categoría\n0;Rates rise, banks say;Arts, Books\n1;A late goal;World News\n",
        "text;label\nRates rise, banks say;Arts, Books\ntext;label\nA late goal;World News\n",
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "A.TSV", "a.txt", "a.dat", "a"])
def test_the_same_corpus_however_it_is_laid_out(write, name, content):
    assert rows_of(write(name, content)) == CLEAN


def test_lines_passed_over_are_told(write, notices):
    read_corpus(write("a.csv", "My export\ntext,label\na,b\ntext,label\nc,d\n"))
    assert "header is on line 2" in notices[0]
    assert "'My export'" in notices[0]
    assert "line 4: passing over a second header" in notices[1]


def test_a_row_of_usual_words_is_not_taken_for_the_header(write):
    path = write("a.csv", "text,kind\nhello,a\ncomment,topic\n")
    assert rows_of(path, label_field="kind") == [("hello", "a"), ("comment", "topic")]


def test_no_header(write):
    path = write("a.csv", "content,Rates,rise\nsport,Late,goal\n")
    assert rows_of(path, label_field=1, text_field=[2, "3"]) == [
        ("Rates\nrise", "content"),
        ("Late\ngoal", "sport"),
    ]
    with pytest.raises(CorpusError, match=r"there is no field '9'\. Found: '1', '2', '3'"):
        read_corpus(path, label_field=1, text_field=9)


def test_positions_under_a_header(write):
    path = write("a.csv", "label,text,text\nsport,first,second\n")
    assert rows_of(path, label_field=1, text_field=3) == [("second", "sport")]
    with pytest.raises(CorpusError, match=r"'text' or 'text \(3\)' could hold the text"):
        read_corpus(path)


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_long_cell_is_read_whole(write, separator):
    text = "word " * 40_000 + "\n" + "x" * 300_000
    path = write("a.csv", f'text{separator}label\n"{text}"{separator}a\n')
    assert rows_of(path) == [(text, "a")]


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize(
    ("row", "problem"),
    [("alone", "1 field, but the first has 2"), ("a,b,c", "3 fields, but the first has 2")],
)
def test_a_row_of_the_wrong_width(write, separator, row, problem):
    content = f'Title\ntext,label\n"two\nlines",a\n{row}\nlast,b\n'.replace(",", separator)
    with pytest.raises(CorpusError, match=rf"a\.csv, line 5: this row has {problem}"):
        read_corpus(write("a.csv", content))


@pytest.mark.parametrize("rest", ["c,swallowed\n", 'c,"later"\n', ""])
def test_an_unclosed_quote_swallows_no_rows(write, rest):
    with pytest.raises(CorpusError, match="line 3: this row is badly quoted"):
        read_corpus(write("a.csv", f'label,text\na,fine\nb,"open\n{rest}'))


def test_quotes_in_an_unquoted_tsv_are_text(write):
    texts = ['"No," he said', '"Opens here', "between", 'a nail of 5"', '"never closed', "last"]
    path = write("a.tsv", "label\ttext\n" + "".join(f"x\t{text}\n" for text in texts))
    assert [document.text for document in read_corpus(path)] == texts


def test_an_empty_text_in_a_table_of_one_column(write):
    [documents] = stream_documents([write("a.csv", 'text\none\n""\ntext\n\n')])
    assert [document.text for document in documents] == ["one", "", "text"]


def test_a_header_alone(write):
    path = write("a.csv", "text,label\n")
    with pytest.raises(CorpusError, match=r"header \('text', 'label'\) but no documents"):
        read_corpus(path)
    assert list(stream_documents([path])) == []


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(st.text("añ ,;|\"\n'"), st.sampled_from(["NA", "a, b", '"'])), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([1, -1]),
)
def test_round_trip(write, rows, separator, quoting, order):
    table = io.StringIO()
    writer = csv.writer(table, delimiter=separator, quoting=quoting)
    writer.writerows(row[::order] for row in [("text", "label"), *rows])
    assert rows_of(write("a.csv", table.getvalue())) == rows
