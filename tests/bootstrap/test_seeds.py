import pytest

from lexboot.bootstrap.seeds import MAX_LISTED, as_terms, nearest, prepare
from lexboot.errors import LexbootError
from tests.bootstrap.basilisk_support import Table, bootstrap, learned

TABLE = Table.of(
    {1: ["breast cancer", "asthma", "diabetes"], 2: ["ethanol", "methanol", "ethanal", "ethanox"]}, {"ethanox": 9}
)


@pytest.fixture
def store(tmp_path):
    TABLE.store(tmp_path, unused=["gout"])
    return tmp_path


@pytest.mark.parametrize(
    ("typed", "family", "term"),
    [
        ("Breast Cancers", "coordination", "breast cancer"),
        ("  BREAST\u00a0 CANCER\t", "general", "breast cancer"),
        ("diabetes", "coordination", "diabetes"),
        ("1,3-Dioxolanes", "coordination", "1,3-dioxolane"),
        ("Breast Cancers", "syntactic-mwe", "breast cancer"),
        ("Breast Cancers", "syntactic-head", "cancer"),
        ("Rifles", "window", "rifles"),
    ],
)
def test_seeds_are_normalised_as_the_family_is(typed, family, term):
    assert as_terms([typed], family) == [term]


def test_order_repeats_and_blanks_do_not_matter():
    seeds = prepare({"b": ["Tumors", " ", "gout", "\u200b", "tumor"], "a": ["zinc"]}, "coordination", ["B"])
    assert list(seeds.terms.items()) == [("a", ["zinc"]), ("b", ["gout", "tumor"])]
    assert seeds.published == ["a"]


def test_classes_given_in_python_are_named_as_in_files():
    seeds = prepare({"Metal": ["zinc"], " metal": ["tin"], "Noise": ["method"]}, "coordination", ["Noise"])
    assert seeds.terms == {"metal": ["tin", "zinc"], "noise": ["method"]}
    assert seeds.published == ["metal"]


@pytest.mark.parametrize(
    ("typed", "stop_classes", "message"),
    [
        ({"a": ["zinc"], "b": [" "]}, [], "The class 'b' has no seed"),
        ({"a": ["Acids"], "b": ["acid"]}, [], "'acid' is a seed of both a and b"),
        ({"a": ["zinc"]}, ["noise"], "The stop class 'noise' has no seeds. The classes are a"),
        ({"a": ["zinc"]}, ["a"], "no class to learn"),
        ({}, [], "no class to learn"),
        ({"a": "zinc"}, [], "The seeds of 'a' must be a list of strings"),
        ({"a": ["zinc", float("nan")]}, [], "The seeds of 'a' must be a list of strings"),
    ],
)
def test_unusable_seeds_are_refused(typed, stop_classes, message):
    with pytest.raises(LexbootError, match=message):
        prepare(typed, "coordination", stop_classes)


def test_classes_that_run_alone_may_share_a_seed():
    assert prepare({"a": ["bomb"], "b": ["bomb"]}, "window", []).terms == {"a": ["bomb"], "b": ["bomb"]}


def test_absent_seeds_are_explained_and_kept(store):
    summary, rows = bootstrap(store, {"disease": ["Breast Cancers", "astma", "gout", "QQQ"]}, size=2)
    assert summary.warnings == [
        "The seed 'astma' is not in the corpus (nearest: asthma).",
        "The seed 'gout' is in the corpus but in no pattern.",
        "The seed 'qqq' is not in the corpus.",
    ]
    seeds = {row["term"]: (row["forms"], row["frequency"]) for row in rows if row["is_seed"]}
    assert seeds == {
        "astma": (["astma"], 0),
        "breast cancer": (["breast cancer"], 1),
        "gout": (["gout"], 1),
        "qqq": (["QQQ"], 0),
    }
    assert learned(rows) == {"disease": ["asthma", "diabetes"]}


def test_many_absent_seeds_are_counted_and_all_are_in_the_summary(store):
    absent = [f"absent{number:02}" for number in range(MAX_LISTED + 5)]
    summary, _ = bootstrap(store, {"disease": ["asthma", *absent]}, size=2)
    assert len(summary.warnings) == MAX_LISTED + 1
    assert summary.warnings[-1].startswith("5 more seeds are absent")
    assert summary.stages[-1].facts["absent_seeds"] == {"disease": absent}


def test_no_usable_seed_is_an_error_that_suggests_terms(store):
    seeds = {"disease": ["astma"], "noise": ["ethanol", "abc", "abd", "abe"], "chaff": ["abf", "abg", "abh"]}
    with pytest.raises(LexbootError, match=r"No seed can be used: 'astma' .*\(nearest: asthma\)"):
        bootstrap(store, seeds, stop_classes=["noise", "chaff"])


def test_a_class_without_a_usable_seed_does_not_stop_the_others(store):
    summary, rows = bootstrap(store, {"disease": ["astma"], "substance": ["ethanol"]}, size=1)
    assert learned(rows) == {"disease": [], "substance": ["ethanox"]}
    assert summary.warnings[-1] == "Candidates for disease ran out after 0 of 1 terms."


def test_nearest_terms_come_from_all_parts_and_the_more_frequent_first(tmp_path):
    crowd = [
        f"ethano{letter}" for letter in "abcdefghijklmnopqrstuvwxyzαβγδεζηθικλμνξοπρστυφχψω0123456789бгджзийлпфцчш"
    ]
    store = Table.of({1: crowd}, {"ethanoz": 5, "ethanoш": 9}).store(tmp_path)
    assert nearest(store, "coordination/terms", ["ethano"]) == {"ethano": ["ethanoш", "ethanoz", "ethano0"]}
