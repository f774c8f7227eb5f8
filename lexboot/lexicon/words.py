"""The tokens of look-up tagging: runs of letters and digits, and every other mark on its own."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Indices = NDArray[np.int64]

GAP, MARK, LETTER = 0, 1, 2
UTF32 = ("utf-32-le", "surrogatepass")  # one array element per code point


@dataclass(frozen=True)
class Words:
    """The tokens of some texts. Offsets are code points in the texts joined by single spaces."""

    distinct: list[str]
    # One value per token.
    ids: NDArray[np.int32]  # into `distinct`
    starts: Indices
    ends: Indices
    # One value per text, and one past the last.
    text_starts: Indices
    first_tokens: Indices


def split(texts: Sequence[str]) -> Words:
    codes = np.frombuffer(" ".join(["", *texts, ""]).encode(*UTF32), np.uint32)
    kinds = _kinds().take(codes)
    within, letter = kinds != GAP, kinds == LETTER
    edge = ~(letter[1:] & letter[:-1])
    starts, ends = np.flatnonzero(edge & within[1:]), np.flatnonzero(edge & within[:-1])

    # Arrow numbers the tokens, as UTF-32 bytes; only the distinct ones become Python strings.
    offsets = pa.py_buffer(bounds(ends - starts) * codes.itemsize)
    tokens = pa.Array.from_buffers(pa.large_binary(), len(starts), [None, offsets, pa.py_buffer(codes[within])])
    encoded = tokens.dictionary_encode()
    _, cuts, data = encoded.dictionary.buffers()
    joined = data.to_pybytes().decode(*UTF32)
    cuts = np.frombuffer(cuts, np.int64, len(encoded.dictionary) + 1) // codes.itemsize
    distinct = [joined[start:end] for start, end in pairwise(cuts.tolist())]

    text_starts = bounds(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    ids = np.asarray(np.from_dlpack(encoded.indices), np.int32)
    return Words(distinct, ids, starts, ends, text_starts, np.searchsorted(starts, text_starts))


def fold(word: str) -> str:
    """Lower case, less a regular plural ending."""
    word = word.lower()
    if word[-1] != "s" or len(word) < 4 or word[-2] in "sui":
        return word
    return f"{word[:-3]}y" if word[-3:] == "ies" else word[:-1]


def bounds(lengths: Indices) -> Indices:
    """Where each of some consecutive runs starts, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)])


@cache
def _kinds() -> NDArray[np.uint8]:
    """By code point. An underscore separates tokens, as white space does."""
    characters = np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1")
    kinds = np.full(len(characters), MARK, np.uint8)
    kinds[np.strings.isalnum(characters)] = LETTER
    kinds[np.strings.isspace(characters)] = kinds[ord("_")] = GAP
    return kinds
