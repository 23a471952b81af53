import pytest

import awacate
from awacate import CorpusError, read_corpus

ARTICLE = (
    "<noticia id='7'><seccion>sport</seccion><titulo>T</titulo>"
    "<cuerpo><p>a <b>go</b>al</p><p>b</p></cuerpo></noticia>"
)
ODD = """<export xmlns="urn:a" xmlns:m="urn:m"><about>news</about><list>
<rec desk="sport"><m:lead>one</m:lead><main>two</main></rec>
<rec desk="money" draft="y"><m:lead>three</m:lead><main>four</main></rec>
</list></export>"""


def summary(documents):
    return [(d.title, d.text, d.labels) for d in documents]


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (ARTICLE, 1),
        (ARTICLE * 2, 2),
        (f"<?xml version='1.0'?>\n<!DOCTYPE a SYSTEM 'a.dtd'>{ARTICLE}" * 2, 2),
        (f"\n<all>{ARTICLE}</all>", 1),
        (f"<all><title>Archive</title><day>{ARTICLE * 2}</day><day>{ARTICLE}</day></all>", 3),
        (f"<all><info/><items>{ARTICLE * 9000}</items></all>", 9000),
    ],
    ids=range(6),
)
def test_documents_are_found_with_or_without_a_root(write, content, count):
    assert summary(read_corpus(write("a.xml", content))) == [("T", "a goal\nb", ("sport",))] * count


@pytest.mark.parametrize(
    "content",
    [
        "<all><doc label='a'>x</doc></all>",
        "<doc><meta><topics><t>a</t></topics></meta><p>x</p></doc>",
        "<doc><category name='a'/><text><![CDATA[<p>x</p><script>y</script>]]></text></doc>",
    ],
)
def test_usual_shapes_need_no_options(write, content):
    assert summary(read_corpus(write("a.xml", content))) == [(None, "x", ("a",))]


@pytest.mark.parametrize("record", [None, "rec", "//rec", "/export/list/rec", "//rec[@desk]"])
@pytest.mark.parametrize(
    "fields", [("m:lead", "main"), ("lead", "//main"), ("/export/list/rec/m:lead", "MAIN")]
)
def test_any_schema_through_xpath(write, record, fields):
    found = read_corpus(write("a.xml", ODD), record=record, text_field=fields, label_field="@desk")
    assert summary(found) == [(None, "one\ntwo", ("sport",)), (None, "three\nfour", ("money",))]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "'lead', 'main'.*`text_field="),
        ({"text_field": "mian", "label_field": "desk"}, "'mian' matches nothing.*'main'"),
        ({"text_field": "main[", "label_field": "desk"}, "not an XPath"),
        ({"record": "item"}, "matches no element"),
    ],
)
def test_what_is_unclear_is_named(write, options, message):
    with pytest.raises(CorpusError, match=message):
        read_corpus(write("a.xml", ODD), **options)


def test_a_folder_of_articles_has_their_labels_or_the_folders(write, tmp_path):
    write("c/november/1.xml", ARTICLE)
    write("c/money/2.xml", "<doc><body>tax</body></doc>")
    assert [(d.id, d.labels) for d in read_corpus(tmp_path / "c")] == [
        ("money/2.xml", ("money",)),
        ("7", ("sport",)),
    ]


@pytest.mark.parametrize("declared", ["UTF-8", "ISO-8859-1"])
@pytest.mark.parametrize("actual", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_entities_and_encodings(write, declared, actual):
    text = "La economía española creció más según el último informe del año"
    content = f"""<?xml version="1.0" encoding="{declared}"?><!DOCTYPE d [<!ENTITY us "Us">]>
        <d label="a"><body>{text} &us; &eacute;&#241;&amp;</body></d>"""
    assert read_corpus(write("a.xml", content, actual))[0].text == f"{text} Us éñ&"


def test_an_external_entity_is_never_read(write):
    secret = write("secret.txt", "hidden")
    content = (
        f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]><d label="a"><body>&x;</body></d>'
    )
    with pytest.raises(CorpusError, match="ever fetched"):
        read_corpus(write("a.xml", content))


def test_limits_on_depth_and_entities(write):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for content in (
        "<a>" * 5000 + "</a>" * 5000,
        f'<!DOCTYPE d [<!ENTITY e0 "ha">{laughs}]><d>&e10;</d>',
    ):
        with pytest.raises(CorpusError, match=r"depth|amplification|loop"):
            read_corpus(write("a.xml", content))


