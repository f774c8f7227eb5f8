import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from lexboot import api, tag_store

ROOT = Path(__file__).parents[2]

# Run as a last cell.
CHECKS = {
    "1-first-lexicon": """
assert len(learned) > 20 and why.examples
assert lexboot.explain(store, lexboot.read_lexicon(store, "reviewed"), doubtful, "substance").status == "rejected"
assert not review.log.in_force()""",
    "2-query-with-duckdb": "assert len(pairs) and len(new) and by_year.to_numpy().max() <= 1",
    "3-compare-methods": """
best = curves.groupby(["method", "class"])["F1"].agg(["first", "max"])
assert (best["max"] > best["first"]).loc["basilisk-c"].all()""",
}


@pytest.fixture(scope="module")
def store(demo_store, tmp_path_factory):
    """With Spark's part done on the tests' session, so that no kernel has to start its own."""
    store = shutil.copytree(demo_store, tmp_path_factory.mktemp("notebooks") / "store", symlinks=True)
    api.run(ROOT / "demo/corpus.jsonl", store, ROOT / "demo/seeds", "demo")
    api.extract(store, ["syntactic-mwe"])
    tag_store(store, "demo")
    return store


@pytest.mark.parametrize("file", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda file: file.stem)
def test_notebook_runs(file, store, monkeypatch):
    monkeypatch.setenv("LEXBOOT_STORE", str(store))
    notebook = nbformat.read(file, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(CHECKS[file.stem]))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": file.parent}}).execute()
