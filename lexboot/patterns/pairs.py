"""(pattern, term) pairs on their way through the shuffle. No Spark here.

They travel as blocks of bytes, one for each bucket of patterns, since Spark's cost is by the row.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.patterns.mentions import combined, content_ids

Admits = Callable[[NDArray[np.int64]], NDArray[np.bool_]]

KEYS = ["pattern_id", "term_id"]
RECORD = np.dtype([("pattern_id", "<i8"), ("term_id", "<i8"), ("count", "<i4"), ("seen", "<i4")])
FREQUENT_SHARE = 1 / 2000  # of a round's pairs: what one pattern may bring to a single bucket


class Found(Protocol):
    """What a family has found in one batch of texts."""

    @property
    def term_ids(self) -> NDArray[np.int64]:
        """One for each mention."""

    def pairs(self, round_: int, passed: Admits, wanted: NDArray[np.bool_]) -> Iterator[pa.Table]:
        """`pair_table`s of the wanted mentions. `passed` admits the patterns that earlier rounds kept."""

    def patterns(self, passed: Admits) -> Iterator[pa.Table]:
        """`pattern_id`, `pattern` and `frequency`, of at least the patterns that `passed` admits."""


@dataclass(frozen=True)
class Extractions:
    """What a family finds if it has one round, and few enough patterns to name them all."""

    names: pa.StringArray
    numbers: NDArray[np.int32]  # for each mention, its pattern's place in `names`
    term_ids: NDArray[np.int64]

    def pairs(self, round_: int, passed: Admits, wanted: NDArray[np.bool_]) -> Iterator[pa.Table]:
        numbers = self.numbers[wanted]
        yield pair_table(content_ids(self.names)[numbers], self.term_ids[wanted], np.ones(len(numbers), bool))

    def patterns(self, passed: Admits) -> Iterator[pa.Table]:
        ids, frequencies = content_ids(self.names), np.bincount(self.numbers, minlength=len(self.names))
        yield pa.table({"pattern_id": ids, "pattern": self.names, "frequency": frequencies}).filter(passed(ids))


def pair_table(pattern_ids: NDArray[np.int64], term_ids: NDArray[np.int64], counts: NDArray[np.bool_]) -> pa.Table:
    """Occurrences. One that does not count is only `seen`: it is never published, but later rounds depend on it."""
    return pa.table([pattern_ids, term_ids, counts.astype(np.int64), np.ones(len(counts), np.int64)], RECORD.names)


def summed(pairs: pa.Table) -> pa.Table:
    sums = pairs.group_by(KEYS, use_threads=False).aggregate([("count", "sum"), ("seen", "sum")])
    return sums.rename_columns({"count_sum": "count", "seen_sum": "seen"})


def among(ids: NDArray[np.int64], members: NDArray[np.int64]) -> NDArray[np.bool_]:
    return pc.is_in(ids, pa.array(members)).to_numpy(zero_copy_only=False)


@dataclass(frozen=True)
class Round:
    """One shuffle. What passes in a sample passes in the corpus, so its frequent patterns need no counting:

    `certain` ones pass as `seen`, so only their pairs that count are sent.
    `spread` ones pass outright, so their pairs go to the buckets by term, and hold up no task.
    """

    buckets: int
    min_pair_count: int
    min_pattern_terms: int
    certain: NDArray[np.int64]
    spread: NDArray[np.int64]

    @classmethod
    def plan(cls, sample: Iterable[pa.Table], buckets: int, min_pair_count: int, min_pattern_terms: int) -> "Round":
        nothing = np.empty(0, np.int64)
        pairs = summed(pa.concat_tables([pair_table(nothing, nothing, nothing > 0), *sample]))
        ids, numbers = _numbered(pairs)
        least = max(min_pattern_terms, FREQUENT_SHARE * len(pairs))
        certain, spread = (
            ids[np.bincount(numbers, pairs[name].to_numpy() >= min_pair_count) >= least] for name in ("seen", "count")
        )
        return cls(buckets, min_pair_count, min_pattern_terms, certain, spread)

    def scatter(self, tables: Iterable[pa.Table]) -> Iterator[pa.RecordBatch]:
        """A task's pairs, summed in bounded memory, as rows of `bucket` and `block`."""
        for pairs in combined(tables, KEYS, count="sum", seen="sum"):
            pattern, term, count = (pairs[name].to_numpy() for name in (*KEYS, "count"))
            bucket = np.where(among(pattern, self.spread), pattern ^ term, pattern) % self.buckets
            needless = count == 0
            needless[needless] = among(pattern[needless], self.certain)
            bucket[needless] = self.buckets
            order = np.argsort(bucket.astype(np.min_scalar_type(self.buckets)), kind="stable")  # a radix sort
            sizes = np.bincount(bucket, minlength=self.buckets)[: self.buckets]
            records = _records(pairs)[order]
            offsets = (np.append(0, np.cumsum(sizes)) * RECORD.itemsize).astype(np.int32)
            buffers = [None, pa.py_buffer(offsets), pa.py_buffer(records.view(np.uint8))]
            blocks = pa.Array.from_buffers(pa.binary(), self.buckets, buffers)
            yield pa.record_batch({"bucket": np.arange(self.buckets), "block": blocks}).filter(sizes > 0)

    def gather(self, block: bytes) -> tuple[NDArray[np.int64], pa.Table]:
        """From all of a bucket's pairs: the patterns that pass as `seen`, and the pairs to publish."""
        records = np.frombuffer(block, RECORD)
        pairs = summed(pa.table({name: records[name] for name in RECORD.names or ()}))
        ids, numbers = _numbered(pairs)
        seen, counted = (pairs[name].to_numpy() >= self.min_pair_count for name in ("seen", "count"))
        large = (np.bincount(numbers, counted) >= self.min_pattern_terms) | among(ids, self.spread)
        passing = np.bincount(numbers, seen) >= self.min_pattern_terms
        return ids[passing], pairs.select([*KEYS, "count"]).filter(counted & large[numbers])


def _numbered(pairs: pa.Table) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    encoded = pairs["pattern_id"].combine_chunks().dictionary_encode()
    return encoded.dictionary.to_numpy(), encoded.indices.to_numpy()


def _records(pairs: pa.Table) -> NDArray:
    records = np.empty(len(pairs), RECORD)
    for name in pairs.column_names:
        records[name] = pairs[name].to_numpy()
    return records
