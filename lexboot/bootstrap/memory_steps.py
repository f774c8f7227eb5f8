"""The steps of a Basilisk iteration, compiled. Each touches only what has changed since the last iteration.

Patterns are numbered by pattern_id and terms in tie-break order, so a tie always goes to the smaller number.

One new term can raise the sums of most others, and few of those are near the top. So a candidate is ranked by a
ceiling on its score, and is scored again only when its sum passes what the ceiling allows or the ceiling comes first.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexboot.bootstrap import scores
from lexboot.bootstrap.tournament import ABSENT, highest, key_of, put, winner
from lexboot.compiled import kernel

UNLIMITED = 1 << 62

rlogf, avglog = njit(scores.rlogf, inline="always"), njit(scores.avglog, inline="always")


class State(NamedTuple):
    """Arrays with two dimensions have a row for each class."""

    pattern_bounds: NDArray
    pattern_terms: NDArray
    term_bounds: NDArray
    term_patterns: NDArray
    sizes: NDArray  # N, by pattern
    log: NDArray  # L(k)
    closed: NDArray  # terms that a class may not take
    known: NDArray  # F, by pattern
    pending: NDArray  # what F is about to gain
    limit: NDArray  # by term, the highest sum of L(F + 1) that its ceiling allows
    room: NDArray  # the limit less the sum, so that a gain reads and writes one number
    support: NDArray  # how many pool patterns extract a term
    waiting: NDArray  # a tournament of the live patterns outside the pool
    pool: NDArray  # a tournament for the pool's worst pattern: keys negated, patterns reversed
    pool_sizes: NDArray
    entered: NDArray  # by pattern, the pool's limit when the pattern first came in, or 0
    candidates: NDArray  # a tournament of terms by ceiling
    bars: NDArray  # the score of the last pick
    stale: NDArray  # terms whose scores must be worked out again, as flags and as a stack
    stale_terms: NDArray
    stale_count: NDArray


@kernel
def run(state: State, pool_size: int, picks: NDArray, exhausted: NDArray) -> None:
    classes = len(state.pool_sizes)
    for step in range(len(picks)):
        for label in range(classes):
            fill_pool(state, label, pool_size + step)
        _rescore(state)
        for label in range(classes):
            exhausted[step, label] = highest(state.candidates, label) == highest(state.waiting, label) == ABSENT
        counts = _choose(state, picks[step])
        for label in range(classes):
            _learn(state, label, picks[step, label, : counts[label], 0].copy())


@kernel
def fill_pool(state: State, label: int, size: int) -> None:
    """Move patterns between `waiting` and `pool` until the pool is the best `size`."""
    waiting, pool, last = state.waiting, state.pool, len(state.pending) - 1
    while highest(waiting, label) != ABSENT:
        best, key = winner(waiting, label), highest(waiting, label)
        if state.pool_sizes[label] >= size:
            worst, worst_key = last - winner(pool, label), -highest(pool, label)
            if key < worst_key or (key == worst_key and best > worst):
                return
            put(pool, label, last - worst, ABSENT)
            put(waiting, label, worst, worst_key)
            _support(state, label, worst, -1)
        put(waiting, label, best, ABSENT)
        put(pool, label, last - best, -key)
        _support(state, label, best, 1)
        if not state.entered[label, best]:
            state.entered[label, best] = size


@kernel
def _support(state: State, label: int, pattern: int, change: int) -> None:
    """A pattern enters (+1) or leaves (-1) the pool."""
    support, stale, stale_terms, stale_count = state.support[label], state.stale, state.stale_terms, state.stale_count
    state.pool_sizes[label] += change
    for term in state.pattern_terms[state.pattern_bounds[pattern] : state.pattern_bounds[pattern + 1]]:
        support[term] += change
        if support[term] == (change > 0):
            _mark(stale, stale_terms, stale_count, term)


@njit(inline="always")
def _mark(stale: NDArray, stale_terms: NDArray, stale_count: NDArray, term: int) -> None:
    if not stale[term]:
        stale[term], stale_terms[stale_count[0]] = True, term
        stale_count[0] += 1


@kernel
def _rescore(state: State) -> None:
    """Give each stale candidate a ceiling half-way from its score to that of the last pick."""
    limit, room, support, closed, bars = state.limit, state.room, state.support, state.closed, state.bars
    candidates, stale, bounds = state.candidates, state.stale, state.term_bounds
    for term in state.stale_terms[: state.stale_count[0]]:
        stale[term] = False
        for label in range(len(bars)):
            if support[label, term] and not closed[label, term]:
                ceiling = _cap(limit, room, label, term, bounds[term + 1] - bounds[term], bars[label])
            else:
                ceiling = ABSENT
                _set_limit(limit, room, label, term, UNLIMITED)
            put(candidates, label, term, ceiling)
    state.stale_count[0] = 0


@kernel
def _cap(limit: NDArray, room: NDArray, label: int, term: int, patterns: int, bar: int) -> int:
    """A new ceiling, which is the score itself if that reaches `bar`. A rival's gains can only lower the score."""
    rival = 0
    for other in range(len(limit)):
        if other != label:
            rival = max(rival, avglog(limit[other, term] - room[other, term], patterns))
    score = avglog(limit[label, term] - room[label, term], patterns) - rival
    ceiling = (score + max(score, bar)) // 2
    _set_limit(limit, room, label, term, (ceiling + rival + 1) * patterns - 1)
    return ceiling


