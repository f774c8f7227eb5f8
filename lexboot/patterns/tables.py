"""A family's counts, through its thresholds, to the three published tables."""

from dataclasses import dataclass
from typing import Any

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from lexboot.location import Location
from lexboot.settings import Thresholds


@dataclass(frozen=True)
class Counts:
    terms: DataFrame  # term_id, term, frequency, doc_frequency, spellings
    patterns: DataFrame  # pattern_id, pattern, frequency
    pairs: DataFrame  # pattern_id, term_id, count; one row a pair


@dataclass(frozen=True)
class Limits:
    """Thresholds in the order of applying them: to terms, to pairs, then to what is left of each pattern."""

    min_term_frequency: int = 1
    min_pair_count: int = 1
    min_pattern_terms: int = 1

    def overridden(self, given: Thresholds) -> "Limits":
        return Limits(**vars(self) | given.model_dump(exclude_none=True))


def write_tables(counts: Counts, limits: Limits, folder: Location) -> dict[str, Any]:
    """Terms and patterns that are left without a pair are left out."""
    terms = counts.terms.filter(F.col("frequency") >= limits.min_term_frequency)
    pairs = counts.pairs.filter(F.col("count") >= limits.min_pair_count)
    if limits.min_term_frequency > 1:
        pairs = pairs.join(terms.select("term_id"), "term_id", "left_semi")
    if limits.min_pattern_terms > 1:
        size = F.count("*").over(Window.partitionBy("pattern_id"))
        pairs = pairs.withColumn("size", size).filter(F.col("size") >= limits.min_pattern_terms)
    written = {"cooccurrences": _write(pairs.select("pattern_id", "term_id", "count"), folder / "cooccurrences")}
    for name, rows, key in (("terms", terms, "term_id"), ("patterns", counts.patterns, "pattern_id")):
        used = written["cooccurrences"].select(key).distinct()
        written[name] = _write(rows.join(used, key, "left_semi"), folder / name)
    return {name: rows.count() for name, rows in written.items()} | {"thresholds": vars(limits)}


def _write(rows: DataFrame, folder: Location) -> DataFrame:
    rows.write.parquet(folder.uri)
    return rows.sparkSession.read.schema(rows.schema).parquet(folder.uri)
