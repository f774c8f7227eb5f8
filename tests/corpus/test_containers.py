import bz2
import gzip
import io
import lzma
import random
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot.corpus import limits
from lexboot.corpus.records import Skipped
from tests.corpus.samples import (
    grant,
    green_book,
    json_lines,
    listing,
    outline,
    patdoc,
    read,
    read_until_break,
    records,
    tarred,
    texts,
    zipped,
)

NOISE = random.Random(0)
ROWS = [{"id": f"d{n}", "text": f"Text {NOISE.randbytes(4000).hex()} ends."} for n in range(40)]
EXPECTED = [(row["id"], row["text"]) for row in ROWS]
LINES = json_lines(*ROWS)


def parquet(rows):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), buffer)
    return buffer.getvalue()


PACKED = {
    "a.gz": gzip.compress(LINES),
    "a.bz2": bz2.compress(LINES, 1),
    "a.xz": lzma.compress(LINES),
    "a.zst": pa.compress(LINES, "zstd", asbytes=True),
    "a.zip": zipped({"a": LINES}),
    "a.tar": tarred({f"{row['id']}.txt": row["text"].encode() for row in ROWS}).rstrip(b"\0") + bytes(1024),
    "a.parquet": parquet(ROWS),
    "b.tar.gz": gzip.compress(tarred({"week/a.zip": zipped({"in/a.gz": gzip.compress(LINES)})})),
    "b.parquet.gz": gzip.compress(parquet(ROWS)),
}


@pytest.mark.parametrize("name", PACKED)
def test_containers_are_known_by_content(name):
    assert texts(read(PACKED[name], "misnamed.txt")) == EXPECTED


@pytest.mark.parametrize("name", PACKED)
@given(share=st.floats(0, 1))
def test_a_cut_file_is_incomplete_and_gives_only_whole_documents(name, share):
    spare = 1024 if name == "a.tar" else 1  # a tar ends in padding
    found, incomplete = read_until_break(PACKED[name][: int(share * (len(PACKED[name]) - spare))], name)
    assert incomplete
    assert texts(found) == EXPECTED[: len(texts(found))]


@pytest.mark.parametrize("name", ["a.gz", "a.bz2", "a.xz", "a.zst", "a.tar"])
def test_documents_before_the_break_are_kept(name):
    found, _ = read_until_break(PACKED[name][: len(PACKED[name]) * 3 // 4], name)
    assert len(texts(found)) >= 15  # of 30; a compressed block is lost whole


def test_tar_cut_between_members():
    assert read_until_break(tarred({"a.txt": b"A pump.", "b.txt": b"A valve."})[:1024])[1]


def test_wrong_checksum():
    data = bytearray(gzip.compress(tarred({"a.txt": b"A pump."})))
    data[-6] ^= 1
    assert read_until_break(bytes(data))[1]


def test_a_damaged_member_does_not_stop_the_others():
    found, incomplete = read_until_break(tarred({"a.zip": PACKED["a.zip"][:999], "in/b.txt": b"A valve."}))
    assert (outline(found), incomplete) == (["in/b"], True)


def test_position_names_every_archive():
    (document,) = read(tarred({"week/a.zip": zipped({"a.jsonl": b"\n" + json_lines(ROWS[0])})}))
    assert document.position == "week/a.zip: a.jsonl: line 2"


def test_a_week_as_both_sgml_and_xml_is_read_once():
    found = read(zipped({"pg020101.sgm": patdoc(sgml=True), "pg020101.XML": patdoc()}))
    assert outline(found) == ["Skipped", "US6400001B1"]


def test_what_is_no_document_is_skipped():
    members = {
        "a.TIF": b"II*\0abc",
        "scan": b"%PDF-1.4 text",
        "grant": b'<?xml version="1.0"?><!-- notes --><!ELEMENT p (#PCDATA)>',
        "sums.txt": b"d41d8cd98f00b204e9800998ecf8427e  a.zip\n",
        "README.txt": b"About this dump.",
        "__MACOSX/._a.txt": b"x",
        "blob": NOISE.randbytes(500),
        "empty.txt": b"",
        "a.docx": zipped({"[Content_Types].xml": b"<Types/>"}),
    }
    found = read(zipped(members | {"excerpt.txt": b"A pump."}))
    assert [r.position for r in found if isinstance(r, Skipped)] == list(members)
    assert texts(found) == [("excerpt", "A pump.")]


def test_nesting_limit():
    data = b"A pump."
    for _ in range(limits.CONTAINER_DEPTH):
        data = gzip.compress(data)
    assert outline(read(data)) == ["dump"]
    assert "nested deeper" in read(gzip.compress(data))[0].cause


def test_expansion_limit(monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", limits.MIB)
    (broken,) = read(bz2.compress(b"word " * 1_000_000))
    assert "unpacks to more than" in broken.cause


@pytest.mark.parametrize(
    "document",
    [
        lambda n, text: grant(f"<p>{text}</p>", n),
        lambda n, text: json_lines({"id": n, "text": text}).decode(),
        lambda n, text: "id,text\n" * (n == 1) + f"{n},{text}\n",
        lambda n, text: green_book(f"PAR  {text}"),
        lambda n, text: f"EP\t{n}\tA1\t2001-01-03\ten\tDESCR\t<p>{text}</p>\n",
    ],
)
@pytest.mark.parametrize("size", [110_000, 2_000_000])
def test_size_limit_costs_one_document(monkeypatch, document, size):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100_000)
    found = read(document(1, "One.") + document(2, "é" * (size // 2)) + document(3, "Three."))
    assert [getattr(r, "description", None) for r in found] == ["One.", None, "Three."]
    assert "limit" in found[1].cause


def test_memory_is_constant():
    week = grant(f"<p>{'A pump. ' * 5000}</p>") * 500 + listing(2_000_000) + grant()
    stream = records(week)
    tracemalloc.start()
    count = sum(1 for _ in stream)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 502
    assert peak < len(week) / 10


SMALL = [
    zipped({"a.txt": b"A pump.", "b.xml": grant()}),
    tarred({"a.jsonl": json_lines({"id": 1, "text": "A pump."})})[:2048],
    parquet([{"id": 1, "text": "A pump."}]),
    (grant() + listing() + patdoc(sgml=True)).encode(),
    green_book().encode(),
    b'id,text,date\n1,"a\nb",2020-01-01\n',
]


@pytest.mark.parametrize("data", SMALL, ids=range(len(SMALL)))
def test_corrupt_bytes_never_crash_a_reader(data):
    noise = random.Random(1)
    for _ in range(300):
        damaged = bytearray(data)
        for _ in range(2):
            damaged[noise.randrange(len(data))] = noise.randrange(256)
        found, incomplete = read_until_break(bytes(damaged))
        assert incomplete or all(record.position for record in found)