def test_malformed_xml_is_placed(write):
    with pytest.raises(CorpusError, match=r"a\.xml, line 3: .*mismatch"):
        read_corpus(write("a.xml", f"<all>\n{ARTICLE}\n<noticia></wrong>\n</all>"))


@pytest.mark.parametrize(
    ("name", "title", "words", "label"),
    [
        ("nitf-aap", "RL:Ferguson returns", "top grade return", "Sport"),
        ("nitf-efe", "Honduran president", "Test body", "Politics"),
        ("newsml-g2-item", "Fed to halt QE", "", "labour market"),
        ("newsml-g2-text", "Fed to halt QE", "luptat", "central bank"),
        ("newsml-g2-nitf", "Preview: Arizona", "three-game", "Baseball"),
        ("atom", "Spotlight: Friday", "great blogs in the Typepad Showcase", "Blogging Community"),
        ("rss", "", " the ", "TC"),
    ],
)
def test_news_formats_need_no_options(shared, name, title, words, label):
    documents = read_corpus(shared / "formats" / f"{name}.xml")
    first = documents[0]
    assert (first.title.startswith(title), words in first.text, label in first.labels) == (
        True,
    ) * 3
    assert all(d.date and isinstance(d.id, str) for d in documents)
    assert not any(
        junk in d.text for d in documents for junk in ("</", "href", "&amp;", "&#", "Meredith")
    )


def test_the_modapte_split(corpora):
    raw = corpora / "raw" / "reuters21578"
    sizes = [
        len(read_corpus(*sorted(raw.glob("*.sgm")), split=split)) for split in (None, "test", "all")
    ]
    assert sizes == [9603, 3299, 21578]


@pytest.mark.parametrize(
    ("task", "train", "test"),
    [
        ("20news", "20news/train", "20news/test"),
        ("masakha10", "masakhanews/*/train.tsv", "masakhanews/*/test.tsv"),
        ("reuters90", "reuters21578", "reuters21578"),
    ],
)
def test_raw_downloads_score_as_their_prepared_forms(corpora, task, train, test):
    def score(train, test):
        model = awacate.CategorisationSystem.from_config("fast").train(read_corpus(*train))
        return awacate.evaluate(model, read_corpus(*test, split="test")).micro_f1

    raw = score(*(sorted((corpora / "raw").glob(pattern)) for pattern in (train, test)))
    prepared = score([corpora / task / "train.jsonl"], [corpora / task / "test.jsonl"])
    print(f"{task}: raw {raw:.2%}, prepared {prepared:.2%}")
    assert abs(raw - prepared) < 0.01


STORY = "<{0}><topic>a</topic><body>x</body></{0}>"


@pytest.mark.parametrize(
    "content",
    [
        f"<all>{STORY.format('article') * 2}{STORY.format('brief')}</all>",
        f"<all><categories><c>a</c><c>b</c></categories><l>{STORY.format('doc') * 3}</l></all>",
        f"<all><day><category>b</category>{STORY.format('article') * 3}</day></all>",
        "<d><category><id>7</id><name>a</name></category><text>x</text></d>" * 3,
        "<d><category id='7' name='a'/><author><title>Dr</title></author><text>x</text></d>" * 3,
        "<d xmlns:i='urn:i'><topic i:nil='true'/><topic>a</topic><text>x</text></d>" * 3,
        "<feed xmlns:m='urn:m'>"
        + "<entry><category term='a'/><m:content>y</m:content><summary>x</summary></entry>" * 3
        + "</feed>",
    ],
    ids=range(7),
)
def test_what_lies_around_a_document_is_not_taken_for_it(write, content):
    assert summary(read_corpus(write("a.xml", content))) == [(None, "x", ("a",))] * 3


def test_paragraphs_beside_a_text_element_are_kept(write):
    assert read_corpus(write("a.xml", "<d label='a'><text>x</text><p>y</p></d>"))[0].text == "x\ny"


def test_a_field_may_come_long_after_its_document(write):
    content = f"<part>{'<doc><body>some text</body></doc>' * 40_000}<name>a</name></part>"
    assert {d.labels for d in read_corpus(write("a.xml", content), label_field="../name")} == {
        ("a",)
    }
