"""A word's spelling as hashed features: the word itself, its endings and its runs of four bytes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from lexboot.patterns.mentions import content_ids

BITS = 17
ENDINGS = (3, 5, 6)  # bytes, with the mark of the word's end
RUN = 4


def spelling_features(words: pa.Array) -> sparse.csr_array:
    """A row of length 1 for each word."""
    marked = pc.binary_join_element_wise("<", words, ">", "")
    sizes = pc.binary_length(marked).to_numpy()
    ends = np.cumsum(sizes)
    text = np.frombuffer(bytes(8) + "".join(marked.to_pylist()).encode(), np.uint8)
    behind = np.ndarray(len(text) - 7, "<u8", text, strides=1)  # the eight bytes before each place
    each, word = np.arange(len(words)), np.repeat(np.arange(len(words)), sizes)
    places = np.arange(1, len(word) + 1)
    fits = places - (ends - sizes)[word] >= RUN
    found = [(each, content_ids(words).view(np.uint64)), (word[fits], behind[places[fits]] >> (64 - 8 * RUN))]
    found += [(each[sizes >= size], behind[ends[sizes >= size]] >> (64 - 8 * size)) for size in ENDINGS]
    rows, keys = (np.concatenate(column) for column in zip(*found, strict=True))
    columns = (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - BITS)).astype(np.int32)
    values = np.bincount(rows)[rows].astype(np.float32) ** -0.5
    return sparse.csr_array((values, (rows.astype(np.int32), columns)), shape=(len(words), 1 << BITS))
