import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot import LexbootError, Store, api, read_lexicon
from lexboot.bootstrap.seeds import prepare
from lexboot.job import Job
from lexboot.location import Location
from lexboot.review import decisions
from lexboot.review.feedback import with_decisions
from lexboot.review.order import advise, bands, ordered
from tests.review.review_support import SEEDS, chosen, open_review, publish, saved


def rerun(store, name="c", **settings):
    summary = api.bootstrap(store, SEEDS, name, chosen(**settings))
    rows = read_lexicon(Store(store), name).rows.to_pylist()
    return {row["term"]: (row["class"], row["is_seed"]) for row in rows}, summary


def test_the_next_bootstrap_follows_the_decisions(store):
    review = open_review(store)
    review.decide("substance", "methanol", "reject")
    review.decide("disease", "gout", "accept")
    review.decide("substance", "Pistons", "move", "disease")
    terms, _ = rerun(store, "another")
    assert "methanol" not in terms
    assert (terms["gout"], terms["piston"], terms["shaft"]) == (("disease", True),) * 2 + (("disease", False),)
    assert rerun(store, "another")[1].stages[-1].up_to_date
    assert rerun(store, "plain", decisions=False)[0]["methanol"] == ("substance", False)
    review.decide("substance", "methanol", "undecided")
    assert rerun(store, "another")[0]["methanol"] == ("substance", False)


def test_an_accepted_term_keeps_the_forms_that_were_judged(store):
    publish(store, "cased", substance=["ethanol"], disease=["asthma", ["gout", "GOUT"]])
    open_review(store, "cased").decide("disease", "gout", "accept")
    rerun(store)
    assert open_review(store).row("gout")["forms"] == ["gout", "GOUT"]


def test_typed_seeds_outrank_decisions(store):
    open_review(store).decide("substance", "ethanol", "move", "disease")
    terms, summary = rerun(store)
    assert terms["ethanol"] == ("substance", True)
    assert "'ethanol' stays a seed of substance" in summary.warnings[0]


def test_the_latest_decision_gives_a_term_one_class(store):
    review = open_review(store)
    review.decide("substance", "gout", "move", "disease")
    review.decide("disease", "gout", "move", "substance")
    seeds = with_decisions(Job("bootstrap", store), prepare(SEEDS, "coordination", []), "coordination")
    assert ("gout" in seeds.terms["substance"], "gout" in seeds.terms["disease"]) == (True, False)
    assert seeds.rejected == {"disease": ["gout"]}


def test_a_rejected_phrase_does_not_bar_its_head(store):
    review = open_review(store)
    review.decide("substance", "acid catalyst", "reject")
    review.decide("substance", "pump", "reject")
    review.decide("substance", "sodium nitrate", "accept")
    review.decide("disease", "gout", "accept")
    typed = prepare({"substance": ["ethanol"]}, "syntactic-head", [])
    seeds = with_decisions(Job("bootstrap", store), typed, "syntactic-head")
    assert (seeds.terms, seeds.rejected) == ({"substance": ["ethanol", "nitrate"]}, {"substance": ["pump"]})


def test_two_reviewers_and_a_running_job(store):
    first, second = open_review(store), open_review(store)
    with Store(store).writing():
        first.decide("substance", "methanol", "accept")
        second.decide("disease", "gout", "reject")
        first.decide("substance", "toluene", "accept")
        second.decide("substance", "methanol", "reject")
    assert saved(store) == {
        ("substance", "methanol"): "reject",
        ("disease", "gout"): "reject",
        ("substance", "toluene"): "accept",
    }


@pytest.fixture
def short_files(monkeypatch):
    monkeypatch.setattr(decisions, "FILE_ENTRIES", 3)


@given(st.lists(st.tuples(st.sampled_from(["methanol", "=O", "α-x"]), st.sampled_from(["accept", "reject", "undo"]))))
def test_the_store_always_agrees_with_a_stack(store, short_files, steps):
    Location.parse(store / "review").delete()
    review, states = open_review(store, "long"), [{}]
    for term, verdict in steps:
        if verdict == "undo":
            review.undo()
            states = states[:-1] or [{}]
        else:
            review.decide("substance", term, verdict)
            if (state := states[-1] | {("substance", term): verdict}) != states[-1]:
                states.append(state)
    assert saved(store) == states[-1]


def test_a_failed_save_changes_nothing(store):
    review = open_review(store)
    (store / "review").write_text("in the way")
    with pytest.raises(LexbootError, match="Not saved"):
        review.decide("substance", "methanol", "accept")
    (store / "review").unlink()
    review.decide("disease", "gout", "accept")
    assert saved(store) == {("disease", "gout"): "accept"}


def test_a_damaged_log_is_named(store):
    open_review(store).decide("disease", "gout", "accept")
    (file,) = (store / "review").iterdir()
    (file.parent / f".{file.name}.left-by-a-crash").write_text("{")
    assert saved(store)
    file.write_text(file.read_text() + "{")
    with pytest.raises(LexbootError, match=f"{file.name}, line 2"):
        saved(store)


@pytest.mark.parametrize(
    "arguments",
    [
        ("metal", "tin", "accept"),
        ("disease", "gout", "move"),
        ("disease", "gout", "move", "metal"),
        ("disease", "gout", "yes"),
    ],
)
def test_unclear_decisions_are_refused(store, arguments):
    with pytest.raises(LexbootError):
        open_review(store).decide(*arguments)


@pytest.mark.parametrize(("confidence", "order"), [([None] * 3, [1, 0, 2]), ([0.6, 0.99, 0.5], [0, 1, 2])])
def test_useful_order_weighs_frequency_by_doubt(confidence, order):
    rows = pa.table({"confidence": pa.array(confidence, pa.float64()), "frequency": [40, 100, 5]})
    assert ordered(rows, "useful").tolist() == order


def test_advice():
    verdicts = {n: "accept" if n < 55 else "reject" for n in range(100)} | {900: "accept"}
    judged = bands(verdicts, 1000, at=100)
    assert [(band.first, band.judged, band.accepted) for band in judged] == [(1, 50, 50), (51, 50, 5)]
    assert [advise(judged[:n], 1000, "rank").stop for n in (0, 1, 2)] == [False, False, True]
    assert [advise(judged[:n], 1000, "useful").stop for n in (1, 2)] == [True, False]
