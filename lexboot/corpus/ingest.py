"""The ingest stage: read the files that are new, then bring the documents in line with all that was read."""

import heapq
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from lexboot.corpus import deliveries, ledger, selection
from lexboot.corpus.listing import CorpusFile
from lexboot.job import Job
from lexboot.store.delta import Delta, rows_for
from lexboot.store.store import fingerprint

TASK_BYTES = 64 << 20
COMMIT_BYTES_PER_CORE = 2 << 30  # of files: what a killed job loses at most


def ingest(job: Job, files: list[CorpusFile]) -> dict[str, Any]:
    """Returns the facts about the corpus. Each step looks at the tables, so any may be cut short and rerun."""
    log, before = Delta(job, "deliveries"), job.store.result("delta/documents")
    if before is None and log.exists():  # cut short, so tables/files may lag behind what was read
        _publish(job, "files", _files(selection.in_force(log.read())))
    job.store.record("delta/documents", None)
    new = ledger.unread(job.store, files, job.settings.corpus)
    if new or not log.exists():
        size = sum(file.size for file in new)
        for share in _spread(new, 1 + size // (COMMIT_BYTES_PER_CORE * job.spark.sparkContext.defaultParallelism)):
            reading = log.version() + 1
            log.write(_read(job, share, reading), turn=reading)

    judged = selection.judge(selection.in_force(log.read().drop(*deliveries.SECTIONS)), job.settings.corpus).persist()
    try:
        facts, status = _count(judged), F.col("status")
        kept, place = judged.filter(status == "document"), ["file", "position", "doc_id"]
        if before is None or before.facts["corpus_version"] != facts["corpus_version"]:
            _update_documents(job, kept)
        _publish(job, "documents", kept.select("doc_id", *deliveries.METADATA, "aliases"))
        _publish(job, "skipped", judged.filter(status == "skipped").select(*place, "reason"))
        faulty = judged.filter(status.isin("broken", "incomplete"))
        _publish(job, "quarantine", faulty.select(*place, F.col("reason").alias("cause")))
        _publish(job, "files", _files(judged))
        return facts | {"files_read": len(new)}
    finally:
        judged.unpersist()


def _spread(files: list[CorpusFile], count: int) -> list[list[CorpusFile]]:
    """At most `count` shares of about equal size: the largest file first, to the lightest share."""
    shares: list[list[CorpusFile]] = [[] for _ in range(max(1, min(count, len(files))))]
    loads = [(0, share) for share in range(len(shares))]
    for file in sorted(files, key=lambda file: -file.size):
        load, share = loads[0]
        shares[share].append(file)
        heapq.heapreplace(loads, (load + file.size + 1, share))
    return shares


def _read(job: Job, files: list[CorpusFile], reading: int) -> DataFrame:
    """The driver hands out paths, and the executors stream them."""
    context, settings = job.spark.sparkContext, job.settings.corpus
    tasks = _spread(files, max(context.defaultParallelism, sum(file.size for file in files) // TASK_BYTES))
    shared = context.broadcast(tasks)

    def read(numbers: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for task in (number for batch in numbers for number in batch["id"].to_pylist()):
            batch = reading << deliveries.TASK_BITS | task
            yield from deliveries.read_deliveries(shared.value[task], settings, batch)

    return job.spark.range(len(tasks), numPartitions=len(tasks)).mapInArrow(read, from_arrow_schema(deliveries.SCHEMA))


def _count(judged: DataFrame) -> dict[str, Any]:
    groups = (
        judged.groupBy("status", F.when(F.col("status") == "skipped", F.col("reason")).alias("reason"))
        .agg(F.count("*").alias("rows"), F.bit_xor("row_id").alias("digest"), F.sum("bytes").alias("bytes"))
        .collect()
    )
    by_status = {group["status"]: group for group in groups}
    kept = by_status.get("document", {"rows": 0, "digest": 0, "bytes": 0})
    counts = {status: group["rows"] for status, group in by_status.items()}
    return {
        "corpus_version": fingerprint(kept["rows"], kept["digest"]),
        "documents": kept["rows"],
        "bytes": kept["bytes"],
        "files": counts.get("complete", 0),
        "incomplete_files": counts.get("incomplete", 0),
        "quarantined": counts.get("broken", 0),
        "skipped": dict(sorted((group["reason"], group["rows"]) for group in groups if group["reason"])),
    }


def _files(in_force: DataFrame) -> DataFrame:
    """How the latest reading of each file went."""
    status = F.col("status")
    return (
        in_force.filter("latest")
        .groupBy("file", "stamp", "reading")
        .agg(
            F.bool_or(status == "complete").alias("complete"),
            F.count_if(~status.isin("complete", "incomplete")).alias("records"),
            F.count_if(status == "broken").alias("broken"),
            F.min(F.when(status == "broken", F.concat_ws(": ", "position", "reason"))).alias("example"),
            F.min(F.when(status == "incomplete", F.col("reason"))).alias("cause"),
        )
    )


def _update_documents(job: Job, kept: DataFrame) -> None:
    documents, gone = Delta(job, "documents"), None
    wanted = kept.select("batch", "delivery_id", "row_id")
    if documents.exists():
        held = documents.read().select("row_id")
        gone = held.join(wanted, "row_id", "left_anti")
        wanted = wanted.join(held, "row_id", "left_anti")
    count, source = rows_for(Delta(job, "deliveries").read(), wanted, "delivery_id")
    text = F.concat_ws("\n\n", *selection.sections(job.settings.corpus))
    added = selection.with_ids(source, job.settings.corpus).select(
        "batch", "doc_id", "title", text.alias("text"), "text_id", "row_id", "bytes"
    )
    if gone is None or (not documents.change(gone, "row_id", added) and count):
        documents.write(added)


def _publish(job: Job, name: str, rows: DataFrame) -> None:
    with job.store.publishing(f"tables/{name}", key="") as (folder, _):
        rows.write.parquet(folder.uri)
