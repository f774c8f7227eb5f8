"""Add up partial profiles: within a task, and after the shuffle. No Spark here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from lexboot.annotate.packing import blobs
from lexboot.patterns.features.schema import COUNTS, PARTIAL, UNITS, triples
from lexboot.patterns.mentions import groups

KEYS = ("term", "unit", "form", "abbreviation")
SUMS = ("definitions", *COUNTS)
MAX_HELD_PAIRS = 6_000_000
MAX_CONTEXTS = 2000  # a unit's most frequent
NONE = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Partial:
    """Rows of counts, and a matrix of the same rows by context ids."""

    rows: pa.Table
    contexts: sparse.csr_array

    @classmethod
    def of(cls, columns: Mapping[str, Any], row: NDArray = NONE, context: NDArray = NONE, count: Any = None) -> Self:
        size = len(columns["term"])
        blank = dict.fromkeys(KEYS, pa.repeat("", size)) | dict.fromkeys(SUMS, np.zeros(size, np.int64))
        counts = np.ones(len(row), np.int32) if count is None else count
        return cls(pa.table(blank | dict(columns)), _matrix(row, context, counts, size))

    @classmethod
    def from_table(cls, table: pa.Table) -> Self:
        return cls.of({name: table[name] for name in KEYS + SUMS}, *triples(table))

    def to_table(self) -> pa.Table:
        return _with_contexts(self.rows, self.contexts).cast(PARTIAL)


def _matrix(row: NDArray, context: NDArray, count: NDArray, size: int) -> sparse.csr_array:
    return sparse.csr_array((count, (row, context)), shape=(size, np.iinfo(np.int64).max))


def _with_contexts(rows: pa.Table, contexts: sparse.csr_array) -> pa.Table:
    rows = rows.append_column("contexts", blobs(contexts.indices, contexts.indptr))
    return rows.append_column("counts", blobs(contexts.data, contexts.indptr))


def merge(parts: list[Partial], keys: tuple[str, ...] = KEYS) -> tuple[Partial, NDArray[np.int32]]:
    """The sums by `keys`, and where each row went."""
    rows = pa.concat_tables([part.rows for part in parts])
    joined = pc.binary_join_element_wise(*(rows[key] for key in keys), "\n").combine_chunks()
    group, example, _ = groups(joined.dictionary_encode().indices.to_numpy())
    columns = {key: rows[key].take(example) for key in keys}
    columns |= {name: np.bincount(group, rows[name].to_numpy(), len(example)).astype(np.int64) for name in SUMS}
    row = np.repeat(group, np.concatenate([np.diff(part.contexts.indptr) for part in parts]))
    context, count = (np.concatenate([getattr(p.contexts, name) for p in parts]) for name in ("indices", "data"))
    return Partial.of(columns, row, context, count), group


def merged(batches: Iterable[list[Partial]]) -> Iterator[pa.Table]:
    """A task's profiles, added up in bounded memory before Spark sees them."""
    held: list[Partial] = []
    for parts in batches:
        held += parts
        if sum(part.contexts.nnz + 4 * len(part.rows) for part in held) > MAX_HELD_PAIRS:
            yield merge(held)[0].to_table()
            held = []
    if held:
        yield merge(held)[0].to_table()


def finished(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Partial rows in order of unit, to one row a unit."""
    carried: list[Partial] = []
    for batch in batches:
        table = pa.table(batch)
        is_last = pc.field("unit") == table["unit"][-1]
        if len(done := table.filter(~is_last)):
            yield from _units([*carried, Partial.from_table(done)]).to_batches()
            carried = []
        elif carried and carried[0].rows["unit"][0] != table["unit"][-1]:
            yield from _units(carried).to_batches()
            carried = []
        carried = [merge([*carried, Partial.from_table(table.filter(is_last))])[0]]
    if carried:
        yield from _units(carried).to_batches()


def _units(parts: list[Partial]) -> pa.Table:
    whole, group = merge(parts, ("term", "unit"))
    rows = pa.concat_tables([part.rows for part in parts]).append_column("group", pa.array(group))
    tallies = {"spellings": ("form", "frequency"), "abbreviations": ("abbreviation", "definitions")}
    table = _with_contexts(whole.rows, _most_frequent(whole.contexts))
    for name, (key, count) in tallies.items():
        sums = rows.filter(pc.field(count) > 0).group_by(["group", key], use_threads=False).aggregate([(count, "sum")])
        sums = sums.sort_by([("group", "ascending"), (key, "ascending")])
        items = pa.StructArray.from_arrays(
            [sums[key].combine_chunks(), sums[f"{count}_sum"].combine_chunks()], ["form", "count"]
        )
        bounds = np.searchsorted(sums["group"].to_numpy(), np.arange(len(table) + 1))
        table = table.append_column(name, pa.ListArray.from_arrays(pa.array(bounds, pa.int32()), items))
    # A part of a phrase that never stands alone must be a word, or recur, or be abbreviated.
    is_word = ~pc.match_substring(pc.field("unit"), " ")
    stands = (pc.field("whole") > 0) | (pc.field("frequency") > 2) | (pc.field("definitions") > 0)
    return table.filter(stands | (is_word & (pc.field("written") > 0))).select(UNITS.names).cast(UNITS)


def _most_frequent(contexts: sparse.csr_array) -> sparse.csr_array:
    for row in np.flatnonzero(np.diff(contexts.indptr) > MAX_CONTEXTS):
        counts = contexts.data[contexts.indptr[row] : contexts.indptr[row + 1]]
        counts[np.argsort(-counts, kind="stable")[MAX_CONTEXTS:]] = 0
    contexts.eliminate_zeros()
    return contexts
