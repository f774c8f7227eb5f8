import json

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from lexboot import LexbootError, Matcher, Store, api, read_lexicon, tag_store
from lexboot.cli.tag import app
from lexboot.errors import DamagedInputError
from lexboot.lexicon.sheets import read_sheet
from lexboot.location import Location
from lexboot.store.delta_files import delta_files
from lexboot.store.lexicons import write_lexicon
from tests.lexicon.lexicon_support import lexicon_rows, run, store_with

TEXT = "\n 𝛼 Ethanol\r\nand acetic\r\nacid, =O: gout\n"
FOUND = [(4, 11, "ethanol"), (17, 29, "acetic acid"), (31, 33, "=O"), (35, 39, "gout")]


@pytest.fixture
def tag(tmp_path):
    store_with(tmp_path / "store", mine=lexicon_rows(substance=["ethanol", "acetic acid", "=O"], disease=["gout"]))
    return lambda *arguments: run(app, "--store", tmp_path / "store", *arguments)


def spans(result):
    return [(row["start"], row["end"], row["term"]) for row in map(json.loads, result.stdout.splitlines())]


def test_a_string(tag, tmp_path):
    assert spans(tag("--text", TEXT, "--json")) == FOUND
    assert spans(tag("--text", TEXT, "--json", "--top", 0)) == [FOUND[0], FOUND[3]]
    assert spans(tag("--text", "", "--json")) == []
    assert tag("--text", TEXT).stdout.splitlines()[2] == "text\t17\t29\tacetic acid\tacetic acid\tsubstance"
    assert spans(CliRunner().invoke(app, ["-", "--store", str(tmp_path / "store"), "--json"], TEXT.encode())) == FOUND


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT.encode()),
        ("a.txt", TEXT.encode("utf-16")),
        ("a.jsonl", json.dumps({"id": "a", "text": TEXT}).encode()),
    ],
)
def test_offsets_hold_for_the_users_own_text(tag, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert spans(tag(tmp_path / name, "--json")) == FOUND


@pytest.mark.parametrize("name", ["m.csv", "m.xlsx", "m.jsonl", "m.parquet"])
def test_output_files(tag, tmp_path, name):
    tag("--text", TEXT, "--out", out := tmp_path / name)
    if out.suffix in (".csv", ".xlsx"):
        terms = [row.cells["term"] for row in read_sheet(Location.parse(out), ["term"])]
    else:
        terms = list((pd.read_parquet(out) if out.suffix == ".parquet" else pd.read_json(out, lines=True))["term"])
    assert terms == [term for _, _, term in FOUND]


def test_refusals_and_damage(tag, tmp_path):
    (file := tmp_path / "a.jsonl").write_text('{"id": 1, "text": "gout"}\n{"id": 2, "te\n')
    for arguments, message in [
        (["ethanol and water"], "--text"),
        ([file, "--out", file], "also an input"),
        ([file, "--out", tmp_path / "m.doc"], ".parquet"),
        (["--out", tmp_path / "m.csv"], "go with --text or files"),
    ]:
        with pytest.raises(LexbootError, match=message):
            tag(*arguments)
    with pytest.raises(DamagedInputError, match="line 2"):
        tag(file, "--out", tmp_path / "m.parquet")
    assert pq.read_table(tmp_path / "m.parquet")["term"].to_pylist() == ["gout"]


def test_a_scheduled_job_keeps_to_its_lexicon_and_tags_only_what_is_new(demo_copy, write_corpus, tmp_path):
    def query(sql):
        return duckdb.sql(sql.replace("@", f"{demo_copy}/tables/mentions-c/")).fetchall()

    def agrees_with_look_up(version):
        texts = delta_files(Store(demo_copy), "documents").to_table()
        found = Matcher(read_lexicon(Store(demo_copy), "c", version).rows).find(texts["text"])
        found = found.set_column(0, "doc_id", texts["doc_id"].take(found["text_index"]))
        return sorted(query("FROM '@mentions/*.parquet'")) == sorted(tuple(r.values()) for r in found.to_pylist())

    codes = ["A61K31/44", "A61K9/20", "C08L67/04"]
    week = [
        {"id": "N1", "date": "2030-01-02", "codes": codes, "text": "Ethanol, ethanol."},
        {"id": "N2", "text": "Aspirin."},
    ]
    api.ingest(write_corpus(tmp_path / "week.jsonl", week), demo_copy)
    first = tag_store(demo_copy, "c").stages[-1].facts
    assert first["documents_tagged"] == first["documents"] > 2
    assert query("SELECT code, mentions, documents FROM '@counts_by_code/*.parquet' WHERE year = 2030 ORDER BY 1") == [
        ("A61K", 2, 1),
        ("C08L", 2, 1),
    ]
    for table in ("counts_by_term", "counts_by_year"):
        assert query(f"SELECT sum(mentions) FROM '@{table}/*.parquet'") == [(first["mentions"],)]

    store = Store(demo_copy)
    with store.writing():
        write_lexicon(store, "c", "new", lexicon_rows(disease=["unheard of"]), read_lexicon(store, "c").provenance)
    week = [week[0], {"id": "N2", "text": "Now it is acetone."}, {"id": "N3", "text": "Asthma."}]
    api.ingest(write_corpus(tmp_path / "week.jsonl", week), demo_copy)
    assert tag_store(demo_copy, "c", version=1).stages[-1].facts["documents_tagged"] == 2
    assert agrees_with_look_up(1)
    assert [(stage.name, stage.up_to_date) for stage in tag_store(demo_copy, "c", 1).stages] == [("tag", True)]

    result = run(app, "--store", demo_copy, "--name", "c")
    assert "every document is tagged anew with version 2" in result.stderr
    assert query("SELECT count(*) FROM '@mentions/*.parquet'") == [(0,)]
    assert query("SELECT DISTINCT lexicon_version FROM '@documents/*.parquet'") == [(2,)]
