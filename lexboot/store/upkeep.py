"""Compaction and vacuum, so that years of weekly runs stay quick and small."""

from typing import Any

from pyspark.sql import functions as F

from lexboot.corpus.deliveries import SECTIONS
from lexboot.corpus.selection import in_force
from lexboot.job import Job
from lexboot.patterns import counts
from lexboot.patterns.extract import open_corpus
from lexboot.stages import require_documents
from lexboot.store.delta import Delta

TABLES = ("deliveries", "documents", "sentences", "counts")
FILE_BYTES = 128 << 20


def compact(job: Job) -> dict[str, Any]:
    """Drop the rows that nothing reads any more, and merge small files. No result changes."""
    tables = {name: table for name in TABLES if (table := Delta(job, name)).exists()}
    before = _file_count(tables)
    deliveries = tables["deliveries"].read().drop(*SECTIONS)
    kept = in_force(deliveries).select("delivery_id")
    tables["deliveries"].change(deliveries.select("delivery_id").subtract(kept), "delivery_id")
    sentences = job.store.result("delta/sentences")
    # While annotation lags behind the documents, the sentences that it vouches for must stay.
    if sentences and sentences.facts["corpus_version"] == require_documents(job).facts["corpus_version"]:
        corpus = open_corpus(job)
        if "counts" in tables:
            counts.update(corpus)  # takes back the texts that have left, which needs their sentences
            counts.merge(corpus)
        tables["sentences"].table().delete(F.col("annotator") != corpus.annotator)
        stored = tables["sentences"].read().select("text_id")
        tables["sentences"].change(stored.subtract(corpus.text_ids), "text_id")
    job.spark.conf.set("spark.databricks.delta.optimize.maxFileSize", str(FILE_BYTES))
    job.spark.conf.set("spark.databricks.delta.optimize.minFileSize", str(FILE_BYTES // 4))
    for name, table in tables.items():
        if name != "counts":  # merged already, and in an order that readers rely on
            table.table().optimize().executeCompaction()
    return {"files_before": before, "files_after": _file_count(tables)}


def vacuum(job: Job, keep_hours: float) -> dict[str, Any]:
    """Delete the files that compaction, replaced documents and killed jobs left behind."""
    # Delta's check guards against a concurrent writer, and the store's lock rules one out.
    job.spark.conf.set("spark.databricks.delta.retentionDurationCheck.enabled", "false")
    cores = job.spark.sparkContext.defaultParallelism  # by default, Delta lists each table with 10,000 tasks
    job.spark.conf.set("spark.sql.sources.parallelPartitionDiscovery.parallelism", cores)
    before = _bytes(job)
    job.store.delete_unpublished()
    for name in TABLES:
        if (table := Delta(job, name)).exists():
            table.table().vacuum(keep_hours)
    return {"bytes_freed": before - _bytes(job)}


def _file_count(tables: dict[str, Delta]) -> int:
    return sum(table.table().detail().collect()[0]["numFiles"] for table in tables.values())


def _bytes(job: Job) -> int:
    files = (job.store.root / "delta").files() + (job.store.root / "versions").files()
    return sum(file.size for file in files if "/_delta_log/" not in file.path)
