"""Reading from SQLite and a real PostgreSQL, and writing results back."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import traceback
import zipfile
from contextlib import closing
from functools import partial
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest
import sqlalchemy

from awacate import CorpusError, read_corpus
from awacate.corpus.io.urls import URL

pytestmark = pytest.mark.xdist_group("postgresql")
PASSWORD = "tiny@owl:7/x"


@pytest.fixture(scope="module")
def server():
    """The folder of the socket of a PostgreSQL that lasts for these tests."""
    places = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    if not places[0]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    tools, user = Path(places[0]).parent, "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:  # It refuses to run as root.
            shutil.chown(folder, user)
        run = partial(subprocess.run, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)
        options = "-D data -U desk -A scram-sha-256 --pwfile password -E UTF8 --no-sync"
        run([tools / "initdb", *options.split()])
        start = "-D", "data", "-l", "log", "-o", f"-k {folder} -c listen_addresses= -F", "start"
        run([tools / "pg_ctl", *start])
        yield folder
        run([tools / "pg_ctl", "-D", "data", "-m", "immediate", "stop"])


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, news, tmp_path):
    """Its location, and a function that runs SQL in it. It has the demo's articles."""
    if request.param == "sqlite":
        location, mark = str(tmp_path / "a news?.db"), "?"
        connection = sqlite3.connect(location, isolation_level=None)
    else:
        folder, mark = request.getfixturevalue("server"), "%s"
        location = f"postgres://desk:{PASSWORD}@/postgres?host={folder}"
        about = {"host": folder, "user": "desk", "password": PASSWORD, "dbname": "postgres"}
        connection = psycopg.connect(**about, autocommit=True)
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    with closing(connection):
        connection.execute("CREATE TABLE staff (id int, name text)")
        connection.execute('CREATE TABLE "News" (nr int PRIMARY KEY, body text, section text)')
        rows = [(number, d.text, d.labels[0]) for number, d in enumerate(news, 10)]
        connection.cursor().executemany(f'INSERT INTO "News" VALUES ({mark}, {mark}, {mark})', rows)
        yield location, connection.execute


def test_a_table_or_a_query(database, news):
    location, _ = database
    expected = [(number, d.text, d.labels) for number, d in enumerate(news, 10)]
    query = """SELECT nr AS id, body, section FROM "News" WHERE body NOT LIKE '%:x;%'; -- all;"""
    for options in {}, {"table": "news"}, {"query": query}:
        assert [(d.id, d.text, d.labels) for d in read_corpus(location, **options)] == expected
    with pytest.raises(CorpusError, match=r"no table 'nwes'.*News, staff"):
        read_corpus(location, table="nwes")
    with pytest.raises(CorpusError, match=r"the database says: .*absent"):
        read_corpus(location, query="SELECT absent FROM staff")


@pytest.mark.parametrize(
    "query",
    [
        'DELETE FROM "News"',
        'SELECT 1; COMMIT; DELETE FROM "News"',
        'WITH x AS (SELECT 1) DELETE FROM "News" RETURNING body, section',
        'SELECT * INTO other FROM "News"',
    ],
)
def test_reading_changes_nothing(database, query):
    location, execute = database
    with pytest.raises(CorpusError, match=r"one SELECT|the database says"):
        read_corpus(location, query=query)
    assert execute('SELECT count(*) FROM "News"').fetchone() == (240,)


def test_results_go_back_by_id_and_again(database, run, model, model_file, news):
    location, execute = database

    def results():
        rows = execute("SELECT id, label, labels, reason FROM filed ORDER BY id").fetchall()
        return [(*r[:2], json.loads(r[2]) if isinstance(r[2], str) else r[2], r[3]) for r in rows]

    def classify(query, *more, code=0):
        return run("classify", model_file, location, "--query", query, "--into", *more, code=code)

    run("classify", model_file, location, "--into", "filed")
    found = model.classify([document.text for document in news])
    expected = [(n, one.labels[0], one.labels, None) for n, one in enumerate(found, 10)]
    assert results() == expected
    classify(
        'SELECT nr AS id, body FROM "News" WHERE nr = 10', "filed", "--exclude", expected[0][1]
    )
    expected[0] = 10, None, [], f"excluded: {expected[0][1]}"
    assert results() == expected
    for query, table, problem in [
        ('SELECT 11 AS id, body FROM "News"', "filed", "Nothing in it has changed"),
        ('SELECT body FROM "News"', "filed", "which field holds the id"),
        ('SELECT nr AS id, body FROM "News"', "staff", "would be lost"),
    ]:
        assert problem in classify(query, table, code=2).stderr
    assert results() == expected


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_postgresqls_own_types_and_the_password(database, run, model_file, tmp_path):
    location, execute = database
    execute("CREATE TABLE typed (id uuid, data jsonb, tags text[], date timestamptz)")
    execute(f"""INSERT INTO typed VALUES ('{uuid4()}', '{{"text": "gol"}}', '{{a,b}}', now())""")
    [found] = read_corpus(location, table="public.typed")
    assert (found.text, found.labels, bool(found.date)) == ("gol", ("a", "b"), True)
    said = [run("classify", model_file, location, "--table", "typed", "--into", "filed")]
    assert execute("SELECT count(*) FROM typed JOIN filed USING (id)").fetchone() == (1,)

    said += [
        run("train", location, "-o", "model", "--config", "fast"),
        run("evaluate", "model", location, "--report", "report.html", "--json"),
        run("inspect", location, "--json"),
        run("classify", location, "--text", "as the model", code=2),
        run("serve", "model", location, code=2),
        run("classify", "model", location, "--into", location, code=2),
        run("inspect", location.replace("://", ":/"), code=2),
    ]
    written = [done.stdout + done.stderr for done in said] + [
        (tmp_path / "report.html").read_text()
    ]
    with zipfile.ZipFile(tmp_path / "model") as archive:
        written += [archive.read(name).decode() for name in ("manifest.json", "state.json")]
    in_query = location.replace(f":{PASSWORD}", "") + f"&password={PASSWORD}"
    assert len(read_corpus(in_query)) == 240
    for wrong in (
        location.replace("desk", "other"),
        in_query + "x",
        location + "&port=x",
        "x" + location,
    ):
        with pytest.raises(CorpusError) as refusal:
            read_corpus(wrong)
        written += traceback.format_exception(refusal.value)
    assert not [text for text in written if "tiny" in text or "owl:" in text]


@pytest.mark.parametrize("password", ["Sec?token=ret9", "a@b/c", "p#q:r"])
def test_any_password_is_hidden_and_kept(password):
    url = URL(f"postgresql://desk:{password}@host:5432/news?application_name=a@b")
    assert repr(url) == "postgresql://desk:***@host:5432/news"
    assert sqlalchemy.make_url(url.whole).password == password
