"""A family's table as a sparse matrix in memory, read without Spark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy import sparse

from lexboot.store.store import Store


def bytes_needed(facts: dict[str, Any], classes: int = 1) -> int:
    """The peak, from the counts that the store keeps for a family: loading, then each class's state."""
    pairs, patterns, terms = facts["cooccurrences"], facts["patterns"], facts["terms"]
    fixed = (200 + 16 * classes) << 20  # Numba, and arrays rounded up to huge pages
    return int(fixed + 24 * pairs + (56 + 24 * classes) * patterns + (102 + 32 * classes) * terms)


@dataclass(frozen=True)
class Matrix:
    """Patterns in order of id, by terms in order of frequency (highest first) and then of UTF-8 bytes."""

    pattern_ids: NDArray[np.int64]
    term_ids: NDArray[np.int64]
    by_pattern: sparse.csr_array

    @classmethod
    def load(cls, store: Store, family: str, with_counts: bool = False) -> Self:
        terms = store.table(f"{family}/terms", ["term_id", "frequency", "term"])
        order = pc.sort_indices(terms, [("frequency", "descending"), ("term", "ascending")])
        term_ids = terms["term_id"].take(order).to_numpy()
        pattern_ids = np.sort(store.table(f"{family}/patterns", ["pattern_id"])["pattern_id"].to_numpy())
        del terms, order
        pa.default_memory_pool().release_unused()
        rows, columns = np.empty((2, store.dataset(f"{family}/cooccurrences").count_rows()), np.int32)
        values = np.ones(len(rows), np.int64 if with_counts else bool)
        pattern_index, term_index, done = pd.Index(pattern_ids), pd.Index(term_ids), 0
        for batch in _batches(store, f"{family}/cooccurrences", ["pattern_id", "term_id", "count"][: 2 + with_counts]):
            part = slice(done, done := done + len(batch))
            rows[part] = pattern_index.get_indexer(batch["pattern_id"].to_numpy())
            columns[part] = term_index.get_indexer(batch["term_id"].to_numpy())
            if with_counts:
                values[part] = batch["count"].to_numpy()
        shape = (len(pattern_ids), len(term_ids))
        return cls(pattern_ids, term_ids, sparse.csr_array((values, (rows, columns)), shape=shape))

    @cached_property
    def by_term(self) -> sparse.csc_array:
        return self.by_pattern.tocsc()

    def numbers(self, term_ids: Sequence[int]) -> NDArray[np.int64]:
        """The columns of those of these terms that the table has."""
        return np.flatnonzero(np.isin(self.term_ids, np.array(term_ids, np.int64)))


def _batches(store: Store, table: str, columns: list[str]) -> Iterator[pa.RecordBatch]:
    """A dataset's scanner would read far ahead of the caller, and raise the peak of memory."""
    for part in store.parts(table):
        with pq.ParquetFile(part, filesystem=store.root.filesystem, pre_buffer=False) as file:
            yield from file.iter_batches(columns=columns)
