"""The coordination family (Ziering, van der Plas and Schütze 2013): a pattern is one distinct set of terms."""

from pyspark.sql import functions as F

from lexboot.patterns.connectors import SEPARATOR
from lexboot.patterns.corpus import Corpus
from lexboot.patterns.counts import counted
from lexboot.patterns.tables import Counts, Limits, stepped


def limits(token_count: int) -> Limits:
    """A small corpus needs its terms that are seen once. In a larger one, they only lead AvgLog astray."""
    return Limits(min_term_frequency=stepped(token_count, 10**7, 10**9), min_pattern_terms=2)


def count(corpus: Corpus, limits: Limits) -> Counts:
    totals = counted(corpus, "coordination").groupBy("key").agg(F.sum("count").alias("frequency"))
    patterns = totals.filter("frequency > 0").select(
        F.xxhash64("key").alias("pattern_id"), F.col("key").alias("pattern"), "frequency"
    )
    members = patterns.withColumn("term", F.explode(F.split("pattern", rf"\Q{SEPARATOR}\E")))
    pairs = members.select("pattern_id", F.xxhash64("term").alias("term_id"), F.col("frequency").alias("count"))
    nothing_to_drop = limits.min_term_frequency == limits.min_pair_count == 1 and limits.min_pattern_terms <= 2
    return Counts(corpus.table("phrases"), patterns, pairs, within_limits=nothing_to_drop)
