"""The features family as the method reads it: bounded tables in memory, and the units as a stream."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.patterns.features.space import Space, Vectors, from_column, normalised
from lexboot.store.store import Store

BATCH = 40_000


class Features:
    def __init__(self, store: Store) -> None:
        self.store = store

    @cached_property
    def contexts(self) -> pa.Table:
        return self.store.table("features/contexts")

    @cached_property
    def space(self) -> Space:
        return Space.from_table(self.contexts)

    @cached_property
    def sample(self) -> pa.Table:
        """The most widespread units in order, then some of the rest."""
        return self.store.table("features/sample")

    @cached_property
    def words(self) -> pa.Table:
        return self.store.table("features/words")

    @cached_property
    def head_vectors(self) -> Vectors:
        """A row for each of `words`, and a last one of zeros for any other word."""
        return normalised(np.pad(from_column(self.words["vector"]), ((0, 1), (0, 0))))

    @cached_property
    def _word_rows(self) -> dict[str, int]:
        """A phrase's words are in lower case, so each stands for its spelling that is most often a noun."""
        words = self.words.select(["unit", "frequency"])
        order = pc.sort_indices(words, [("frequency", "ascending"), ("unit", "ascending")]).to_pylist()
        units = words["unit"].to_pylist()
        return {units[row].lower(): row for row in order} | {
            unit: row for row, unit in enumerate(units) if unit != unit.lower()
        }

    def word_rows(self, words: list[str]) -> NDArray[np.int64]:
        """Places in `words`, or -1."""
        return np.array([self._word_rows.get(word, -1) for word in words], np.int64)

    def vectors(self, units: pa.Table) -> Vectors:
        if "vector" in units.column_names:
            return normalised(from_column(units["vector"]))
        return self.space.vectors(units)

    def find(self, column: str, values: Iterable[str]) -> pa.Table:
        """The units with these values of `term` or `unit`, in order of unit."""
        wanted = pc.field(column).isin(pa.array(list(values), pa.string()))
        return self.store.table("features/units", where=wanted).sort_by("unit")

    def stream(self) -> Iterator[pa.Table]:
        """Every unit that is a phrase or opens one, or is abbreviated."""
        stands = (pc.field("whole") + pc.field("modifier") > 0) | (pc.list_value_length(pc.field("abbreviations")) > 0)
        held: list[pa.RecordBatch] = []
        for fragment in self.store.dataset("features/units").get_fragments():
            for batch in fragment.to_batches(filter=stands, batch_size=BATCH, batch_readahead=1):
                held.append(batch)
                if sum(map(len, held)) >= BATCH:
                    yield pa.Table.from_batches(held)
                    held = []
        if sum(map(len, held)):
            yield pa.Table.from_batches(held)
