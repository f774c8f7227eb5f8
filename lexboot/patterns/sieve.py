"""A set of ids in a fixed number of bits. It never misses a member, so pruning by it loses nothing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

MAX_BITS = 1 << 29  # 64 MiB, on the driver and in each worker; a fuller sieve only prunes less


@dataclass(frozen=True)
class Sieve:
    """An id is a hash already, so its low bits are its place. The number of words is a power of two."""

    words: NDArray[np.int64]

    @classmethod
    def empty(cls, bits: int) -> Self:
        return cls(np.zeros(1 << (min(bits, MAX_BITS - 1) // 64).bit_length(), np.int64))

    def add(self, ids: NDArray[np.int64]) -> None:
        np.bitwise_or.at(self.words, (ids >> 6) & (len(self.words) - 1), 1 << (ids & 63))

    def add_column(self, rows: DataFrame, column: str) -> None:
        """Spark sets the bits, so the driver gets at most one row for each word."""
        place = F.shiftright(column, 6).bitwiseAND(len(self.words) - 1).alias("place")
        bit = F.call_function("shiftleft", F.lit(1).cast("long"), F.col(column).bitwiseAND(63).cast("int"))
        found = rows.groupBy(place).agg(F.bit_or(bit).alias("bits")).toArrow()
        self.words[found["place"].to_numpy()] |= found["bits"].to_numpy()

    def admits(self, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
        return (self.words[(ids >> 6) & (len(self.words) - 1)] >> (ids & 63) & 1).astype(bool)
