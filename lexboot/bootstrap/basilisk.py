"""Basilisk (Thelen and Riloff 2002), for one class or several.

The lexicon starts as the seeds. Iteration i, from 0:

1. Each class's pool is its `pool_size` + i best patterns by RlogF, among those with 0 < F < N.
   Ties go to the larger F, then the smaller pattern_id.
2. Its candidates are the terms of its pool that no class has.
3. A candidate's score is its AvgLog less its best AvgLog in any other class. Going down all
   (class, candidate) pairs by score, frequency, term and class, a pair is taken if the term is still
   free and the class has fewer than `per_iteration` in this iteration.

An engine runs these steps. This module decides how long it runs.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple


class Pick(NamedTuple):
    label: int  # the class, numbered in order of name
    term_id: int
    score: int
    iteration: int
    pattern_id: int  # the best pattern of the pool that extracts the term


@dataclass(frozen=True)
class Start:
    """All that the next iteration depends on, which is why a checkpoint resumes to the same result."""

    members: list[list[int]]  # term ids, by class
    barred: list[list[int]]  # by class, the terms that a reviewer rejected
    iteration: int
    pool_size: int
    per_iteration: int


class Step(NamedTuple):
    picks: list[Pick]
    exhausted: list[bool]  # by class: it had no candidate, and a larger pool would bring none


def grow(steps: Iterator[Step], picks: list[Pick], published: list[int], size: int) -> Iterator[int]:
    """Add to `picks` until each published class is full or exhausted, yielding how far they have got.

    A full class goes on competing until the others are done, so a smaller size gives a prefix of a larger.
    """
    learned = Counter(pick.label for pick in picks)
    while wanting := [label for label in published if learned[label] < size]:
        step = next(steps)
        picks += step.picks
        learned.update(pick.label for pick in step.picks)
        yield sum(min(learned[label], size) for label in published)
        if all(step.exhausted[label] for label in wanting):
            return
