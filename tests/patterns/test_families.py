"""The families through Spark, from text to published tables and lexicons."""

import json
import runpy
from collections import Counter
from pathlib import Path

import pytest

from lexboot import Annotator, Settings, Store, api, read_lexicon
from lexboot.patterns import tally
from lexboot.patterns.tables import Limits
from tests.patterns.patterns_support import (
    pattern_frequencies,
    phrases_of,
    published,
    slow_general,
    slow_thresholds,
)

DEMO = Path(__file__).parents[2] / "demo"
TEXTS = [
    "It contains ethanol and acetone.\n\nIt contains acetone and ethanol.",
    "It contains acetic acid.\n\nIt contains citric acids.\n\nIt treats asthma or gout.",
    "It contains ethanol, water or acetic acid.",
]
FAMILIES = ["coordination", "general", "syntactic-head", "syntactic-mwe", "window"]


@pytest.fixture(scope="module")
def tiny(spark, write_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    api.ingest(write_corpus(folder / "corpus.jsonl", TEXTS), folder / "store")
    api.annotate(folder / "store")
    api.extract(folder / "store", FAMILIES)
    return folder / "store"


def learned(store, method, seed):
    api.bootstrap(store, {"substance": [seed]}, settings=Settings.load(bootstrap={"method": method}))
    return read_lexicon(Store(store), method).rows["term"].to_pylist()[1:]


def test_coordination(tiny):
    counts, frequencies, terms = published(Store(tiny), "coordination")
    assert frequencies == {"acetone | ethanol": 2, "asthma | gout": 1, "acetic acid | ethanol | water": 1}
    assert counts == {(name, term): count for name, count in frequencies.items() for term in name.split(" | ")}
    assert (terms["ethanol"]["frequency"], terms["ethanol"]["doc_frequency"]) == (3, 2)
    # All three have an AvgLog of log2(1 + 1), so frequency and then spelling decide.
    assert learned(tiny, "basilisk-c", "ethanol") == ["acetic acid", "acetone", "water"]


def test_general(tiny):
    counts, frequencies, _ = published(Store(tiny), "general")
    expected = {("it contain <X>", term): 1 for term in ("acetone", "acetic acid", "citric acid")}
    expected["it contain <X>", "ethanol"] = 2
    for pattern in ("contain <X> and", "it contain <X> and"):
        expected |= {(pattern, "ethanol"): 1, (pattern, "acetone"): 1}
    for pattern in ("contain <X> .", "it contain <X> ."):
        expected |= {(pattern, "acetic acid"): 1, (pattern, "citric acid"): 1}
    assert counts == expected
    assert frequencies == pattern_frequencies(expected)
    # Each of acetone's three patterns has the seed, and one of each acid's three.
    assert learned(tiny, "basilisk-g", "ethanol") == ["acetone", "acetic acid", "citric acid"]


def test_syntactic_mwe(tiny):
    counts, frequencies, _ = published(Store(tiny), "syntactic-mwe")
    contained = {"ethanol": 3, "acetone": 2, "acetic acid": 2, "citric acid": 1, "water": 1}
    expected = {("contain[active] <X>", term): count for term, count in contained.items()}
    assert counts == expected | {("treat[active] <X>", "asthma"): 1, ("treat[active] <X>", "gout"): 1}
    assert frequencies == {"contain[active] <X>": 9, "treat[active] <X>": 2}
    assert learned(tiny, "basilisk-ls-mwe", "ethanol") == ["acetic acid", "acetone", "citric acid", "water"]


def test_syntactic_head(tiny):
    counts, _, terms = published(Store(tiny), "syntactic-head")
    assert counts["contain[active] <X>", "acid"] == 3
    assert (terms["acid"]["frequency"], terms["acid"]["doc_frequency"]) == (3, 2)
    assert terms["acid"]["spellings"] == [{"form": "acid", "count": 2}, {"form": "acids", "count": 1}]
    assert learned(tiny, "basilisk-ls-head", "citric acid") == ["ethanol", "acetone", "water"]


def test_window(tiny):
    counts, _, terms = published(Store(tiny), "window")
    once = [("asthma", "gout"), ("ethanol", "water"), ("water", "acid")]
    expected = dict.fromkeys(once, 1) | {("ethanol", "acetone"): 2}
    assert counts == {(f"<X> beside {a}", b): n for pair, n in expected.items() for a, b in (pair, pair[::-1])}
    assert (terms["acid"]["frequency"], terms["acids"]["frequency"]) == (2, 1)


@pytest.fixture(scope="module")
def unpruned():
    lines = (DEMO / "corpus.jsonl").read_text().splitlines()
    tokens = Annotator().tokens([json.loads(line)["text"] for line in lines])
    return slow_general(tokens), Counter(phrases_of(tokens).terms.to_pylist())


@pytest.mark.parametrize(("limits", "broadcast_terms"), [(Limits(2, 1, 3), 10_000), (Limits(3, 2, 2), 0)])
def test_pruning_changes_no_published_row(demo_copy, unpruned, monkeypatch, limits, broadcast_terms):
    monkeypatch.setattr(tally, "TOKENS_PER_BUCKET", 400)
    monkeypatch.setattr(tally, "MAX_BROADCAST_TERMS", broadcast_terms)
    api.extract(demo_copy, ["general"], Settings.load(extract={"general": vars(limits)}))
    counts, frequencies, terms = published(Store(demo_copy), "general")
    assert counts == slow_thresholds(*unpruned, limits) != {}
    assert frequencies == {pattern: pattern_frequencies(unpruned[0])[pattern] for pattern, _ in counts}
    assert {term: row["frequency"] for term, row in terms.items()} == {term: unpruned[1][term] for _, term in counts}


def test_both_engines_agree_with_the_reference_on_general(demo_copy, shared):
    compare = runpy.run_path(shared / "tools/reference_basilisk.py")["compare"]
    for engine in ("memory", "spark"):
        settings = Settings.load(bootstrap={"method": "basilisk-g", "size": 15, "engine": engine})
        api.bootstrap(demo_copy, DEMO / "seeds/substance.txt", engine, settings)
        assert compare(demo_copy / "tables/general", demo_copy / "lexicons" / engine)[:2] == (15, None)
