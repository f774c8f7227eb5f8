import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import engines
from lexboot.bootstrap import memory_engine, tournament
from lexboot.bootstrap.basilisk import grow
from lexboot.bootstrap.matrix import Matrix
from tests.bootstrap.basilisk_support import after, cases, definition, random_case, to_the_end


@settings(max_examples=200)
@given(cases)
def test_follows_the_definition_until_exhausted(case):
    table, start = case
    assert to_the_end(memory_engine.iterate(table.matrix(), start)) == to_the_end(definition(table, start))


@given(cases, st.integers(1, 20))
def test_resumes_from_any_iteration(case, done):
    table, start = case
    steps = list(itertools.islice(definition(table, start), done + 5))
    resumed = memory_engine.iterate(table.matrix(), after(start, steps[:done]))
    assert list(itertools.islice(resumed, 5)) == steps[done:]


@given(cases, st.integers(1, 12))
def test_growth_stops_at_the_first_step_that_fills_or_exhausts_the_published_classes(case, size):
    table, start = case
    published, picks = list(range(0, len(start.members), 2)), []
    progress = list(grow(memory_engine.iterate(table.matrix(), start), picks, published, size))
    steps = to_the_end(definition(table, start))
    everything = [pick for step in steps for pick in step.picks]
    for label in published:
        assert [p for p in picks if p.label == label][:size] == [p for p in everything if p.label == label][:size]
    assert progress[-1] == sum(min(size, sum(p.label == label for p in picks)) for label in published)
    if len(progress) > 1:
        before = [pick.label for step in steps[: len(progress) - 1] for pick in step.picks]
        assert any(before.count(c) < size and not steps[len(progress) - 2].exhausted[c] for c in published)


@given(st.sampled_from([1, 7, 8, 9, 64, 65, 513]), st.lists(st.tuples(st.integers(0, 512), st.integers(-4, 3))))
def test_a_tournament_finds_the_first_item_with_the_highest_key(items, changes):
    trees, keys = tournament.forest(2, items), np.full(items, tournament.ABSENT)
    for item, key in changes:
        keys[item % items] = tournament.ABSENT if key == -4 else key
        tournament.put(trees, 1, item % items, keys[item % items])
        assert tournament.highest(trees, 1) == keys.max()
        assert keys.max() == tournament.ABSENT or tournament.winner(trees, 1) == keys.argmax()
    assert tournament.highest(trees, 0) == tournament.ABSENT


def test_the_loaded_matrix_is_in_tie_break_order(tmp_path):
    table, _ = random_case(0, 1, 100, 80, 1, 1)
    loaded, expected = Matrix.load(table.store(tmp_path), "coordination"), table.matrix()
    assert loaded.pattern_ids.tolist() == expected.pattern_ids.tolist()
    assert loaded.term_ids.tolist() == expected.term_ids.tolist()
    assert (loaded.by_pattern != expected.by_pattern).nnz == 0


@pytest.mark.parametrize("classes", [1, 8])
def test_the_estimate_of_memory_covers_the_real_peak(tmp_path_factory, classes):
    figures = engines.measure_scale(tmp_path_factory.getbasetemp(), 600_000, 2_000, classes)
    assert figures["scale_terms"] == 2_000 * classes
    assert figures["scale_added_bytes"] < figures["scale_estimated_bytes"] < 2 * figures["scale_added_bytes"]
