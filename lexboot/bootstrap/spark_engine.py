"""Basilisk as joins and aggregations, for tables of any size.

An iteration is two queries, one for the pools and one for their best candidates. Most of a query's time is
Spark's own overhead, so where it can, the engine settles many iterations with the same two:

1. The first query also fetches the patterns of a shortlist: the best candidates of the last round.
2. The driver drafts iterations as if there were no other candidate.
3. The second query scores all terms. F only grows, so it can bound each term's score over the whole draft.
4. The draft stands up to the first iteration in which a term off the shortlist might have been taken.

The shortlist affects the speed alone. The driver holds the lexicon, the pools and what `Bounds` allows.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyspark.sql import SparkSession
from scipy import sparse

from lexboot.bootstrap.basilisk import Pick, Start, Step
from lexboot.bootstrap.matrix import Matrix
from lexboot.bootstrap.memory_engine import Run
from lexboot.bootstrap.spark_queries import Queries
from lexboot.location import Location

TIE_BREAKS = [("frequency", "descending"), ("term", "ascending")]


@dataclass(frozen=True)
class Bounds:
    """On a round, whatever the size of the table."""

    candidates: int = 10_000  # of each class's pool, and as many of the patterns that are next in line
    pairs: int = 1_000_000  # of the shortlist's terms
    iterations: int = 64  # of a draft
    spare_patterns: int = 2_000  # of each class, next in line for its pool


def iterate(spark: SparkSession, tables: Location, pair_count: int, start: Start) -> Generator[Step]:
    bounds = Bounds(pairs=Bounds.pairs * 2 // max(2, len(start.members)))  # a pattern comes with an F for each class
    with closing(Queries(spark, tables, pair_count, start.barred)) as queries:
        yield from Rounds(queries, start, bounds)


class Rounds:
    def __init__(self, queries: Queries, start: Start, bounds: Bounds) -> None:
        self.queries, self.start, self.bounds = queries, start, bounds
        self.lexicon = {term: label for label, members in enumerate(start.members) for term in members}
        self.labels, self.iteration = range(len(start.members)), start.iteration
        # A class's own picks are among these, however many of them the other classes take first.
        self.count = max(bounds.candidates, start.per_iteration * len(self.labels))
        self.best: pa.Table  # the last round's candidates

    def __iter__(self) -> Generator[Step]:
        """Drafts grow longer while they stand, and rarer while they do not."""
        singles, length = 1, self.bounds.iterations
        while True:
            for _ in range(singles):
                yield from self._settle([self._single()])
            singles *= 2
            while steps := self._drafted(length):
                yield from self._settle(steps)
                singles, length = 1, min(2 * len(steps) + 8, self.bounds.iterations)
            length = max(length // 2, min(2, self.bounds.iterations))

    def _settle(self, steps: list[Step]) -> list[Step]:
        self.lexicon.update(_taken(steps))
        self.iteration += len(steps)
        return steps

    def _single(self) -> Step:
        """One iteration, all in Spark."""
        pool_size = self.start.pool_size + self.iteration
        patterns = self.queries.patterns(self.lexicon, pool_size + self.bounds.spare_patterns + 1)
        pools = np.column_stack([patterns[name].to_numpy() for name in ("label", "pattern_id", "place")])
        pattern_at = {(label, place): pattern for label, pattern, place in pools.tolist()}
        self.best = self.queries.candidates(self.lexicon, {}, pools, pool_size, self.count)
        rows = self.best.filter(~pc.field("spare") & (pc.field("place") <= self.start.per_iteration * len(self.labels)))
        picks: dict[int, Pick] = {}
        counts = [0 for _ in self.labels]
        for row in rows.sort_by([("score", "descending"), *TIE_BREAKS, ("label", "ascending")]).to_pylist():
            label, term = row["label"], row["term_id"]
            if term not in picks and counts[label] < self.start.per_iteration:
                picks[term] = Pick(label, term, row["score"], self.iteration, pattern_at[label, row["entry"]])
                counts[label] += 1
        offered = set(rows["label"].to_pylist())
        exhausted = [label not in offered and (label, pool_size + 1) not in pattern_at for label in self.labels]
        return Step(sorted(picks.values(), key=lambda pick: pick.label), exhausted)

    def _drafted(self, length: int) -> list[Step]:
        """Those of the next `length` iterations that the shortlist is proved to settle."""
        shortlist, last_size = self._shortlist(), self.start.pool_size + self.iteration + length - 1
        widest = last_size + self.bounds.spare_patterns + 1
        run = self._run(shortlist, self.queries.patterns(self.lexicon, widest, shortlist.tolist()))
        steps = run.advance(length)
        self.best = self.queries.candidates(self.lexicon, _taken(steps), run.finish(widest), last_size, self.count)
        for done, (step, ceilings) in enumerate(zip(steps, self._ceilings(shortlist, length), strict=True)):
            for label in np.flatnonzero(ceilings > -np.inf):
                scores = [pick.score for pick in step.picks if pick.label == label]
                if len(scores) < self.start.per_iteration or ceilings[label] >= scores[-1]:
                    return steps[:done]
        return steps

    def _ceilings(self, shortlist: NDArray[np.int64], length: int) -> NDArray[np.float64]:
        """By iteration of a draft and class, the most that a candidate off the shortlist can score."""
        rows = self.best.filter(~pc.field("spare"))
        label, term, entry, score, place = (rows[n].to_numpy() for n in ("label", "term_id", "entry", "score", "place"))
        since = entry - (self.start.pool_size + self.iteration)
        ceilings = np.full((length, len(self.labels)), -np.inf)
        unlisted, last = ~np.isin(term, shortlist), place == self.count
        np.maximum.at(ceilings, (since[unlisted], label[unlisted]), score[unlisted])
        np.maximum.at(ceilings, (0, label[last]), score[last])  # for all those that the query left out
        return np.maximum.accumulate(ceilings)

    def _shortlist(self) -> NDArray[np.int64]:
        """The ids of the best free terms whose pairs fit the bound, in tie-break order."""
        free = ~pc.field("term_id").isin(pa.array(self.lexicon, pa.int64()))
        rows = self.best.filter(free & (pc.field("p") <= self.bounds.pairs)).sort_by("place")
        rows = rows.take(np.sort(np.unique(rows["term_id"].to_numpy(), return_index=True)[1]))
        fitting = np.searchsorted(np.cumsum(rows["p"].to_numpy()), self.bounds.pairs, "right")
        return rows.slice(0, fitting).sort_by(TIE_BREAKS)["term_id"].to_numpy()

    def _run(self, shortlist: NDArray[np.int64], patterns: pa.Table) -> Run:
        """The shortlist's terms have all their patterns here, and no pattern that is not here can reach a pool."""
        pattern_ids, rows = np.unique(patterns["pattern_id"].to_numpy(), return_index=True)
        sizes, known, listed = (patterns[name].take(rows).combine_chunks() for name in ("n", "f", "listed"))
        columns = listed.flatten().to_numpy()
        pairs = (np.ones(len(columns), bool), columns, listed.offsets.to_numpy())
        matrix = Matrix(pattern_ids, shortlist, sparse.csr_array(pairs, shape=(len(rows), len(shortlist))))
        start = replace(self.start, iteration=self.iteration)
        return Run(matrix, start, sizes.to_numpy(), known.flatten().to_numpy().reshape(-1, len(self.labels)).T)


def _taken(steps: list[Step]) -> dict[int, int]:
    return {pick.term_id: pick.label for step in steps for pick in step.picks}
