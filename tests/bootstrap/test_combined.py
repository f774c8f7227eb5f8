"""A made-up corpus in which the right lexicon is known: each kind of thing has its own sentences and lists."""

import random
import shutil

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from lexboot import LexbootError, Matcher, Review, Settings, Store, api, explain, read_lexicon, similar
from lexboot.bootstrap.combined import candidates, logistic, method
from lexboot.lexicon.forms import choose_forms

VERBS = {
    "powder": ("dissolved", "weighed"),
    "animal": ("fed", "vaccinated"),
    "tool": ("sharpened", "oiled"),
    "town": ("visited", "mapped"),
    "song": ("recorded", "performed"),
    "plant": ("watered", "pruned"),
    "fabric": ("dyed", "ironed"),
    "game": ("played", "won"),
}


def invented(count, rng):
    syllables = [start + vowel for start in "bdfgkmprtvz" for vowel in "aiou"]
    return sorted({"".join(rng.sample(syllables, 3)) + rng.choice(["n", "m", "t"]) for _ in range(count)})


_words = invented(700, random.Random(1))
random.Random(2).shuffle(_words)
KINDS = {kind: _words[index * 40 : index * 40 + 40] for index, kind in enumerate(VERBS)}
POWDERS, ANIMALS = KINDS["powder"], KINDS["animal"]
SEEDS = {"powder": POWDERS[:10], "animal": ANIMALS[:10]}
LONG_FORM = f"{POWDERS[20]} {POWDERS[21]}"
SHORT_FORM = (POWDERS[20][0] + POWDERS[21][0]).upper()
DESCRIPTION = f"coarse {POWDERS[15]}"


def documents():
    rng = random.Random(3)
    for number in range(120):
        sentences = []
        for kind, verbs in VERBS.items():
            for _ in range(4):
                a, b, c, d = rng.sample(KINDS[kind], 4)
                sentences += [f"We {rng.choice(verbs)} the {a}, the {b} and the {c}.", f"The {d} was {verbs[0]}."]
            sentences.append(f"We {verbs[0]} this {kind}. The {kind} of the sample was {verbs[1]}.")
        if number < 2:
            sentences.append(f"We dissolved the {LONG_FORM} ({SHORT_FORM}). We weighed the {DESCRIPTION}.")
            sentences.append("The sample was very coarse.")
        yield " ".join(sentences)


