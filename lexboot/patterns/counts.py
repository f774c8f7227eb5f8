"""delta/counts: running totals of terms and coordinations, so that a new week costs a week's work.

Rows are only added. A text that leaves the corpus is counted again with a minus sign. The rows that say
which texts are counted go in the same commit as their counts, so nothing is ever counted twice.
"""

import functools
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from lexboot.patterns.connectors import coordination_names
from lexboot.patterns.corpus import Batches, Corpus
from lexboot.patterns.mentions import Mentions, combined
from lexboot.store.delta import Delta
from lexboot.store.store import Result, fingerprint

RULES_VERSION = 2  # of what is counted here; raising it starts the totals afresh

SCHEMA = pa.schema(
    [
        ("kind", pa.string()),  # term, coordination or text
        ("key", pa.string()),  # the term, the coordination's name, or the text's id
        ("form", pa.string()),
        ("count", pa.int64()),
        ("documents", pa.int64()),
        ("text_id", pa.int64()),  # with other_text_id, where to look for examples of a term
        ("other_text_id", pa.int64()),
    ]
)
AGGREGATES = {"count": "sum", "documents": "sum", "text_id": "min", "other_text_id": "max"}


def recipe(annotator: str) -> str:
    return f"{annotator}/{RULES_VERSION}"


def counted(corpus: Corpus, kind: str) -> DataFrame:
    rows = Delta(corpus.job, "counts").read()
    return rows.filter((F.col("recipe") == recipe(corpus.annotator)) & (F.col("kind") == kind))


def update(corpus: Corpus) -> DataFrame | None:
    """Bring the totals in line with the corpus. Returns the rows that this added, if any."""
    store = corpus.job.store
    key = fingerprint(store.manifest.results["delta/sentences"].key, RULES_VERSION)
    if store.is_current("delta/counts", key):
        return None
    store.record("delta/counts", None)
    table, changes = Delta(corpus.job, "counts"), {1: corpus.text_ids}
    if table.exists():
        balance = counted(corpus, "text").groupBy("text_id").agg(F.sum("count").alias("count"))
        held = balance.filter("count > 0").select("text_id")
        changes = {
            1: corpus.text_ids.join(held, "text_id", "left_anti"),
            -1: held.join(corpus.text_ids, "text_id", "left_anti"),
        }
    parts = []
    for sign, text_ids in changes.items():
        count, rows = corpus.texts(text_ids)
        if count:
            parts.append(corpus.map(functools.partial(_count_task, sign), SCHEMA, rows))
    if parts:
        rows = functools.reduce(DataFrame.union, parts)
        table.write(rows.withColumn("recipe", F.lit(recipe(corpus.annotator))))
    store.record("delta/counts", Result(key=key, facts={"recipe": recipe(corpus.annotator)}))
    return table.last_added() if parts else None


def merge(corpus: Corpus) -> None:
    """Replace the partial counts by their sums. Examples are kept from texts that are still in the corpus."""
    table = Delta(corpus.job, "counts")
    rows = table.read().filter(F.col("recipe") == recipe(corpus.annotator))
    for name in ("text_id", "other_text_id"):
        live = corpus.text_ids.select(F.col("text_id").alias("live"))
        rows = rows.join(live, F.col(name) == F.col("live"), "left").drop(name).withColumnRenamed("live", name)
    sums = rows.groupBy("kind", "key", "form", "recipe").agg(
        *(getattr(F, function)(name).alias(name) for name, function in AGGREGATES.items())
    )
    ordered = sums.filter("count > 0").sortWithinPartitions("kind", "key")
    table.write(ordered.select(*SCHEMA.names, "recipe"), "overwrite")


def term_table(counts: DataFrame) -> DataFrame:
    """Partial counts by `key` and `form`, as a table of terms. One shuffle serves both sums."""
    totals = [F.sum("count").alias("count"), F.sum("documents").alias("documents")]
    forms = counts.select("key", "form", "count", "documents").repartition("key").groupBy("key", "form").agg(*totals)
    return (
        forms.filter("count > 0")
        .groupBy("key")
        .agg(*totals, F.sort_array(F.collect_list(F.struct("form", "count"))).alias("spellings"))
        .select(
            F.xxhash64("key").alias("term_id"),
            F.col("key").alias("term"),
            F.col("count").alias("frequency"),
            F.col("documents").alias("doc_frequency"),
            "spellings",
        )
    )


def partial_counts(terms: DataFrame) -> DataFrame:
    """Rows with `spellings`, as `term_table` takes them. A row's documents count once, under its first spelling."""
    documents = F.when(F.col("pos") == 0, F.col("doc_frequency")).otherwise(0).alias("documents")
    spelled = terms.select("term", "doc_frequency", F.posexplode("spellings"))
    return spelled.select(F.col("term").alias("key"), "col.form", "col.count", documents)


def amended(terms: DataFrame, added: DataFrame) -> DataFrame:
    """A table of terms with more partial counts. Only the terms that they touch are shuffled."""
    touched = added.select(F.xxhash64("key").alias("term_id"))
    earlier = partial_counts(terms.join(touched, "term_id", "left_semi"))
    return terms.join(touched, "term_id", "left_anti").union(term_table(earlier.union(added.select(earlier.columns))))


def _count_task(sign: int, batches: Batches) -> Iterator[pa.Table]:
    for table in combined(_count_batches(batches), ["kind", "key", "form"], **AGGREGATES):
        for name in ("count", "documents"):
            table = table.set_column(table.column_names.index(name), name, pc.multiply(table[name], sign))
        yield table.sort_by([("kind", "ascending"), ("key", "ascending")])  # Parquet's statistics then find a term


def _count_batches(batches: Batches) -> Iterator[pa.Table]:
    for tokens, text_ids in batches:
        phrases = Mentions.of(tokens, *tokens.phrases())
        names = coordination_names(phrases)
        parts = {
            "term": phrases.counts(text_ids),
            "coordination": pa.table({"key": names, "count": np.ones(len(names), np.int64)}),
            "text": pa.table(
                {
                    "key": text_ids.cast(pa.string()),
                    "count": np.ones(len(text_ids), np.int64),
                    "text_id": text_ids,
                }
            ),
        }
        kinds = [part.append_column("kind", pa.repeat(kind, len(part))) for kind, part in parts.items()]
        yield pa.concat_tables([SCHEMA.empty_table(), *kinds], promote_options="default")
