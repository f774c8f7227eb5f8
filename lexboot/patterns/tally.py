"""Count a family's pairs over the corpus in rounds, applying its thresholds before and inside each shuffle.

The corpus is read once. What the family finds in it stays on the executors' disks, as integers. Each
round leaves the patterns that passed in a sieve, and a last pass names those alone.
"""

import functools
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import Broadcast, StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from lexboot.annotate.tokens import Tokens
from lexboot.patterns.corpus import Batches, Corpus
from lexboot.patterns.counts import term_table
from lexboot.patterns.mentions import Mentions, combined
from lexboot.patterns.pairs import Found, Round
from lexboot.patterns.sieve import Sieve
from lexboot.patterns.tables import Counts, Limits

TOKENS_PER_BUCKET = 500_000  # so that a bucket's size does not grow with the corpus
BUCKETS_PER_TASK = 8
SAMPLE_BATCHES = 2
MAX_BROADCAST_TERMS = 1 << 24  # of 8 bytes; with more, the threshold on terms waits for a join

Mentioned = Callable[[Tokens], Mentions]
Rows = Iterator[pa.RecordBatch]
PICKLED = pa.schema([("pickled", pa.binary())])
TERM_COUNTS = pa.schema({"key": pa.string(), "form": pa.string(), "count": pa.int64(), "documents": pa.int64()})


def tally(
    corpus: Corpus, limits: Limits, find: Callable[[Tokens], Found], mentions: Mentioned | None = None, rounds: int = 1
) -> Counts:
    """A family whose terms are not the corpus's noun phrases gives their `mentions`."""
    with ExitStack() as resources:

        def held(rows: DataFrame) -> DataFrame:
            resources.callback(rows.unpersist)
            return rows.persist(StorageLevel.DISK_ONLY)

        def shared(value: object) -> Broadcast:
            broadcast = corpus.spark.sparkContext.broadcast(value)
            resources.callback(broadcast.destroy)
            return broadcast

        terms = held(_terms(corpus, mentions)) if mentions else corpus.table("phrases")
        frequent = _frequent_terms(terms, limits.min_term_frequency)
        found = held(corpus.map(functools.partial(_find, find, shared(frequent)), PICKLED))
        found.count()  # all tasks at once, where the sample alone would run one
        sample = [pickle.loads(row["pickled"]) for row in found.take(SAMPLE_BATCHES)]
        buckets = corpus.token_count // TOKENS_PER_BUCKET + 1
        sieve, kept = Sieve.empty(corpus.token_count), []
        for number in range(rounds):
            sampled = _pairs(sample, number, sieve)
            round_ = Round.plan(sampled, buckets, limits.min_pair_count, limits.min_pattern_terms)
            scatter = functools.partial(_scatter, round_, number, shared(sieve))
            blocks = found.mapInArrow(scatter, "bucket long, block binary")
            blocks = blocks.repartition(buckets // BUCKETS_PER_TASK + 1, "bucket").sortWithinPartitions("bucket")
            gather = functools.partial(_gather, round_)
            kept.append(held(blocks.mapInArrow(gather, "passing array<long>, pickled binary")))
            sieve.add(round_.certain)
            sieve.add_column(kept[-1].select(F.explode("passing").alias("pattern_id")), "pattern_id")
        pairs = functools.reduce(DataFrame.union, kept).select("pickled")
        names = found.mapInArrow(
            functools.partial(_name, shared(sieve)), "pattern_id long, pattern string, frequency long"
        )
        return Counts(
            terms,
            names.groupBy("pattern_id", "pattern").agg(F.sum("frequency").alias("frequency")),
            pairs.mapInArrow(_unpack, "pattern_id long, term_id long, count long"),
            within_limits=limits.min_term_frequency == 1 or frequent is not None,
            resources=resources.pop_all(),
        )


def _terms(corpus: Corpus, mentions: Mentioned) -> DataFrame:
    def count(batches: Batches) -> Iterator[pa.Table]:
        counts = (mentions(tokens).counts(text_ids) for tokens, text_ids in batches)
        return combined(counts, ["key", "form"], count="sum", documents="sum")

    return term_table(corpus.map(count, TERM_COUNTS))


def _frequent_terms(terms: DataFrame, least: int) -> NDArray[np.int64] | None:
    """Sorted ids, or None to keep every term for now."""
    ids = terms.filter(F.col("frequency") >= least).select("term_id")
    if least == 1 or ids.count() > MAX_BROADCAST_TERMS:
        return None
    return np.sort(ids.toArrow()["term_id"].to_numpy())


def _find(find: Callable[[Tokens], Found], frequent: Broadcast, batches: Batches) -> Iterator[pa.Table]:
    for tokens, _ in batches:
        found = find(tokens)
        wanted = np.ones(len(found.term_ids), bool)
        if frequent.value is not None:
            distinct = pa.array(found.term_ids).dictionary_encode()
            before, after = (np.searchsorted(frequent.value, distinct.dictionary, side) for side in ("left", "right"))
            wanted = (before < after)[distinct.indices.to_numpy()]
        yield pa.table([[pickle.dumps((found, wanted))]], PICKLED)


def _unpickled(rows: Rows) -> Iterator:
    return (pickle.loads(value.as_buffer()) for batch in rows for value in batch["pickled"])


def _pairs(batches: Iterable[tuple[Found, NDArray[np.bool_]]], number: int, sieve: Sieve) -> Iterator[pa.Table]:
    return (table for found, wanted in batches for table in found.pairs(number, sieve.admits, wanted))


def _scatter(round_: Round, number: int, sieve: Broadcast, rows: Rows) -> Rows:
    return round_.scatter(_pairs(_unpickled(rows), number, sieve.value))


def _gather(round_: Round, rows: Rows) -> Rows:
    blocks = (row for batch in rows for row in zip(*batch.to_pydict().values(), strict=True))
    for _, bucket in groupby(blocks, lambda row: row[0]):
        passing, pairs = round_.gather(b"".join(block for _, block in bucket))
        yield pa.record_batch({"passing": pa.array([passing], pa.list_(pa.int64())), "pickled": [pickle.dumps(pairs)]})


def _unpack(rows: Rows) -> Rows:
    return (batch for pairs in _unpickled(rows) for batch in pairs.to_batches(max_chunksize=100_000))


def _name(sieve: Broadcast, rows: Rows) -> Rows:
    tables = (table for found, _ in _unpickled(rows) for table in found.patterns(sieve.value.admits))
    for table in combined(tables, ["pattern_id", "pattern"], frequency="sum"):
        yield from table.to_batches(max_chunksize=100_000)