@pytest.fixture(scope="module")
def root(spark, write_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("combined")
    api.run(write_corpus(folder / "corpus.jsonl", list(documents())), folder / "store", SEEDS)
    return folder / "store"


def learn(root, name, seeds=SEEDS, **bootstrap):
    summary = api.bootstrap(root, seeds, name, Settings.load(bootstrap=bootstrap))
    return read_lexicon(Store(root), name).rows.to_pylist(), summary


def terms(rows, label):
    return [row["term"] for row in rows if row["class"] == label and not row["is_seed"]]


def test_the_default_method_finds_each_class_and_stops(root):
    rows = read_lexicon(Store(root), "combined").rows.to_pylist()
    assert set(terms(rows, "animal")) == set(ANIMALS[10:])
    assert set(terms(rows, "powder")) == {*POWDERS[10:], LONG_FORM, SHORT_FORM.lower()}


def test_terms_come_in_order_of_confidence_with_evidence(root):
    rows = [r for r in read_lexicon(Store(root), "combined").rows.to_pylist() if r["class"] == "powder" and r["rank"]]
    confidences = [row["confidence"] for row in rows]
    assert confidences == sorted(confidences, reverse=True)
    assert 0.5 < confidences[-1] <= confidences[0] <= 1
    assert all("used like" in row["evidence"] and "<X>" in row["evidence"] for row in rows[:20])
    (short,) = [row for row in rows if row["term"] == SHORT_FORM.lower()]
    assert short["forms"] == [SHORT_FORM]
    assert short["evidence"].startswith(f"stands for {LONG_FORM}")


def test_explain_says_why_a_term_is_out(root):
    store = Store(root)
    lexicon = read_lexicon(store, "combined")
    assert f"description of {POWDERS[15]!r}" in explain(store, lexicon, DESCRIPTION).reason
    assert "the lexicon has none of those" in explain(store, lexicon, KINDS["tool"][0]).reason


def test_similar_terms_are_of_the_same_kind(root):
    assert {near.term for near in similar(Store(root), KINDS["town"][:2], 20)} <= set(KINDS["town"])


def test_the_same_input_gives_the_same_lexicon_however_it_is_batched(root, monkeypatch):
    monkeypatch.setattr("lexboot.bootstrap.combined.features.BATCH", 50)
    again, _ = learn(root, "again", {label: seeds[::-1] for label, seeds in SEEDS.items()})
    first = read_lexicon(Store(root), "combined").rows.to_pylist()
    assert [(row["term"], row["evidence"]) for row in again] == [(row["term"], row["evidence"]) for row in first]


@pytest.mark.parametrize("size", [5, 60])
def test_a_size_gives_that_many_with_the_confident_first(root, size):
    rows, _ = learn(root, f"size-{size}", size=size)
    natural = terms(read_lexicon(Store(root), "combined").rows.to_pylist(), "animal")
    assert len(terms(rows, "animal")) == len(terms(rows, "powder")) == size
    assert terms(rows, "animal")[: len(natural)] == natural[:size]
    assert not set(terms(rows, "animal")) & set(terms(rows, "powder"))


def test_a_larger_size_lends_no_doubtful_spelling_to_a_confident_term():
    units = [("no", "NO", 2.0), ("gout", "gout", -1.0), ("no", "no", -3.0), ("air", "air", -4.0)]
    rows = [{"term": term, "spellings": [{"form": form, "count": 1}], "score": score} for term, form, score in units]
    _, spellings = method._one_row_a_term(pa.Table.from_pylist(rows), 3)
    assert [[spelling["form"] for spelling in spelt] for spelt in spellings] == [["NO"], ["gout"], ["air"]]


def test_every_one_of_many_classes_fills_its_size(root):
    rows, summary = learn(root, "many", {kind: KINDS[kind][:5] for kind in list(KINDS)[:6]}, size=50)
    assert [len(terms(rows, kind)) for kind in list(KINDS)[:6]] == [50] * 6
    assert not summary.warnings


def test_the_driver_holds_a_bounded_number_of_candidates(root, monkeypatch):
    monkeypatch.setattr(candidates, "MAX_CANDIDATES", 12)
    rows, summary = learn(root, "bounded", {"animal": ANIMALS[:10]})
    assert 0 < len(terms(rows, "animal")) <= 12
    assert any("--size" in warning for warning in summary.warnings)


def test_a_wrong_seed_is_pointed_out_and_does_no_harm(root):
    wrong = KINDS["tool"][0]
    rows, summary = learn(root, "wrong", {"animal": [*ANIMALS[:9], wrong]})
    assert set(terms(rows, "animal")) == set(ANIMALS[9:])
    assert [warning for warning in summary.warnings if "not used like" in warning and repr(wrong) in warning]
    assert summary.stages[-1].facts["doubtful_seeds"] == {"animal": [wrong]}
    tagged = Matcher(pa.Table.from_pylist(rows)).find([f"{wrong} {ANIMALS[0]}"])
    assert tagged["term"].to_pylist() == [ANIMALS[0]]


def test_stop_classes_and_absent_seeds(root):
    rows, summary = learn(root, "stopped", SEEDS | {"ghost": ["unheard of"]}, stop_classes=["powder"])
    assert {row["class"] for row in rows} == {"animal", "ghost"}
    assert set(terms(rows, "animal")) == set(ANIMALS[10:])
    assert any("not in the corpus" in warning for warning in summary.warnings)


def test_a_rejected_term_never_returns(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "store", symlinks=True)
    Review(Store(copy), read_lexicon(Store(copy), "combined")).decide("animal", ANIMALS[30], "reject")
    rows, _ = learn(copy, "reviewed", size=100)
    assert ANIMALS[30] not in terms(rows, "animal")
    assert ANIMALS[31] in terms(rows, "animal")


def test_a_corpus_of_one_sentence_gets_a_lexicon_or_a_clear_error(spark, write_corpus, tmp_path):
    corpus = write_corpus(tmp_path / "corpus.jsonl", ["We used ethanol, acetone and benzene."])
    api.run(corpus, tmp_path / "store", {"solvent": ["ethanol"]}, settings=Settings.load(bootstrap={"size": 5}))
    assert set(read_lexicon(Store(tmp_path / "store")).rows["term"].to_pylist()) == {"ethanol", "acetone", "benzene"}
    with pytest.raises(LexbootError, match="No term is enough like the seeds"):
        api.bootstrap(tmp_path / "store", {"solvent": ["ethanol", "acetone", "benzene"]})


def test_the_regression_is_scikit_learns(monkeypatch):
    monkeypatch.setattr(logistic, "STEPS", 300)
    rng = np.random.default_rng(0)
    dense, hashed = rng.normal(size=(200, 4)).astype(np.float32), (rng.random((200, 6)) < 0.3).astype(np.float32)
    labels, importance = dense[:, 0] + hashed[:, 1] + rng.normal(size=200) > 0, rng.random(200) + 0.5
    design = logistic.Design(dense, sparse.csr_array(hashed))
    ours = logistic.fit(design, np.ones(200, bool), labels, importance, 2.0, design.zeros())
    theirs = LogisticRegression(C=0.5, tol=1e-8).fit(np.hstack([dense, hashed]), labels, importance)
    assert ours == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=0.01)


@pytest.mark.parametrize(
    ("counts", "forms"),
    [
        ({"In": 5, "in": 40}, ["In"]),
        ({"ALL": 50, "alls": 2}, ["ALL"]),
        ({"gout": 9, "GOUT": 1}, ["gout"]),
        ({"NSAIDs": 7, "NSAID": 3}, ["NSAIDs", "NSAID"]),
        ({"vitamin B12": 2}, ["vitamin b12"]),
    ],
)
def test_forms_keep_their_case_where_it_matters(counts, forms):
    assert choose_forms([{"form": form, "count": count} for form, count in counts.items()]) == forms
