"""A store with a made-up coordination table of any size, shaped like that of real patents.

A coordination has three terms on average, and a few have hundreds. Terms follow Zipf's law, so most are
seen once, and a coordination takes most of its terms from one topic.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from lexboot.patterns.mentions import content_ids
from lexboot.store.store import Result, Store

PATTERNS_PER_PART = 500_000
LONGEST = 400
TOPICS = 20
ON_TOPIC = 0.8
FLAT_HEAD = 30  # Mandelbrot's correction to Zipf's law


def names(prefix: str, numbers: NDArray) -> pa.Array:
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def seeds(classes: int = 1) -> dict[str, list[str]]:
    """The ten most frequent terms of a topic for each class."""
    return {f"topic{c}": names("synthetic term n", c + TOPICS * np.arange(10)).to_pylist() for c in range(classes)}


def build(folder: Path, patterns: int) -> Store:
    store, versions = Store(folder, create=True), {"corpus_version": "synthetic", "annotator": "none"}
    with store.writing():
        for name in ("delta/documents", "delta/sentences"):
            store.record(name, Result(key="synthetic", facts=versions | {"documents": 1, "bytes": 1, "settings": {}}))
        with store.publishing("tables/coordination", "synthetic") as (tables, facts):
            facts.update(_write_tables(Path(tables.path), patterns) | versions)
    return store


def _write_tables(folder: Path, patterns: int) -> dict[str, int]:
    def write(table: str, part: int, **columns: object) -> None:
        (folder / table).mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), folder / table / f"{part}.parquet", row_group_size=250_000)

    random, vocabulary = np.random.default_rng(0), 2 * patterns
    parts = []
    for first in range(0, patterns, PATTERNS_PER_PART):
        count = min(PATTERNS_PER_PART, patterns - first)
        rows = np.repeat(np.arange(count), (1 + random.zipf(2.45, count)).clip(max=LONGEST))
        ranks = (FLAT_HEAD * (1 + vocabulary / FLAT_HEAD) ** random.random(len(rows)) - FLAT_HEAD).astype(np.int64)
        topics = np.where(
            random.random(len(rows)) < ON_TOPIC, random.integers(TOPICS, size=count)[rows], ranks % TOPICS
        )
        keys = np.sort(rows << 32 | ranks - ranks % TOPICS + topics)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        parts.append((random.integers(-(2**63), 2**63, count), keys >> 32, keys & 0xFFFFFFFF))
    frequencies = np.bincount(np.concatenate([ranks for _, _, ranks in parts]))
    term_ids = np.zeros(len(frequencies), np.int64)
    used = random.permutation(np.flatnonzero(frequencies))
    for part, ranks in enumerate(np.array_split(used, len(parts))):
        terms, frequency = names("synthetic term n", ranks), frequencies[ranks]
        term_ids[ranks] = content_ids(terms)
        spellings = pa.StructArray.from_arrays([terms, frequency], ["form", "count"])
        spelt = pa.ListArray.from_arrays(np.arange(len(terms) + 1), spellings)
        write("terms", part, term_id=term_ids[ranks], term=terms, frequency=frequency, spellings=spelt)
    for part, (ids, rows, ranks) in enumerate(parts):
        write("patterns", part, pattern_id=ids, pattern=names("synthetic coordination of terms n", ids))
        write("cooccurrences", part, pattern_id=ids[rows], term_id=term_ids[ranks], count=np.ones_like(rows))
    return {"terms": len(used), "patterns": patterns, "cooccurrences": sum(len(rows) for _, rows, _ in parts)}
