import datetime
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot.corpus.read import Columns
from lexboot.corpus.records import Document
from tests.corpus.samples import json_lines, outline, read, texts, zipped

ROW = {
    "ID": 7,
    "Text": "One.\r\n\r\nTwo.",
    "title": "Pump",
    "date": datetime.date(2020, 3, 14),
    "application": "10/991,571",
    "kind": "B2",
    "applicant": "Pump Works",
    "language": "en-US",
    "codes": ["A61K 31/445", "C07D"],
    "abstract": "Short.",
    "claims": "1. A pump.",
    "other": {"is": "no error"},
}


def as_parquet(rows):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), buffer)
    return buffer.getvalue()


def as_csv(rows):
    return "".join(";".join(f'"{cell}"' for cell in line) + "\n" for line in [rows[0], *map(dict.values, rows)])


WRITERS = [
    as_parquet,
    as_csv,
    lambda rows: "\n".join(json.dumps(row, default=str) for row in rows),
    lambda rows: "\n".join(json.dumps(row, default=str, indent=2) for row in rows).encode("utf-16"),
    lambda rows: json.dumps(rows, default=str),
]


@pytest.mark.parametrize("write", WRITERS)
def test_every_field(write):
    (document,) = read(write([ROW]))
    assert document == Document(
        "7",
        "One.\n\nTwo.",
        "Pump",
        "Short.",
        "1. A pump.",
        "US10991571",
        "B2",
        datetime.date(2020, 3, 14),
        "Pump Works",
        "en",
        ["A61K31/445", "C07D"],
        document.position,
    )


@pytest.mark.parametrize("write", WRITERS)
def test_named_columns(write):
    data = write([{"number": "a", "body": "A pump."}])
    assert texts(read(data, columns=Columns("Number", "body"))) == [("a", "A pump.")]
    (broken,) = read(data)
    assert "number, body" in broken.cause
    assert "--id-column and --text-column" in broken.cause


def test_patentsview():
    grants = '"patent_id"\t"description_text"\t"description_length"\n"3937375"\t"A ""pump"".\nMore."\t9\n'
    applications = "pgpub_id\tdescription_text\n20050004437\tA valve.\n"
    found = read(zipped({"g_detail_desc_text_1976.tsv": grants, "pg.tsv": applications}))
    assert texts(found) == [("US3937375A", 'A "pump".\nMore.'), ("US20050004437", "A valve.")]


def test_bad_lines_do_not_stop_the_rest():
    lines = [
        '{"id": "a", "text": "One."}',
        '{"id": "b", "text": "cut',
        "[1]",
        '{"id": "c"}',
        '{"id": null, "text": "No id."}',
        '{"id": "d", "text": 5}',
        '{"id": "e", "text": ' + "[" * 100_000,
        '{"id": "f", "text": null}',
        '{"id": "g", "text": "Eine Pumpe.", "language": "de"}',
        '{"id": 8.0, "text": ["One.", "Two."]}',
    ]
    found = read("\n".join(lines))
    assert outline(found) == ["a", *["Broken"] * 6, "Skipped", "Skipped", "8"]
    assert [record.position for record in found] == [f"line {n}" for n in range(1, 11)]
    assert [record.reason for record in found[7:9]] == ["no description", "description not in English"]


@pytest.mark.parametrize("first", ['{"id": "a", "te', '{"id": "a",', "{", "garbage", "[1, 2]"])
def test_a_bad_first_line(first):
    found = read(first + '\n{"id": "b", "text": "Two."}\n{"id": "c", "text": "Three."}\n', "a.jsonl")
    assert outline(found) == ["Broken", "b", "c"]


@given(st.text(st.sampled_from("a é\0\r\n\ud800\udc00")))
def test_strings_suit_arrow(text):
    (document,) = read(json_lines({"id": f"a{text}", "text": f"b{text}", "title": text}))
    for value in pa.array([document.doc_id, document.description, document.title or ""]).to_pylist():
        assert not {"\0", "\r"} & set(value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text(encoding):
    data = gzip.compress("A café, a pump,\r\nand a “valve”.\r\n".encode(encoding))
    assert texts(read(data, "EP1.v2.txt.gz")) == [("EP1.v2", "A café, a pump,\nand a “valve”.")]


@pytest.mark.parametrize("text", ["[0001] A pump.", "<SOH> FIELD <EOH>A pump.", "{a} is a set.", "PAR1 is a receptor."])
def test_prose_that_starts_like_another_format(text):
    assert texts(read(text, "a.txt")) == [("a", text)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("ipg240102.zip", "<!DOCTYPE html>\n<html><body>404<br></body></html>", "HTML"),
        ("ipg240102.zip", "Too many requests, try later", "not the format"),
        ("a.txt", '<?xml version="1.0"?><Error><Code>Denied</Code></Error>', "<Error>"),
        ("a.txt", "number\twords\n1\tA pump.\n", "--text-column"),
    ],
)
def test_other_content_never_becomes_prose(name, text, cause):
    (broken,) = read(text, name)
    assert cause in broken.cause


def test_an_ambiguous_date_is_named():
    broken, undated = read("id,date,text\n1,01/02/2024,One.\n2,unknown,Two.\n")
    assert "2024-01-02 or 2024-02-01" in broken.cause
    assert (undated.description, undated.date) == ("Two.", None)
