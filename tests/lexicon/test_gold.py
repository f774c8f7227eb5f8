import gzip

import pytest

from lexboot.errors import LexbootError
from lexboot.lexicon.gold import read_gold, relabel
from lexboot.location import Location

JSONL = '{"id": 1, "text": "Folic acid. É gout", "spans": [[0, 10, "Chemical"], [14, 18, "disease"]], "x": 1}\n'
PUBTATOR = (
    "1|t|Folic acid.\n1|a|É gout\n1\t0\t10\tFolic acid\tChemical\tD1\n1\t14\t18\tgout\tDisease\n1\tCID\tD1\tD2\n\n"
)
BIO = "Folic\tB-Chemical\nacid\tI-Chemical\n.\tO\nÉ\tO\ngout\tB-Disease\n"
BIOES = "-DOCSTART- -X- O\n\nFolic JJ B-Chemical\nacid NN E-Chemical\n. . O\n\nÉ NN O\ngout NN S-Disease"
ANN = "T1\tChemical 0 5;6 10\tFolic acid\nT2\tDisease 14 18\tgout\nR1\tTreats Arg1:T1 Arg2:T2\n"
EXPECTED = [[("Folic acid", "chemical"), ("gout", "disease")]]


def gold_of(file, data):
    file.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_gold(Location.parse(file))


def quoted(gold):
    return [[(d.text[start:end], label) for start, end, label in d.spans] for d in gold.documents]


@pytest.mark.parametrize(
    "content", [JSONL, PUBTATOR, BIO, BIOES, BIO.replace("B-", "I-"), PUBTATOR.replace("\n", "  \n")]
)
def test_formats_agree_however_saved(tmp_path, content):
    assert quoted(gold_of(tmp_path / "a.txt", content)) == EXPECTED
    assert quoted(gold_of(tmp_path / "a.gz", gzip.compress(content.encode()))) == EXPECTED
    assert quoted(gold_of(tmp_path / "a.txt", f"\n{content}".replace("\n", "\r\n").encode("utf-16"))) == EXPECTED


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat(tmp_path, caplog, line_end):
    (tmp_path / "a.txt").write_bytes(f"Folic acid.{line_end}É gout".encode())
    assert quoted(gold_of(tmp_path / "a.ann", ANN)) == quoted(read_gold(Location.parse(tmp_path))) == EXPECTED
    assert "1 discontinuous" in caplog.text


def test_bio_sentences_and_adjacent_mentions(tmp_path):
    gold = gold_of(tmp_path / "a.bio", "a B\nb B\nc I\n\nd I\n# O\n")
    assert quoted(gold) == [[("a", "entity"), ("b c", "entity")], [("d", "entity")]]


def test_shifted_offsets_are_noticed(tmp_path, caplog):
    gold_of(tmp_path / "a", JSONL.replace("14, 18", "13, 17"))
    assert "1 spans start or end in white space" in caplog.text


def test_relabel(tmp_path):
    gold = gold_of(tmp_path / "a", JSONL)
    assert relabel([gold], {"CHEMICAL": "Substance"})[0].labels == {"substance", "disease"}
    with pytest.raises(LexbootError, match="no label 'drug'"):
        relabel([gold], {"drug": "substance"})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a", "", "no annotated span"),
        ("a", JSONL.replace("18", "19"), "document 1: 14 to 19"),
        ("a", JSONL + '{"id": 2, "text": ""}', "line 2: spans"),
        ("a", JSONL + '{"id": ' + "[" * 9999, "line 2"),
        ("a", PUBTATOR.replace("14\t18", "13\t17"), "1 of 2 spans differ"),
        ("a", PUBTATOR.replace("\t", " "), "line 3: not PubTator"),
        ("a", f"[\n{JSONL}]", "line 1.*Each line is"),
        ("a", "Just some prose.", "line 1.*BIO tag"),
        ("a.gz", gzip.compress(JSONL.encode())[:30], "gzip"),
        ("a.ann", ANN, "a.txt does not exist"),
    ],
    ids=range(10),
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises(LexbootError, match=message):
        gold_of(tmp_path / name, content)
