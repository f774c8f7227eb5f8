"""The distinct words of a batch. A word in a passage set in capitals counts as a word of its own."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.characters import Bytes, buffers, is_lower, is_upper
from lexboot.annotate.tokeniser import Segments
from lexboot.annotate.words import LONGEST_ACRONYM
from lexboot.compiled import kernel


class Vocabulary(NamedTuple):
    words: pa.StringArray
    shouted: NDArray[np.bool_]  # in capitals only because its passage is
    ids: NDArray[np.int32]  # one per token


@kernel
def _count_cases(data: Bytes, bounds: NDArray[np.int64], cases: NDArray[np.int32]) -> None:
    for word in range(len(cases)):
        for at in range(bounds[word], bounds[word + 1]):
            cases[word, 0] += is_upper(data[at])
            cases[word, 1] += is_lower(data[at])


@kernel
def _shout(
    ids: NDArray[np.int32], cases: NDArray[np.int32], passages: NDArray[np.int64], loud: NDArray[np.bool_]
) -> None:
    """Mark the words in capitals of each passage that has hardly any lower case and is no lone acronym."""
    for passage in range(len(passages) - 1):
        capitals = small = 0
        for token in range(passages[passage], passages[passage + 1]):
            upper, lower = cases[ids[token], 0], cases[ids[token], 1]
            capitals += upper if upper > 1 and not lower else 0
            small += lower
        if capitals > LONGEST_ACRONYM and capitals > 8 * small:
            for token in range(passages[passage], passages[passage + 1]):
                loud[token] = cases[ids[token], 0] > 0 and cases[ids[token], 1] == 0


@kernel
def _refine(
    ids: NDArray[np.int32],
    kinds: Bytes,
    latest: NDArray[np.int32],
    found: NDArray[np.int32],
    out: NDArray[np.int32],
) -> int:
    count = 0
    for token in range(len(ids)):
        pair = latest[ids[token]]
        while pair >= 0 and found[pair, 1] != kinds[token]:
            pair = found[pair, 2]  # the same word's previous pair
        if pair < 0:
            pair = count
            found[pair, 0], found[pair, 1], found[pair, 2] = ids[token], kinds[token], latest[ids[token]]
            latest[ids[token]] = pair
            count += 1
        out[token] = pair
    return count


def refine(ids: NDArray[np.int32], kinds: Bytes) -> tuple[NDArray[np.int32], NDArray[np.int32], Bytes]:
    """Number the distinct (id, kind) pairs: each token's pair, and each pair's id and kind."""
    latest = np.full(ids.max(initial=0) + 1, -1, np.int32)
    found, pairs = np.empty((len(ids), 3), np.int32), np.empty(len(ids), np.int32)
    count = _refine(ids, kinds, latest, found, pairs)
    return pairs, found[:count, 0].copy(), found[:count, 1].astype(np.uint8)


def vocabulary_of(segments: Segments) -> Vocabulary:
    encoded = pc.dictionary_encode(segments.words)
    ids = encoded.indices.to_numpy().copy()
    cases, loud = np.zeros((len(encoded.dictionary), 2), np.int32), np.zeros(len(ids), np.bool_)
    _count_cases(*buffers(encoded.dictionary), cases)
    for passages in (segments.text_bounds, segments.sentence_bounds):
        _shout(ids, cases, passages, loud)
    ids, words, shouted = refine(ids, loud.view(np.uint8))
    return Vocabulary(encoded.dictionary.take(words), shouted.view(np.bool_), ids)
