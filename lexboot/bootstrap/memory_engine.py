"""Basilisk on a table held in memory."""

from collections.abc import Generator, Iterable

import numpy as np
from numpy.typing import NDArray

from lexboot.bootstrap import memory_steps, scores
from lexboot.bootstrap.basilisk import Pick, Start, Step
from lexboot.bootstrap.matrix import Matrix
from lexboot.bootstrap.tournament import forest

PICKS_PER_CALL = 320  # of each class; Python has the turn between calls


def iterate(matrix: Matrix, start: Start) -> Generator[Step]:
    members = (matrix.by_term[:, matrix.numbers(terms)].indices for terms in start.members)
    known = (np.bincount(patterns, minlength=len(matrix.pattern_ids)) for patterns in members)
    run = Run(matrix, start, np.diff(matrix.by_pattern.indptr), known)
    while True:
        yield from run.advance(max(1, PICKS_PER_CALL // start.per_iteration))


class Run:
    """`sizes` is each pattern's N and `known` its F in each class, so the matrix need not have all the terms."""

    def __init__(self, matrix: Matrix, start: Start, sizes: NDArray, known: Iterable[NDArray]) -> None:
        by_pattern, by_term, classes = matrix.by_pattern, matrix.by_term, len(start.members)
        patterns, terms = by_pattern.shape
        self.matrix, self.start, self.iteration = matrix, start, start.iteration
        self.state = state = memory_steps.State(
            pattern_bounds=by_pattern.indptr.astype(np.int64),
            pattern_terms=by_pattern.indices.astype(np.int32, copy=False).view(np.uint32),  # no test for a minus
            term_bounds=by_term.indptr.astype(np.int64),
            term_patterns=by_term.indices.astype(np.int32, copy=False),
            sizes=sizes.astype(np.int32, copy=False),
            log=scores.scaled_log(np.arange(sizes.max(initial=0) + 2).clip(1), np).astype(np.int64),
            closed=np.zeros((classes, terms), bool),
            known=np.zeros((classes, patterns), np.int32),
            pending=np.zeros(patterns, np.int32),
            limit=np.full((classes, terms), memory_steps.UNLIMITED),
            room=np.full((classes, terms), memory_steps.UNLIMITED),
            support=np.zeros((classes, terms), np.int32),
            waiting=forest(classes, patterns),
            pool=forest(classes, patterns),
            pool_sizes=np.zeros(classes, np.int64),
            entered=np.zeros((classes, patterns), np.int32),
            candidates=forest(classes, terms),
            bars=np.zeros(classes, np.int64),
            stale=np.zeros(terms, bool),
            stale_terms=np.zeros(terms, np.int32),
            stale_count=np.zeros(1, np.int64),
        )
        for label, hits in enumerate(known):
            state.closed[:, matrix.numbers(start.members[label])] = True
            state.closed[label, matrix.numbers(start.barred[label])] = True
            state.pending[:] = hits
            memory_steps.settle(state, label, np.flatnonzero(hits).astype(np.int32))

    def advance(self, iterations: int) -> list[Step]:
        matrix, first, classes = self.matrix, self.iteration, len(self.start.members)
        per_iteration = min(self.start.per_iteration, len(matrix.term_ids))
        picks = np.full((iterations, classes, per_iteration, 3), -1, np.int64)  # term, score, pattern
        exhausted = np.zeros((iterations, classes), bool)
        memory_steps.run(self.state, self.start.pool_size + first, picks, exhausted)
        self.iteration += iterations
        steps = [Step([], flags) for flags in exhausted.tolist()]
        offsets, labels, _ = where = np.nonzero(picks[..., 0] >= 0)
        term, score, pattern = picks[where].T
        columns = (labels, matrix.term_ids[term], score, first + offsets, matrix.pattern_ids[pattern])
        for pick in map(Pick, *(column.tolist() for column in columns)):
            steps[pick.iteration - first].picks.append(pick)
        return steps

    def finish(self, pool_size: int) -> NDArray[np.int64]:
        """Widen the pools to `pool_size`. Gives rows of class, pattern_id and the pool size at which it came in."""
        for label in range(len(self.start.members)):
            memory_steps.fill_pool(self.state, label, pool_size)
        labels, patterns = where = np.nonzero(self.state.entered)
        return np.column_stack([labels, self.matrix.pattern_ids[patterns], self.state.entered[where]])
