import gzip

import openpyxl
import pytest

from awacate import CorpusError, Document, read_corpus
from awacate.corpus.taxonomy.matching import taxonomy_for
from awacate.corpus.taxonomy.reading import read_scheme

TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://x.org/> .
:all a skos:ConceptScheme ; skos:prefLabel "Everything"@en .
:s skos:prefLabel "Sport"@en, "Kirola"@eu ; skos:narrower :g ; skos:notation "1" .
:m skos:prefLabel "Money"@en-GB ; skos:notation "2" .
:g skos:prefLabel "Golf"@en ; skos:altLabel "Links"@en ; skos:broader :m ; skos:notation "1.1" .
:old skos:prefLabel "Jousting"@en ; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
RDF_XML = """<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:skos="http://www.w3.org/2004/02/skos/core#"><skos:Concept rdf:about="http://x.org/g">
<skos:prefLabel xml:lang="es">Año</skos:prefLabel><skos:broader rdf:resource="http://x.org/s"/>
</skos:Concept></rdf:RDF>"""


def taxonomy(path, *labels, separator=None):
    return taxonomy_for(labels, read_scheme(path, separator))


def summary(found):
    return {a: (found.names_of([a]).get(a), sorted(found.lineage(a))) for a in found.labels}


@pytest.mark.parametrize(
    "content",
    [
        "label,name,parent\ns,Sport,\ng,Fútbol,s\n",
        "Our sections\n\nID;Label;Broader\ns;Sport;\n;;\ng;Fútbol;S\n",
        "parent\tname\tcode\tnote\nSport\tFútbol\tg\tx\n\tSport\ts\t\n",
        "s,Sport\r\ng,Fútbol,s\r\n",
        "uri,notation,label_es,parent\ns,1,Sport,\ng,2,Fútbol,1",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_as_people_save_it(write, content, encoding):
    found = taxonomy(write("v.csv", content, encoding), "g")
    assert summary(found) == {"g": ("Fútbol", ["g", "s"]), "s": ("Sport", ["s"])}


def test_a_workbook_with_languages_and_several_parents(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Label", "Name (es)", "name_eu", "Parents"],
        [1, "Uno", "Bat"],
        [2],
        [3, "", "", "1; 2"],
    ):
        book.active.append(row)
    book.save(tmp_path / "v.xlsx")
    found = taxonomy(tmp_path / "v.xlsx", "3")
    assert found.lineage("3") == {"1": 1, "2": 1, "3": 2}
    assert found.names_of(["1"], ["fr", "eu"]) == {"1": "Bat"}


def test_annifs_subjects(write):
    found = taxonomy(write("v.tsv", "<http://x/a>\tArt\t7\n<http://x/b>\tLaw\t3\n"), "http://x/b")
    assert summary(found) == {
        "http://x/b": ("Law", ["http://x/b"]),
        "http://x/a": ("Art", ["http://x/a"]),
    }


@pytest.mark.parametrize(
    "labels",
    [
        ["http://x.org/g", "http://x.org/m", "http://x.org/s"],
        ["1.1", "2", "1"],
        ["g", "m", "s"],
        ["golf", "Money", "Sport"],
    ],
)
def test_skos_in_the_corpus_own_way_of_writing_labels(write, labels):
    found = taxonomy(write("v.ttl.gz", gzip.compress(TURTLE.encode())), labels[0])
    assert found.labels == labels
    assert found.lineage(labels[0]) == dict(zip(labels, [2, 1, 1], strict=True))
    assert found.names_of(labels, ["eu"]) == dict(
        zip(labels, ["Golf", "Money", "Kirola"], strict=True)
    )
    assert found.synonyms == ["Links"]


def test_rdf_xml_and_broken_files(write):
    assert summary(taxonomy(write("v.rdf", RDF_XML), "http://x.org/g")) == {
        "http://x.org/g": ("Año", ["http://x.org/g", "http://x.org/s"]),
        "http://x.org/s": (None, ["http://x.org/s"]),
    }
    for name, content, problem in [
        ("v.ttl", TURTLE + ":a :b", "cannot be read as TriG.* line 7"),
        ("v.csv", "", "has 0 labels"),
        ("v.csv", "a,b,c,d\ne,f,g,h\n", "Head them label, name and parent"),
        ("v.csv", "label,name\na,Art\n", "none of the labels"),
    ]:
        with pytest.raises(CorpusError, match=problem):
            taxonomy(write(name, content), "g")


def test_what_does_not_fit_is_reported(write, notices):
    rows = "label,parent,retired\na,b,\nb,c,\nc,a;top,\ntop,,no\nold,,2020-01-01\nolder,,yes\n"
    found = taxonomy(write("v.csv", rows), "a", "old", "typo")
    absent, retired, circle = notices
    assert ("'typo'" in absent, "'old'" in retired, "'a', 'b', 'c'" in circle) == (True,) * 3
    assert found.labels == ["a", "old", "typo", "b", "c", "top"]
    assert (found.lineage("a"), found.lineage("c")) == ({"a": 1}, {"c": 2, "top": 1})


def test_paths(notices):
    found = taxonomy(None, "Sport > Golf > Open", "sport > tennis", "Law", separator=">")
    assert found.lineage("sport > tennis") == {"sport": 1, "sport > tennis": 2}
    assert found.levels.tolist() == [3, 2, 1, 2, 1]
    assert found.lineage("Law > Tax") == {"Law": 1, "Law > Tax": 2}
    with pytest.raises(CorpusError, match="100 levels"):
        taxonomy(None, "a/" * 50_000, separator="/")


def test_paths_are_not_taken_for_labels_joined():
    labels = ["a/b", "b/c", "c/a", "a", "b", "c", "a/b;b/c"]
    documents = [Document("x", label) for label in labels]
    found = read_corpus(documents, hierarchy_separator="/")
    assert [d.labels for d in found] == [(label,) for label in labels[:-1]] + [("a/b", "b/c")]


def test_labels_that_come_with_a_name_stay_ids(write):
    corpus = write("a.jsonl", '{"text": "x", "label": {"uri": "http://x.org/g", "name": "Golf"}}')
    (document,) = read_corpus(corpus, vocabulary=write("v.ttl", TURTLE))
    assert document.labels == ("http://x.org/g",)


def test_iptcs_spreadsheet_agrees_with_openpyxl(shared):
    path = shared / "formats" / "iptc-mediatopics.xlsx"
    header, *rows = list(openpyxl.load_workbook(path, read_only=True).active.values)[1:]
    rows = [dict(zip(header, row, strict=True)) for row in rows if row[1]]
    live = {row["NewsCode-QCode (flat)"]: row for row in rows if not row["RetiredDate"]}
    found = taxonomy(path, "medtop:20001065")
    lineage = found.lineage("medtop:20001065")
    assert (lineage["medtop:15000000"], len(lineage)) == (1, 3)
    assert found.names_of(lineage, ["sv"])["medtop:20001065"] == "Fotboll"
    assert set(live) <= set(found.labels)
    assert len(found.labels) - len(live) == len(found.retired) < 20
    for code, row in live.items():
        assert row[f"Level{found.lineage(code)[code]}/NewsCode"] == code
        assert found.names_of([code], ["en"])[code] == " ".join(row["Name (en-GB)"].split())


def test_a_real_thesaurus_agrees_with_rdflib(shared):
    import rdflib
    from rdflib.namespace import OWL, SKOS

    path = shared / "formats" / "stw-skos.ttl.gz"
    graph = rdflib.Graph().parse(data=gzip.decompress(path.read_bytes()), format="turtle")
    live = set(graph.subjects(rdflib.RDF.type, SKOS.Concept)) - set(graph.subjects(OWL.deprecated))
    found = taxonomy(path, *sorted(map(str, live)))
    assert len(found.labels) - len(live) == len(found.retired) < 5  # Those that are parents.
    for concept in sorted(live)[::20]:
        above = set(map(str, graph.transitive_objects(concept, SKOS.broader)))
        names = {
            name.language: " ".join(name.split()) for name in graph.objects(concept, SKOS.prefLabel)
        }
        assert set(found.lineage(str(concept))) == above
        assert found.names_of([str(concept)], ["de"]) == {str(concept): names["de"]}


@pytest.mark.parametrize(
    "content",
    [
        "category_id,category_name,parent_id\ns,Sport,NULL\ng,Golf,s\n",
        "Category ID,Category Name,Parent Category ID\ns,Sport,0\ng,Golf,s\n",
        "topic_id,topic,parent_name\ns,Sport,-\ng,Golf,Sport\n",
        "id,label,name,broader term\n1,s,Sport,\n2,g,Golf,1\n",
        "etiqueta,nombre,padre\ns,Sport,\ng,Golf,s\n",
        "slug,description,parentId,retired\ns,Sport,,-\ng,Golf,s,\n",
        "code,English,name_pt_BR,parent\ns,Sport,,\ng,Golf,,s\ng,Golf,,s\n",
    ],
)
def test_other_headings_and_blanks(write, notices, content):
    found = taxonomy(write("v.csv", content), "g")
    assert summary(found) == {"g": ("Golf", ["g", "s"]), "s": ("Sport", ["s"])}
    assert notices == []


def test_a_code_that_is_another_labels_id(write):
    rows = "id,code,name,parent\n1,10,Sport,\n2,11,Golf,10\n10,20,Politics,\n11,21,Votes,20\n"
    found = summary(taxonomy(write("v.csv", rows), "11", "21"))
    assert (found["11"], found["21"]) == (("Golf", ["10", "11"]), ("Votes", ["20", "21"]))


def test_rows_without_a_header_are_all_read(write):
    rows = "<http://x/a>\tArt\t\n<http://x/key>\tKey\t<http://x/a>\nsection\tTopic\t\n"
    assert taxonomy(write("v.tsv", rows), "key").levels.tolist() == [2, 1, 1]


def test_an_unread_column_is_named_and_a_doubtful_row_refused(write, notices):
    taxonomy(write("v.csv", "label,name,above\ng,Golf,s\n"), "g")
    assert "passing over 'above'" in notices[0]
    for rows, problem in ("g,Golf\nG,Gulf", "twice"), ("g,Golf, mini", "more cells"):
        with pytest.raises(CorpusError, match=problem):
            taxonomy(write("v.csv", f"label,name\n{rows}\n"), "g")


def test_spellings_of_one_label_become_one(write):
    path = write("v.csv", "label,name\na/g,Golf\na/t,Tennis\na/p,Polo\n")
    documents = [Document("x", a) for a in ("golf", "a/g", "a / t", "a/t", "Polo", "b / c", "b/c")]
    found = read_corpus(documents, vocabulary=path, hierarchy_separator="/")
    assert [d.labels[0] for d in found] == ["a/g", "a/g", "a / t", "a / t", "a/p", "b / c", "b / c"]


def test_what_nests_or_expands_without_end_is_refused(write, monkeypatch):
    monkeypatch.setattr("awacate.corpus.taxonomy.skos._BYTES", 300_000_000)
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    bomb = RDF_XML.replace(
        "<rdf:RDF", f'<!DOCTYPE r [<!ENTITY e0 "laughing">{entities}]><rdf:RDF', 1
    )
    with pytest.raises(CorpusError, match="expands too far"):
        taxonomy(write("v.rdf", bomb.replace("Año", "&e9;")), "g")
    declared = RDF_XML.replace('"1.0"', '"1.0" encoding="UTF-16"')
    assert taxonomy(write("w.rdf", declared, "utf-16"), "g").names == {"es": ["Año", ""]}
    rows = "".join(
        f"{n},{n // 100 * 100 - 1 - n % 100};{n // 100 * 100 - 1 - n * 7 % 97}\n"
        for n in range(100, 5000)
    )
    with pytest.raises(CorpusError, match="100 ancestors"):
        taxonomy(write("v.csv", f"label,parent\n{rows}"), "100")


def test_an_editor_may_correct_the_names_in_a_returned_sheet(write):
    vocabulary = write("v.csv", "label,name\ng,Golf\nt,Tennis\np,Polo\n")
    rows = "a,g,Golf,g\nb,g,tennis,g\nc,t; p,Polo,t; p\nd,t,Tennis,t\ne,p,Polo,p\n"
    sheet = write("a.csv", f"text,labels,label_names,model_labels\n{rows}")
    found = [(d.labels, d.labelled_by) for d in read_corpus(sheet, vocabulary=vocabulary)]
    assert found[:3] == [(("g",), "model"), (("t",), "review"), (("p",), "review")]
