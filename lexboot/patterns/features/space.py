"""The vector space of contexts: counts are damped, weighted by rarity and reduced by an SVD. No Spark here."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from lexboot.patterns.features.contexts import AS_HEAD
from lexboot.patterns.features.schema import triples

Vectors = NDArray[np.float32]

MAX_CONTEXTS = 60_000
DIMENSIONS = 256
HEAD_DIMENSIONS = 96
UNITS_PER_DIMENSION = 12  # so that a small corpus's space still generalises
DAMPING, RARITY = 0.55, 0.35  # exponents


def normalised(vectors: Vectors) -> Vectors:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-9)[:, None]


def to_column(vectors: Vectors) -> pa.Array:
    """Only a vector's direction matters, so a byte for each dimension will do."""
    scaled = np.rint(vectors * (127 / np.abs(vectors).max(1, keepdims=True, initial=1e-9))).astype(np.int8)
    return pa.FixedSizeBinaryArray.from_buffers(pa.binary(scaled.shape[1]), len(scaled), [None, pa.py_buffer(scaled)])


def from_column(column: pa.ChunkedArray, dtype: type = np.int8) -> Vectors:
    rows = column.combine_chunks()
    values = np.frombuffer(rows.buffers()[1], np.uint8).reshape(-1, rows.type.byte_width)
    return values[rows.offset : rows.offset + len(rows)].view(dtype).astype(np.float32)


@dataclass(frozen=True)
class Space:
    context_ids: NDArray[np.int64]
    weights: NDArray[np.float32]
    basis: Vectors  # a row for each context

    @classmethod
    def fit(cls, units: pa.Table) -> Self:
        from sklearn.utils.extmath import randomized_svd

        _, context, count = triples(units)
        own = context < AS_HEAD
        ids, place, spread = np.unique(context[own], return_inverse=True, return_counts=True)
        kept = np.sort(np.argsort(-spread, kind="stable")[:MAX_CONTEXTS])
        weights = (np.bincount(place, count[own] ** DAMPING)[kept] + 5) ** -RARITY
        weighted = cls(ids[kept], weights.astype(np.float32), np.zeros((0, 0), np.float32)).weighted(units)
        weighted /= np.sqrt((weighted**2).sum(1)).clip(1e-9)[:, None]
        dimensions = min(DIMENSIONS, len(kept), 1 + len(units) // UNITS_PER_DIMENSION)
        with threadpool_limits(1):  # the order of a sum must not depend on the machine's cores
            _, strengths, basis = randomized_svd(weighted.tocsr(), dimensions, n_iter=2, random_state=0)
        rounded = (basis.T / np.sqrt(strengths.clip(1e-3))).astype(np.float16)  # as it is stored
        return cls(ids[kept], weights.astype(np.float32), np.ascontiguousarray(rounded, np.float32))

    @classmethod
    def from_table(cls, table: pa.Table) -> Self:
        return cls(table["context_id"].to_numpy(), table["weight"].to_numpy(), from_column(table["basis"], np.float16))

    def to_table(self) -> pa.Table:
        halves = pa.py_buffer(self.basis.astype(np.float16))
        basis = pa.Array.from_buffers(pa.binary(2 * self.basis.shape[1]), len(self.basis), [None, halves])
        return pa.table({"context_id": self.context_ids, "weight": self.weights, "basis": basis})

    def weighted(self, units: pa.Table, as_head: bool = False) -> sparse.csr_array:
        """Units by contexts. With `as_head`, the contexts of the phrases that a word ends are added to its own."""
        row, context, count = triples(units)
        column = pc.index_in(context & ~AS_HEAD if as_head else context, pa.array(self.context_ids))
        column = column.fill_null(-1).to_numpy()
        known = column >= 0
        matrix = sparse.csr_array(
            (count[known].astype(np.float32), (row[known].astype(np.int32), column[known])),
            shape=(len(units), len(self.context_ids)),
        )
        matrix.data = matrix.data**DAMPING * self.weights[matrix.indices]
        return matrix

    def vectors(self, units: pa.Table) -> Vectors:
        return normalised(self.weighted(units) @ self.basis)

    def head_vectors(self, words: pa.Table) -> Vectors:
        return normalised(self.weighted(words, as_head=True) @ np.ascontiguousarray(self.basis[:, :HEAD_DIMENSIONS]))
