"""The part of a family's tables that lies around a few terms."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.names import Family
from lexboot.patterns.mentions import content_ids
from lexboot.store.store import Store


def ids_of(terms: Iterable[str] | pa.ChunkedArray) -> pa.Int64Array:
    return pa.array(content_ids(terms if isinstance(terms, pa.ChunkedArray) else pa.array(terms, pa.string())))


def pairs(store: Store, family: Family, key: str, ids: Any) -> pa.Table:
    """The (pattern_id, term_id) pairs in which `key` is one of these."""
    return store.table(f"{family}/cooccurrences", ["pattern_id", "term_id"], pc.field(key).isin(ids))


def pair_counts(store: Store, family: Family, key: str, ids: pa.Int64Array) -> NDArray[np.int64]:
    """For each pattern its distinct terms, or for each term its patterns."""
    found = store.table(f"{family}/cooccurrences", [key], pc.field(key).isin(ids))[key]
    return np.bincount(pc.index_in(found, ids).to_numpy(), minlength=len(ids))


def around(store: Store, family: Family, term_ids: pa.Int64Array) -> pa.Table:
    """Every pair of every pattern that extracts one of these terms."""
    return pairs(store, family, "pattern_id", pairs(store, family, "term_id", term_ids)["pattern_id"].unique())


def pattern_names(store: Store, family: Family, ids: list[int]) -> dict[int, str]:
    wanted = pc.field("pattern_id").isin(pa.array(ids, pa.int64()))
    return dict(
        zip(*store.table(f"{family}/patterns", ["pattern_id", "pattern"], wanted).to_pydict().values(), strict=True)
    )
