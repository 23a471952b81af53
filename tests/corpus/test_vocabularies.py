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
