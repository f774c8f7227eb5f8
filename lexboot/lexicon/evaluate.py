"""Scoring lexicons by look-up tagging, as Ziering et al. (2013) do, and comparing the scores."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexboot.errors import LexbootError
from lexboot.lexicon.gold import Document, Gold
from lexboot.lexicon.lookup import Matcher
from lexboot.lexicon.words import Indices, split

log = logging.getLogger(__name__)

LADDER = [step * 10**power for power in range(2, 7) for step in (1, 2, 5)]
TRIALS = 10_000
DRAWS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class Counts:
    """One value for each document."""

    right: Indices
    tagged: Indices
    wanted: Indices

    @property
    def precision(self) -> float:
        return float(self.right.sum() / max(self.tagged.sum(), 1))

    @property
    def recall(self) -> float:
        return float(self.right.sum() / max(self.wanted.sum(), 1))

    @property
    def f1(self) -> float:
        return float(2 * self.right.sum() / max(self.tagged.sum() + self.wanted.sum(), 1))

    def summary(self) -> dict[str, float]:
        totals = {name: int(counts.sum()) for name, counts in vars(self).items()}
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **totals}


@dataclass(frozen=True)
class Score:
    lexicon: str
    label: str  # the class
    size: int | None  # learned terms at most: 0 is the seeds alone, None the whole lexicon
    terms: int  # in use, seeds included
    exact: Counts  # of mentions with the very span
    token: Counts  # of tokens inside mentions


@dataclass(frozen=True)
class Comparison:
    first: Score
    second: Score
    difference: float  # in exact-span F1: the second's less the first's
    p: float


class Tokenised:
    """Documents as one run of tokens. Spans are arrays of distinct (start, end) rows in its offsets."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.words = split([document.text for document in documents])

    def spans(self, documents: Sequence[Document], label: str) -> Indices:
        found = {
            (origin + span.start, origin + span.end)
            for origin, document in zip(self.words.text_starts.tolist(), documents, strict=False)
            for span in document.spans
            if span.label == label
        }
        return np.array(list(found), np.int64).reshape(-1, 2)

    def covered(self, spans: Indices) -> NDArray[np.bool_]:
        """Which tokens overlap a span."""
        size = len(self.words.ids) + 1
        opening = np.bincount(np.searchsorted(self.words.ends, spans[:, 0], side="right"), minlength=size)
        closing = np.bincount(np.searchsorted(self.words.starts, spans[:, 1]), minlength=size)
        return np.cumsum(opening - closing)[:-1] > 0

    def exact(self, found: Indices, truth: Indices) -> Counts:
        weights = np.array([self.words.text_starts[-1], 1])
        right = found[np.isin(found @ weights, truth @ weights, assume_unique=True)]
        return Counts(*(self._by_document(spans[:, 0]) for spans in (right, found, truth)))

    def token(self, found: Indices, truth: Indices) -> Counts:
        tagged, wanted = self.covered(found), self.covered(truth)
        return Counts(*(self._by_document(self.words.starts[m]) for m in (tagged & wanted, tagged, wanted)))

    def _by_document(self, starts: Indices) -> Indices:
        return np.diff(np.searchsorted(np.sort(starts), self.words.text_starts))


def evaluate(lexicons: Mapping[str, pa.Table], gold: Gold, sizes: Sequence[int] | None = None) -> list[Score]:
    """Scores by lexicon, class and size, for each class that the gold has too. The text is searched once.

    The seeds alone and the whole lexicon are always scored. Between them come `sizes`, or else
    100, 200, 500, 1,000 and so on as far as the class goes.
    """
    text, labels = Tokenised(gold.documents), gold.labels
    truths = {label: text.spans(gold.documents, label) for label in labels}
    scores = []
    for name, rows in lexicons.items():
        matcher, ranks = Matcher(rows), rows["rank"].to_numpy()
        if not labels.intersection(matcher.classes):
            raise LexbootError(
                f"{gold.name} has the labels {', '.join(sorted(labels))}, and {name} has the classes "
                f"{', '.join(matcher.classes) or 'none'}. Pair them with --map LABEL=CLASS."
            )
        if unscored := labels.difference(matcher.classes):
            log.warning("%s: not scored, since %s lacks it: %s.", gold.name, name, ", ".join(sorted(unscored)))
        candidates = matcher.candidates(text.words)
        for label in sorted(labels.intersection(matcher.classes)):
            in_class, truth = matcher.class_ids == matcher.classes.index(label), truths[label]
            steps = sizes or [size for size in LADDER if size < ranks[in_class].max()]
            for size in [*sorted({0, *steps}), None]:
                in_use = in_class if size is None else in_class & (ranks <= size)
                found = np.column_stack(matcher.choose(candidates.take(in_use[candidates.rows]))[:2])
                exact, token = text.exact(found, truth), text.token(found, truth)
                scores.append(Score(name, label, size, int(in_use.sum()), exact, token))
    return scores


def p_value(first: Counts, second: Counts, trials: int = TRIALS, seed: int = 0) -> float:
    """Paired approximate randomisation, two-sided, for the difference in F1 on the same documents.

    Each trial swaps the two outputs in each document with probability one half.
    """
    a, b = (np.column_stack([2 * c.right, c.tagged + c.wanted]).astype(float) for c in (first, second))
    moves = (b - a)[(a != b).any(axis=1)]
    # A random byte swaps eight documents at once, through a table of what each of its 256 values moves.
    eights = np.pad(moves, ((0, -len(moves) % 8), (0, 0))).reshape(-1, 8, 2)
    table = (np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) @ eights).reshape(-1, 2)
    observed = abs(first.f1 - second.f1) - 1e-12  # a tie counts, whatever the rounding
    generator, step, as_large = np.random.default_rng(seed), DRAWS_AT_ONCE // (len(eights) + 1) + 1, 0
    for done in range(0, trials, step):
        draws = generator.integers(256, size=(len(eights), min(step, trials - done)), dtype=np.uint8)
        moved = table.take(draws + 256 * np.arange(len(eights))[:, None], axis=0).sum(axis=0)
        one, other = (t[:, 0] / np.maximum(t[:, 1], 1) for t in (a.sum(axis=0) + moved, b.sum(axis=0) - moved))
        as_large += int((abs(one - other) >= observed).sum())
    return (as_large + 1) / (trials + 1)


def compare(scores: Sequence[Score], trials: int = TRIALS, seed: int = 0) -> list[Comparison]:
    """For one `evaluate`: each size against the one before and the seeds, and lexicons at equal sizes."""
    return [
        Comparison(a, b, b.exact.f1 - a.exact.f1, p_value(a.exact, b.exact, trials, seed)) for a, b in _pairs(scores)
    ]


def _pairs(scores: Sequence[Score]) -> Iterator[tuple[Score, Score]]:
    curves: dict[tuple[str, str], list[Score]] = {}
    rivals: dict[tuple[str, int | None], list[Score]] = {}
    for score in scores:
        curves.setdefault((score.lexicon, score.label), []).append(score)
        rivals.setdefault((score.label, score.size), []).append(score)
    for curve in curves.values():
        yield from pairwise(curve)
        yield from ((curve[0], score) for score in curve[2:])
    for group in rivals.values():
        yield from combinations(group, 2)
