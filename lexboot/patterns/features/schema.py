"""What a unit's profile holds, in the tables and in memory. Imports neither Spark nor Numba."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

COUNTS = (
    "frequency",  # mentions, inside longer phrases too
    "doc_frequency",
    "whole",  # as a whole phrase
    "head",  # at the end of a longer phrase
    "modifier",  # at the start of one, or of a compound: cocaine-induced
    "listed",  # in a list of three or more
    "plural",
    "definite",  # after an article
    "pointed",  # after this, said, other and the like
    "relational",  # before of
    "exemplified",  # before such as, including and the like
    "written",  # single words: tokens with this spelling, nouns or not
    "graded",  # single words: tokens after more, very and the like
    "defined",  # abbreviations: documents that spell it out
)
# Little-endian int64 ids in ascending order, and an int32 count for each.
BLOBS = [("contexts", pa.binary()), ("counts", pa.binary())]

PARTIAL = pa.schema(
    [
        *((name, pa.string()) for name in ("term", "unit", "form", "abbreviation")),
        ("definitions", pa.int64()),  # documents that give `abbreviation` for this unit
        *((name, pa.int64()) for name in COUNTS),
        *BLOBS,
    ]
)
TALLY = pa.list_(pa.struct([("form", pa.string()), ("count", pa.int64())]))
UNITS = pa.schema(
    [
        ("term", pa.string()),
        ("unit", pa.string()),
        ("spellings", TALLY),
        ("abbreviations", TALLY),
        *((name, pa.int64()) for name in COUNTS),
        *BLOBS,
    ]
)

Triples = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int32]]  # row, context, count


def triples(rows: pa.Table) -> Triples:
    contexts, counts = (_flat(rows[name], dtype) for name, dtype in (("contexts", np.int64), ("counts", np.int32)))
    return np.repeat(np.arange(len(rows)), pc.binary_length(rows["counts"]).to_numpy() // 4), contexts, counts


def _flat(blobs: pa.ChunkedArray, dtype: type) -> NDArray:
    lists = pa.ListArray.from_arrays([0, len(blobs)], blobs.combine_chunks())
    return np.frombuffer(pc.binary_join(lists, b"")[0].as_buffer(), dtype)


def head_word(units: pa.Array | pa.ChunkedArray) -> pa.Array:
    """The last word that is no mere label: `hepatitis` in `hepatitis b`, `vitamin` in `vitamin d3`."""
    return pc.replace_substring_regex(
        units, r"^(?:.*? )??(\S+)(?: (?:type )?(?:\pL\d{0,2}|\d+\pL?|[ivx]{1,4}))?$", r"\1"
    )