@njit(inline="always")
def _set_limit(limit: NDArray, room: NDArray, label: int, term: int, value: int) -> None:
    room[label, term] += value - limit[label, term]
    limit[label, term] = value


@kernel
def _choose(state: State, picks: NDArray) -> NDArray:
    candidates, bounds, counts = state.candidates, state.term_bounds, np.zeros(len(picks), np.int64)
    while True:
        label, term, score = -1, 0, ABSENT
        for other in range(len(picks)):
            key = highest(candidates, other)
            if counts[other] < picks.shape[1] and key != ABSENT and key >= score:
                best = winner(candidates, other)
                if key > score or best < term:
                    label, term, score = other, best, key
        if label < 0:
            return counts
        exact = _cap(state.limit, state.room, label, term, bounds[term + 1] - bounds[term], ABSENT)
        if exact < score:
            put(candidates, label, term, exact)
            continue
        for other in range(len(picks)):
            put(candidates, other, term, ABSENT)
        pick = picks[label, counts[label]]
        pick[0], pick[1], pick[2] = term, score, _best_pattern(state, label, term)
        counts[label], state.bars[label] = counts[label] + 1, score


@kernel
def _best_pattern(state: State, label: int, term: int) -> int:
    pool, best, best_key, last = state.pool, -1, 0, len(state.pending) - 1
    for pattern in state.term_patterns[state.term_bounds[term] : state.term_bounds[term + 1]]:
        key = key_of(pool, label, last - pattern)
        if key != ABSENT and key < best_key:
            best, best_key = pattern, key
    return best


@kernel
def _learn(state: State, label: int, terms: NDArray) -> None:
    """Add terms to a class. A pattern that several of them share is brought up to date once."""
    bounds, patterns = state.term_bounds, state.term_patterns
    for term in terms:
        state.closed[:, term] = True
        for pattern in patterns[bounds[term] : bounds[term + 1]]:
            state.pending[pattern] += 1
    for term in terms:
        settle(state, label, patterns[bounds[term] : bounds[term + 1]])


@kernel
def settle(state: State, label: int, patterns: NDArray) -> None:
    """Add what is pending to the F of these patterns, and pass it on to their ranks and their terms."""
    known, room, log, pending = state.known[label], state.room[label], state.log, state.pending
    bounds, members, pool, waiting = state.pattern_bounds, state.pattern_terms, state.pool, state.waiting
    stale, stale_terms, stale_count, last = state.stale, state.stale_terms, state.stale_count, len(pending) - 1
    for pattern in patterns:
        if not pending[pattern]:
            continue
        hits, size = known[pattern] + pending[pattern], state.sizes[pattern]
        gain = log[hits + 1] - log[known[pattern] + 1]
        known[pattern], pending[pattern] = hits, 0
        for member in members[bounds[pattern] : bounds[pattern + 1]]:
            room[member] -= gain
            if room[member] < 0:
                _mark(stale, stale_terms, stale_count, member)
        key = rlogf(hits, log[hits], size) << 32 | hits  # ties go to the larger F
        if key_of(pool, label, last - pattern) == ABSENT:
            put(waiting, label, pattern, key if hits < size else ABSENT)
        elif hits < size:
            put(pool, label, last - pattern, -key)
        else:
            put(pool, label, last - pattern, ABSENT)
            _support(state, label, pattern, -1)
