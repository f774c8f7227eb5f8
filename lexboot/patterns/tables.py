"""A family's counts, through its thresholds, to the three published tables."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from lexboot.location import Location
from lexboot.settings import Thresholds
from lexboot.store.store import count_rows


@dataclass(frozen=True)
class Counts:
    terms: DataFrame  # term_id, term, frequency, doc_frequency, spellings
    patterns: DataFrame  # pattern_id, pattern, frequency
    pairs: DataFrame  # pattern_id, term_id, count; one row a pair
    within_limits: bool = False  # the pairs have been through the thresholds already
    every_term: bool = False  # terms without a pair are published too
    resources: ExitStack = field(default_factory=ExitStack)  # what the tables are read from, until they are written


@dataclass(frozen=True)
class Limits:
    """Thresholds in the order of applying them: to terms, to pairs, then to what is left of each pattern."""

    min_term_frequency: int = 1
    min_pair_count: int = 1
    min_pattern_terms: int = 1

    def overridden(self, given: Thresholds) -> "Limits":
        return Limits(**vars(self) | given.model_dump(exclude_none=True))


def stepped(token_count: int, *steps: int) -> int:
    """A threshold that starts at 1, and rises by 1 at each of these sizes of corpus."""
    return 1 + sum(token_count >= step for step in steps)


def write_tables(counts: Counts, limits: Limits, folder: Location) -> dict[str, Any]:
    """Terms and patterns that are left without a pair are left out."""
    with counts.resources:
        return _write_tables(counts, limits, folder)


def _write_tables(counts: Counts, limits: Limits, folder: Location) -> dict[str, Any]:
    terms = counts.terms.filter(F.col("frequency") >= limits.min_term_frequency)
    pairs = counts.pairs if counts.within_limits else _within(counts.pairs, terms, limits)
    pairs = pairs.select("pattern_id", "term_id", "count")
    pairs.write.parquet((folder / "cooccurrences").uri)
    pairs = pairs.sparkSession.read.schema(pairs.schema).parquet((folder / "cooccurrences").uri)

    def paired(rows: DataFrame, key: str) -> DataFrame:
        return rows.join(pairs.select(key).distinct(), key, "left_semi")

    (terms if counts.every_term else paired(terms, "term_id")).write.parquet((folder / "terms").uri)
    paired(counts.patterns, "pattern_id").write.parquet((folder / "patterns").uri)
    sizes = {name: count_rows(folder / name) for name in ("cooccurrences", "terms", "patterns")}
    return sizes | {"thresholds": vars(limits)}


def _within(pairs: DataFrame, terms: DataFrame, limits: Limits) -> DataFrame:
    pairs = pairs.filter(F.col("count") >= limits.min_pair_count)
    if limits.min_term_frequency > 1:
        pairs = pairs.join(terms.select("term_id"), "term_id", "left_semi")
    if limits.min_pattern_terms > 1:  # a join, unlike a window, lets Spark split a frequent pattern among tasks
        large = pairs.groupBy("pattern_id").count().filter(F.col("count") >= limits.min_pattern_terms)
        pairs = pairs.join(large.select("pattern_id"), "pattern_id", "left_semi")
    return pairs
