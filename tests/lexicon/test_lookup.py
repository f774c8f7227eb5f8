import pickle
import re
import sys

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexboot.lexicon import lookup
from lexboot.lexicon.lookup import Matcher
from lexboot.lexicon.words import split
from tests.lexicon.lexicon_support import lexicon_rows, reference_scorer


def mentions(text, **classes):
    found = Matcher(lexicon_rows(**classes)).find([text]).to_pylist()
    return [(text[row["start"] : row["end"]], row["term"], row["class"]) for row in found]


def test_the_leftmost_longest_wins_within_a_class_and_classes_overlap():
    found = mentions(
        "Acetic acid esters and acid reflux",
        s=["acetic acid", "acid ester", "acid", "ester"],
        d=["acid reflux"],
    )
    assert found == [
        ("Acetic acid", "acetic acid", "s"),
        ("esters", "ester", "s"),
        ("acid", "acid", "s"),
        ("acid reflux", "acid reflux", "d"),
    ]


def test_a_capital_matches_only_as_written():
    found = mentions("no NO No NSAID nsaids NSAIDs AIDS aids", s=["aid", "NO", ["NSAID", "NSAIDs"], "AIDS"])
    assert [row[:2] for row in found] == [
        ("NO", "NO"),
        ("NSAID", "NSAID"),
        ("NSAIDs", "NSAID"),
        ("AIDS", "AIDS"),
        ("aids", "aid"),
    ]


def test_whole_tokens_at_code_point_offsets():
    found = mentions("𝛂 methanol, 1,3 - dioxolane; allergies", s=["ethanol", "1,3-dioxolane", "allergy"])
    assert [row[0] for row in found] == ["1,3 - dioxolane", "allergies"]


@pytest.mark.parametrize("batch", [1, 10**6])
def test_texts_stay_apart_through_batches_and_pickling(monkeypatch, batch):
    monkeypatch.setattr(lookup, "BATCH_CHARACTERS", batch)
    matcher = pickle.loads(pickle.dumps(Matcher(lexicon_rows(s=["acetic acid"]))))
    found = matcher.find(pa.array(["acetic", "acid", None, "", "é acetic acid"]))
    assert found.to_pylist() == [{"text_index": 4, "start": 2, "end": 13, "term": "acetic acid", "class": "s"}]


def test_rows_may_be_slices_and_chunks():
    rows = lexicon_rows(s=["a", ["b", "c"], "d"])
    for part in (rows[1:], pa.concat_tables([rows[2:], rows[1:2]])):
        assert Matcher(part).find(["a c d"])["term"].to_pylist() == ["b", "d"]


def test_nothing_to_find():
    assert Matcher(lexicon_rows()).find(["acid"]).schema == lookup.MENTIONS
    assert Matcher(lexicon_rows(s=["acid", " "])).find([]).num_rows == 0


def test_a_long_chain_of_overlaps():
    assert Matcher(lexicon_rows(s=["a a"])).find(["a " * 1001])["start"].to_pylist() == list(range(0, 2000, 4))


def test_every_code_point_is_tokenised_as_documented():
    text = "".join(map(chr, range(sys.maxunicode + 1)))
    text = text[:0x32000] + text[0xE0000:0xE0200] + text[-2:]
    words = split([text])
    assert [words.distinct[i] for i in words.ids] == re.findall(r"[^\W_]+|[^\w\s]", text)


PIECES = [
    "a",
    "A",
    "ab",
    "acid",
    "Acids",
    "acids",
    "fly",
    "flies",
    "bus",
    "İ",
    "ΑΣ",
    "-",
    "_",
    "\0",
    "𝛂",
    "\ud800",
]
pieces = st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", "", "\u00a0"])).map("".join)
forms = st.lists(pieces.filter(lambda piece: "\ud800" not in piece), max_size=3).map("".join)
terms = st.lists(st.lists(forms, min_size=1, max_size=2), max_size=25)


@settings(max_examples=200)
@given(terms, terms, st.lists(st.lists(pieces, min_size=8, max_size=40).map("".join), max_size=3))
def test_matches_equal_the_reference(shared, first, second, texts):
    reference = reference_scorer(shared)
    expected = [
        (index, start, end, name)
        for name, entries in (("a", first), ("b", second))
        for index, text in enumerate(texts)
        for start, end in reference["find"](reference["build_trie"](f for e in entries for f in e), text)
    ]
    found = Matcher(lexicon_rows(a=first, b=second)).find(texts).drop_columns("term")
    assert sorted(tuple(row.values()) for row in found.to_pylist()) == sorted(expected)
