import csv
from collections import Counter
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot import LexbootError, Settings, Store, api, machine, read_lexicon
from lexboot.bootstrap.riloff_shepherd import rank

SETTINGS = Settings.load(bootstrap={"method": "riloff-shepherd"})
SENTENCES = {
    "They had a rifle and a pistol.": 6,
    "They had a pistol and grenades.": 3,
    "They had grenades.": 9,
    "They had a rifle in the truck with a rifle.": 3,
    "They had a truck.": 3,
    "They had a rifle and a knife.": 5,
    "They had a house and a garden.": 7,
}


@pytest.fixture(scope="module")
def store(spark, write_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("riloff")
    text = "\n\n".join(sentence for sentence, times in SENTENCES.items() for _ in range(times))
    seeds = {"weapon": ["Rifle"], "place": ["house"]}
    api.run(write_corpus(folder / "corpus.jsonl", [text]), folder / "store", seeds, "first", SETTINGS)
    return folder / "store"


def test_scores_worked_out_by_hand(store):
    """Iteration 0 finds truck (in 6 windows, seen 6 times) and pistol (6 of 9); knife is seen only 5 times.

    In iteration 1 pistol brings grenades (3 of 12). In iteration 2 grenades brings pistol's other 3.
    """
    rows = read_lexicon(Store(store), "first").rows.select(["class", "term", "score", "iteration", "evidence"])
    assert [tuple(row.values()) for row in rows.to_pylist()] == [
        ("place", "house", None, None, "seed"),
        ("place", "garden", 1, 0, "<X> beside house"),
        ("weapon", "rifle", None, None, "seed"),
        ("weapon", "pistol", 1, 0, "<X> beside rifle"),
        ("weapon", "truck", 1, 0, "<X> beside rifle"),
        ("weapon", "grenades", 0.25, 1, "<X> beside pistol"),
    ]


def test_a_rare_word_is_still_a_seed_and_size_cuts_the_list(store):
    api.bootstrap(
        store, {"weapon": ["knife"]}, "cut", Settings.load(bootstrap={"method": "riloff-shepherd", "size": 1})
    )
    assert read_lexicon(Store(store), "cut").rows["term"].to_pylist() == ["knife", "rifle"]


def test_a_seed_without_frequent_neighbours_is_explained(store):
    with pytest.raises(LexbootError, match="more than 5 times"):
        api.bootstrap(store, {"weapon": ["had"]}, "none", SETTINGS)


def test_tables_past_the_free_memory_are_refused(store, monkeypatch):
    monkeypatch.setattr(machine, "free_memory", lambda: 1000)
    with pytest.raises(LexbootError, match="too large for the free memory"):
        api.bootstrap(store, {"weapon": ["rifle"]}, "none", SETTINGS)


words = st.sampled_from("abcdefghijklmn")


@given(
    st.dictionaries(words, st.integers(6, 9), min_size=8),
    st.dictionaries(st.tuples(words, words), st.integers(1, 9), min_size=25),
    st.integers(1, 2),
)
def test_ranking_agrees_with_the_definition(frequencies, windows, per_iteration):
    seeds = ["a", "b"]
    for _ in range(8):
        counts = Counter()
        for (head, word), count in windows.items():
            if head in seeds and word in frequencies:
                counts[word] += count
        scores = {word: Fraction(count, frequencies[word]) for word, count in counts.items()}
        expected = sorted(scores, key=lambda word, scores=scores: (-scores[word], -frequencies[word], word))
        seeds += [word for word in expected if word not in seeds][:per_iteration]

    table = pd.DataFrame([(ord(w), w, f) for w, f in frequencies.items()], columns=["term_id", "term", "frequency"])
    rows = [(ord(head), ord(word), count, head) for (head, word), count in windows.items()]
    pairs = pd.DataFrame(rows, columns=["pattern_id", "term_id", "count", "evidence"])
    ranked = rank(["a", "b"], table, lambda heads: pairs[pairs["evidence"].isin(heads)], per_iteration)
    assert ranked["term"].tolist() == expected
    assert ranked["score"].tolist() == [float(scores[word]) for word in expected]


def test_muc4_gives_the_published_words(spark, shared, tmp_path):
    muc = shared / "data/muc4"
    api.run(muc / "texts.jsonl.gz", tmp_path / "store", muc / "seeds.csv", "muc", SETTINGS)
    lexicon = read_lexicon(Store(tmp_path / "store")).rows.to_pandas().groupby("class").head(500)
    with (muc / "published-lexicon.csv").open() as lines:
        published = {(row["class"], row["term"]) for row in csv.DictReader(lines)}
    assert len(published & set(zip(lexicon["class"], lexicon["term"], strict=True))) >= 120
