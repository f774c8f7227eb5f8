import json

import openpyxl
import pyarrow as pa
import pytest
import rdflib
import spacy
from rdflib.namespace import SKOS

from lexboot.cli.export import app
from lexboot.errors import LexbootError
from lexboot.lexicon.sheets import read_sheet
from lexboot.location import Location
from tests.lexicon.lexicon_support import AWKWARD, lexicon_rows, run, store_with

TERMS = ["acetic acid", "NO", *AWKWARD, "gout"]
ROWS = lexicon_rows(substance=[["acetic acid", "acetic acids"], "NO", *AWKWARD], disease=["gout"]).drop_columns(
    "pattern_id"
)
ROWS = ROWS.append_column("pattern_id", pa.array([2**62 + 1] * len(ROWS)))


@pytest.fixture
def exported(tmp_path):
    store_with(tmp_path / "s", c=ROWS)

    def export(name, *options):
        run(app, "--store", tmp_path / "s", "--name", "c", "--out", tmp_path / name, *options)
        return tmp_path / name

    return export


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_sheets_read_back(exported, name):
    rows = read_sheet(Location.parse(exported(name)), ["term"])
    assert [row.cells["term"] for row in rows] == TERMS
    assert rows[0].cells["forms"] == "acetic acid | acetic acids"


def test_xlsx_holds_text_and_numbers(exported):
    sheet = openpyxl.load_workbook(exported("a.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in sheet["B"]] == [(t, "s") for t in ["term", *TERMS]]
    assert (sheet["D3"].value, sheet["G2"].value, sheet["K2"].value) == (1, True, str(2**62 + 1))


def test_jsonl_has_every_row(exported):
    assert list(map(json.loads, exported("a", "--format", "jsonl").read_bytes().splitlines())) == ROWS.to_pylist()
    assert len(exported("a.jsonl", "--top", 1).read_bytes().splitlines()) == 3


def test_spacy_loads_the_patterns(exported):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(exported("a.jsonl", "--format", "spacy"))
    found = nlp(f"Acetic acids , no NO , {' , '.join(AWKWARD)} in GOUT").ents
    assert [entity.ent_id_ for entity in found] == TERMS
    assert [entity.label_ for entity in found] == ROWS["class"].to_pylist()


@pytest.mark.parametrize("options", [[], ["--base", "https://example.org/terms"]])
def test_rdflib_loads_the_skos(exported, options):
    graph = rdflib.Graph().parse(exported("a.ttl", *options))
    labels = {concept: str(label) for concept, label in graph.subject_objects(SKOS.prefLabel)}
    pairs = {(labels[term], labels[parent]) for term, parent in graph.subject_objects(SKOS.broader)}
    assert pairs == set(zip(TERMS, ROWS["class"].to_pylist(), strict=True))
    assert list(map(str, graph.objects(None, SKOS.altLabel))) == ["acetic acids"]


def test_refusals(exported):
    with pytest.raises(LexbootError, match="implies no format"):
        exported("a.dat")
    with pytest.raises(LexbootError, match="IRI"):
        exported("a.ttl", "--base", "my terms")
