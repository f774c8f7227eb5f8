"""Texts to tokens and sentences, in one pass."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexboot.annotate.boundaries import (
    EXCLAMATION,
    PERIOD,
    PRIME,
    QUESTION,
    QUOTE,
    SPACE,
    closes,
    skip_space,
    starts_sentence,
    token_end,
)
from lexboot.annotate.characters import STAND_INS, Bytes, buffers, is_letter, transcribe
from lexboot.compiled import kernel

MARGIN = 16  # spaces after the text, which rules may read. Index -1 wraps round to one of them.


class Segments(NamedTuple):
    """Words with their places, before tagging. The arrays are as in Tokens."""

    words: pa.StringArray  # one per token
    starts: NDArray[np.int32]
    sentence_bounds: NDArray[np.int64]
    text_bounds: NDArray[np.int64]


@kernel
def _segment(
    data: Bytes, bounds: NDArray[np.int64], table: Bytes, text: Bytes, places: NDArray[np.int32], out: Bytes,
    offsets: NDArray[np.int32], starts: NDArray[np.int32], opening: NDArray[np.bool_], totals: NDArray[np.int64],
) -> None:  # fmt: skip
    count = written = 0
    for index in range(len(bounds) - 1):
        size = transcribe(data, bounds[index], bounds[index + 1], table, text, places)
        for at in range(size, size + MARGIN):
            text[at] = SPACE
        gap, limit, stopped = 0, 0, False
        at = skip_space(text, size, 0)
        while at < size:
            end = at
            while is_letter(text[end]):
                end += 1
            usual = at == gap + 1 and text[gap] == SPACE and not stopped and text[gap - 1] != PERIOD
            opening[count] = gap == 0 or (not usual and at >= limit and starts_sentence(text, gap, at, stopped))
            if text[end] > SPACE:
                if at >= limit:  # otherwise this is the rest of a name like poly(ethylene glycol)
                    limit = token_end(text, size, at)
                end = at
                while end < limit and text[end] > SPACE:
                    end += 1
            for place in range(places[at], places[end]):
                out[written] = data[place]
                written += 1
            c = text[at]
            stopped = c in (PERIOD, QUESTION, EXCLAMATION) or (
                stopped and at == gap and (closes(c) or c in (QUOTE, PRIME))
            )
            starts[count] = at
            count += 1
            offsets[count] = written
            gap = at = end
            while at < size and text[at] <= SPACE:
                at += 1
        totals[index + 1] = count


def segment(texts: pa.Array) -> Segments:
    """Split each text, none of them null, into tokens and sentences."""
    data, bounds = buffers(texts)
    longest = np.diff(bounds).max(initial=0) + 2 * MARGIN
    text, places = np.full(longest, SPACE, np.uint8), np.empty(longest, np.int32)
    out, opening = np.empty(len(data), np.uint8), np.empty(len(data), np.bool_)
    offsets, starts = np.empty(len(data) + 1, np.int32), np.empty(len(data), np.int32)
    offsets[0], text_bounds = 0, np.zeros(len(bounds), np.int64)
    _segment(data, bounds, STAND_INS, text, places, out, offsets, starts, opening, text_bounds)
    count = int(text_bounds[-1])
    words = pa.StringArray.from_buffers(count, pa.py_buffer(offsets), pa.py_buffer(out))
    return Segments(words, starts[:count].copy(), np.append(np.flatnonzero(opening[:count]), count), text_bounds)
