"""Small lexicons, stores and commands for the tests of this folder."""

import runpy

import pyarrow as pa
from typer.testing import CliRunner

from lexboot.store.lexicons import SCHEMA, write_lexicon
from lexboot.store.store import Store

AWKWARD = ["-CH3", "=O", "a<b & c>d", 'the "x" \\ y', "α/β 50%", "1,3-dioxolane", "</script><!--<b>"]


def lexicon_rows(seeds=1, **classes):
    """Each term is a string or a list of forms. The first `seeds` of a class are its seeds."""
    rows = []
    for name, terms in classes.items():
        for index, term in enumerate(terms):
            forms = [term] if isinstance(term, str) else term
            rank = max(index + 1 - seeds, 0)
            rows.append({"class": name, "term": forms[0], "forms": forms, "rank": rank, "is_seed": not rank})
    return pa.Table.from_pylist(rows, SCHEMA)


def store_with(folder, **lexicons):
    store = Store(folder, create=True)
    with store.writing():
        for name, rows in lexicons.items():
            write_lexicon(store, name, "key", rows, {"method": "test", "corpus_version": 1, "learned": {}})
    return store


def run(app, *arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def reference_scorer(shared):
    return runpy.run_path(str(shared / "tools" / "score.py"))
