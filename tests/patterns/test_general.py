from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from lexboot.patterns.general_windows import ROUNDS, SHAPES, Windows
from lexboot.patterns.pairs import RECORD, Round, pair_table
from lexboot.patterns.sieve import MAX_BITS, Sieve
from lexboot.patterns.tables import Limits
from tests.patterns.patterns_support import (
    by_id,
    pattern_frequencies,
    phrases_of,
    slow_general,
    slow_thresholds,
    tagged,
)

# Few words, so that windows repeat, and `use` is a verb in one place and not in another.
WORDS = ["the", "use/VB", "use/JJ", "12", "[salt]", "[oil]", "[acetic acid]"]
texts = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join), min_size=4, max_size=25)


def buckets_of(round_, tasks):
    blocks = defaultdict(bytes)
    for tables in tasks:
        for batch in round_.scatter(tables):
            for row in batch.to_pylist():
                blocks[row["bucket"]] += row["block"]
    return list(blocks.values())


def run_rounds(batches, limits):
    """What Spark does, with a task for each batch: the pairs, the patterns, and how many pairs were shuffled."""
    found, sieve, pairs, shuffled = [Windows.of(tokens) for tokens in batches], Sieve.empty(1 << 16), [], 0
    for number in range(len(ROUNDS)):
        tasks = [list(f.pairs(number, sieve.admits, np.ones(len(f.term_ids), bool))) for f in found]
        round_ = Round.plan(tasks[0], 3, limits.min_pair_count, limits.min_pattern_terms)
        sieve.add(round_.certain)
        for block in buckets_of(round_, tasks):
            passing, kept = round_.gather(block)
            sieve.add(passing)
            pairs += kept.to_pylist()
            shuffled += len(block) // RECORD.itemsize
    names, frequencies = {}, Counter()
    for row in pa.concat_tables(table for f in found for table in f.patterns(sieve.admits)).to_pylist():
        assert names.setdefault(row["pattern_id"], row["pattern"]) == row["pattern"]
        frequencies[row["pattern"]] += row["frequency"]
    terms = by_id(pa.concat_arrays([phrases_of(tokens).terms.dictionary for tokens in batches]))
    counts = {(names[pair["pattern_id"]], terms[pair["term_id"]]): pair["count"] for pair in pairs}
    assert len(counts) == len(pairs)
    return counts, frequencies, shuffled


def test_windows_need_two_words_and_a_noun_or_verb_within_the_sentence():
    counts, _, _ = run_rounds([tagged("boils/VBZ/boil", "add/VB the [salt] to 3.5", "boils/VBZ/boil")], Limits())
    assert counts == {("add the <X>", "salt"): 1, ("add the <X> to", "salt"): 1, ("add the <X> to <NUM>", "salt"): 1}


def test_a_term_among_nouns_has_all_13_shapes():
    counts, _, _ = run_rounds([tagged("n1 n2 n3 n4 [salt] n5 n6 n7 n8")], Limits())
    assert len(counts) == len(SHAPES) == 13


def test_a_batch_without_terms_or_tokens():
    assert run_rounds([tagged(), tagged("it is")], Limits()) == ({}, {}, 0)


@given(texts, st.integers(1, 2), st.integers(1, 3))
def test_pruning_changes_no_row(text, min_pair_count, min_pattern_terms):
    limits, unpruned = Limits(1, min_pair_count, min_pattern_terms), slow_general(tagged(*text))
    counts, frequencies, _ = run_rounds([tagged(*text[::2]), tagged(*text[1::2])], limits)
    assert counts == slow_thresholds(unpruned, defaultdict(lambda: 1), limits)
    assert frequencies.items() <= pattern_frequencies(unpruned).items()


def test_a_window_without_a_verb_in_one_place_still_lets_the_wider_one_pass():
    batch = tagged("add/VB the use/JJ [salt]", "add/VB the use/VB [oil]")
    counts, _, _ = run_rounds([tagged(), batch], Limits(min_pattern_terms=2))
    assert counts == {("add the use <X>", "salt"): 1, ("add the use <X>", "oil"): 1}


def test_nothing_is_shuffled_around_a_window_that_failed():
    batch = tagged("n1 n2 n3 [salt] n4 n5 n6")
    assert run_rounds([batch], Limits(min_pattern_terms=2)) == ({}, {}, 3)


def test_a_frequent_pattern_is_spread_over_the_buckets():
    terms = np.random.default_rng(0).integers(-(1 << 62), 1 << 62, 8000)
    pairs = pair_table(np.full(len(terms), 7), terms, np.ones(len(terms), bool))
    round_ = Round.plan([pairs[:2000]], 8, 1, 1500)
    sizes = [len(round_.gather(block)[1]) for block in buckets_of(round_, [[pairs]])]
    assert sum(sizes) == 8000
    assert max(sizes) < 1200


@given(st.lists(st.integers(-(1 << 63), (1 << 63) - 1)), st.integers(0, 5000))
def test_a_sieve_misses_no_member(ids, bits):
    sieve, ids = Sieve.empty(bits), np.array(ids, np.int64)
    assert not sieve.admits(ids).any()
    sieve.add(ids)
    assert sieve.admits(ids).all()


def test_a_sieve_does_not_grow_past_its_bound():
    assert Sieve.empty(10**12).words.nbytes * 8 == MAX_BITS
