"""Awacate leaves the program that imports it as it was."""

import subprocess
import sys

PROGRAM = """
import csv, gc, importlib, locale, logging, os, pkgutil, sys, threading, warnings
import scipy.sparse  # It adds warning filters of its own.

def state():
    return (
        csv.field_size_limit(), csv.list_dialects(), gc.isenabled(), sys.getrecursionlimit(),
        locale.setlocale(locale.LC_ALL), dict(os.environ), list(warnings.filters),
        list(logging.root.handlers), threading.active_count(), list(sys.path),
    )

csv.field_size_limit(1000)
before = state()
import awacate.corpus as corpus
for module in pkgutil.walk_packages(corpus.__path__, "awacate.corpus."):
    importlib.import_module(module.name)
assert state() == before, "importing"
for path in sys.argv[1:]:
    lengths = []
    for documents in corpus.stream_documents([path]):
        assert state() == before, "reading"
        lengths += [len(document.text) for document in documents]
    assert lengths == [200_000] * 12
assert state() == before, "after reading"
"""


def test_importing_and_reading_long_cells_change_nothing(write):
    table = "text,label\n" + f'"{"word " * 40_000}",a\n' * 12
    paths = [write("a.csv", table), write("a.tsv", table.replace(",", "\t"))]
    subprocess.run([sys.executable, "-c", PROGRAM, *paths], check=True)
