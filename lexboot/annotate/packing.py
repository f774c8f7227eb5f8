"""Tokens to rows of delta/sentences and back.

A row is one text: its vocabulary as strings, and its tokens as arrays of numbers. Spark moves such a row
as a few blocks of bytes, where lists of strings would cost it several times the tagging itself.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import Tokens
from lexboot.compiled import kernel

STRINGS = ("words", "spellings", "lemmas")  # one per vocabulary entry, separated by spaces
SENTENCE_START = 4  # a bit of `marks`, above the chunk code

SCHEMA = pa.schema(
    [
        ("token_count", pa.int32()),
        ("sentence_count", pa.int32()),
        *((name, pa.string()) for name in STRINGS),
        ("tags", pa.binary()),  # uint8 per entry
        ("entries", pa.binary()),  # little-endian int32 per token, into this row's vocabulary
        ("gaps", pa.binary()),  # little-endian int32 per token: code points since the token before ended
        ("marks", pa.binary()),  # uint8 per token
    ]
)


def pack(tokens: Tokens) -> pa.RecordBatch:
    bounds = tokens.text_bounds
    lengths = pc.utf8_length(tokens.words).to_numpy()
    entries, gaps, used, used_bounds = _localise(tokens.entries, tokens.starts, lengths, bounds)
    marks = tokens.chunks.copy()
    marks[tokens.sentence_bounds[:-1]] |= SENTENCE_START
    offsets = pa.array(used_bounds, pa.int32())
    return pa.record_batch(
        [
            np.diff(bounds),
            np.diff(np.searchsorted(tokens.sentence_bounds, bounds)),
            *(pc.binary_join(pa.ListArray.from_arrays(offsets, getattr(tokens, n).take(used)), " ") for n in STRINGS),
            blobs(tokens.tags[used], used_bounds),
            *(blobs(values, bounds) for values in (entries, gaps, marks)),
        ],
        schema=SCHEMA,
    )


def unpack(rows: pa.RecordBatch) -> Tokens:
    """Entries that several texts share are merged, so that work on words is done once."""
    filled = rows.filter(pc.greater(rows["token_count"], 0))
    bounds = np.append(0, np.cumsum(rows["token_count"].to_numpy(), dtype=np.int64))
    tags = _values(filled["tags"], np.uint8)
    strings = [pc.split_pattern(filled[name], " ").flatten().dictionary_encode() for name in STRINGS]
    key = tags.astype(np.int64)
    for column in strings:
        encoded = pa.array(key * len(column.dictionary) + column.indices.to_numpy()).dictionary_encode()
        key = encoded.indices.to_numpy().astype(np.int64)
    sample = np.empty(len(encoded.dictionary), np.int64)
    sample[key] = np.arange(len(key))
    words, spellings, lemmas = (column.dictionary.take(column.indices.take(sample)) for column in strings)
    entries, starts = _globalise(
        _values(filled["entries"], np.int32),
        _values(filled["gaps"], np.int32),
        pc.utf8_length(words).to_numpy(),
        bounds,
        key,
        pc.binary_length(rows["tags"]).to_numpy(),
    )
    marks = _values(filled["marks"], np.uint8)
    return Tokens(
        words=words,
        spellings=spellings,
        lemmas=lemmas,
        tags=tags[sample],
        entries=entries,
        starts=starts,
        chunks=marks & (SENTENCE_START - 1),
        sentence_bounds=np.append(np.flatnonzero(marks >= SENTENCE_START), len(marks)),
        text_bounds=bounds,
    )


def blobs(values: NDArray, bounds: NDArray[np.int64]) -> pa.Array:
    offsets = (bounds * values.itemsize).astype(np.int32)
    return pa.Array.from_buffers(pa.binary(), len(bounds) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(values)])


def _values(blobs: pa.Array, dtype: type) -> NDArray:
    """The blobs of a freshly filtered array, end to end."""
    size = pc.sum(pc.binary_length(blobs), min_count=0).as_py()
    return np.frombuffer(blobs.buffers()[2][:size], dtype)


@kernel
def _localise(
    entries: NDArray, starts: NDArray, lengths: NDArray, bounds: NDArray
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    local, gaps, used = np.empty_like(entries), np.empty_like(starts), np.empty_like(entries)
    used_bounds = np.zeros(len(bounds), np.int64)
    place = np.full(len(lengths), -1, np.int32)  # of an entry in `used`
    count = 0
    for text in range(len(bounds) - 1):
        base, end = count, 0
        for token in range(bounds[text], bounds[text + 1]):
            entry = entries[token]
            if place[entry] < base:
                place[entry], used[count] = count, entry
                count += 1
            local[token], gaps[token] = place[entry] - base, starts[token] - end
            end = starts[token] + lengths[entry]
        used_bounds[text + 1] = count
    return local, gaps, used[:count], used_bounds


@kernel
def _globalise(
    local: NDArray, gaps: NDArray, lengths: NDArray, bounds: NDArray, merged: NDArray, sizes: NDArray
) -> tuple[NDArray, NDArray]:
    entries, starts = np.empty(len(local), np.int32), np.empty(len(local), np.int32)
    base = 0
    for text in range(len(sizes)):
        end = 0
        for token in range(bounds[text], bounds[text + 1]):
            entries[token], starts[token] = merged[base + local[token]], end + gaps[token]
            end = starts[token] + lengths[entries[token]]
        base += sizes[text]
    return entries, starts
