"""The same commands on an object store, and on the lexicons of other methods."""

import shutil
from pathlib import Path

import pytest

from lexboot import Store, api, explain, read_lexicon, report, similar
from tests.jobs.conftest import bucket, s3_endpoint  # noqa: F401
from tests.review.review_support import SEEDS, chosen, command, open_review, saved


def test_on_an_object_store(tiny_store, bucket):  # noqa: F811
    for file in tiny_store.rglob("*"):
        if file.is_file():
            (bucket / "store" / str(file.relative_to(tiny_store))).write(file.read_bytes())
    store = ["--store", bucket / "store", "--name", "c"]
    assert "US1" in command("explain", "methanol", *store).stdout
    assert "toluene" in command("similar", "ethanol", *store[:2]).stdout
    command("report", "--out", bucket / "report.html", *store)
    assert b"acetone | ethanol | methanol" in (bucket / "report.html").read()
    sheet = bucket / "sheet.csv"
    command("review", "--out", sheet, *store)
    sheet.write(sheet.read().replace(b"\n,methanol", b"\nn,methanol"))
    command("review", "--in", sheet, *store)
    assert saved(str(bucket / "store")) == {("substance", "methanol"): "reject"}
    (bucket / "a.txt").write(b"Pure methanol.")
    assert "a\t5\t13\tmethanol" in command("tag", bucket / "a.txt", *store).stdout
    command("tag", *store)
    counts = Store(str(bucket / "store")).table("mentions-c/counts_by_term").to_pylist()
    assert {"class": "substance", "term": "methanol", "mentions": 3, "documents": 2} in counts


@pytest.fixture(scope="module")
def repeated(tiny_store, write_corpus, tmp_path_factory):
    """Six more texts, so that their words pass every method's thresholds."""
    folder = tmp_path_factory.mktemp("methods")
    store = shutil.copytree(tiny_store, folder / "store", symlinks=True)
    text = "We washed it with ethanol in pure hexane. The tablet was dissolved in {}. It has {} holes."
    api.ingest(
        write_corpus(folder / "more.jsonl", [text.format(s, n) for n, s in enumerate(["ethanol", "pure hexane"] * 3)]),
        store,
    )
    api.annotate(store)
    return store


def learn(root, method):
    api.bootstrap(root, {"substance": SEEDS["substance"]}, settings=chosen(method))
    return Store(root), read_lexicon(Store(root), method)


def test_a_lexicon_of_head_nouns(repeated):
    store, lexicon = learn(repeated, "basilisk-ls-head")
    found = explain(store, lexicon, "pure hexanes")
    assert (found.term, found.status) == ("hexane", "learned")
    assert "dissolve" in found.patterns[0].pattern
    assert {example.mention for example in found.examples} == {"hexane"}
    assert "min_pattern_terms 2" in explain(store, lexicon, "tablet").reason
    assert "hexane" in [near.term for near in similar(store, ["ethanol"], family="syntactic-head")]
    assert "&lt;X&gt;" in report(store, lexicon)


def test_a_riloff_shepherd_lexicon(repeated):
    store, lexicon = learn(repeated, "riloff-shepherd")
    found = explain(store, lexicon, "Hexane")
    assert (found.score, found.frequency) == (1, 9)
    assert found.evidence.endswith("ethanol (6), tablet (3).")
    assert "seen 5 times or fewer" in explain(store, lexicon, "toluene").reason
    assert "never the noun beside a seed" in explain(store, lexicon, "piston").reason
    assert "hexane" in report(store, lexicon)


def test_a_combined_lexicon(demo_copy):
    seeds = Path(__file__).parents[2] / "demo/seeds"
    api.bootstrap(demo_copy, seeds, settings=chosen("combined", size=20))
    review = open_review(demo_copy, "combined")
    store, lexicon = review.store, review.lexicon
    first, second = (row["term"] for row in review.pending("substance", "useful", 2))
    found = explain(store, lexicon, first)
    assert found.status == "learned" and 0 < found.confidence <= 1 and found.evidence and found.examples
    near = similar(store, ["Ethanol", "acetone"], 60)
    assert near[0].similarity > near[-1].similarity > 0 and near[0].frequency
    out = explain(store, lexicon, next(other.term for other in near if not review.row(other.term)))
    assert out.status == "ranked too low" and out.frequency
    page = report(store, lexicon)
    assert all(part in page for part in ("<h4>Confidence", "<h4>Drift", 'title="&lt;X&gt;'))

    review.decide("substance", first, "reject")
    review.decide("substance", second, "accept")
    api.bootstrap(demo_copy, seeds, settings=chosen("combined", size=20))
    review = open_review(demo_copy, "combined")
    statuses = [explain(review.store, review.lexicon, term, "substance").status for term in (first, second)]
    assert statuses == ["rejected", "seed"]
