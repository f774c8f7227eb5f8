"""The ingest stage: read the files that are new, then bring the documents in line with all that was read."""

import heapq
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from lexboot.corpus import deliveries, selection
from lexboot.corpus.listing import CorpusFile
from lexboot.corpus.read import Columns
from lexboot.job import Job
from lexboot.store.delta import Delta, rows_for
from lexboot.store.store import fingerprint

TASK_BYTES = 256 << 20
TOLERATED_BROKEN = 3  # so few never fail a dump, unless they are most of it
MAX_REPORTED = 5


def ingest(job: Job, files: list[CorpusFile]) -> dict[str, Any]:
    """Returns the facts about the corpus. Each step looks at the tables, so any may be cut short and rerun."""
    settings, log = job.settings.corpus, Delta(job, "deliveries")
    columns = Columns(settings.id_column, settings.text_column)
    listed = job.spark.createDataFrame(
        pa.table(
            [[str(file.location) for file in files], [deliveries.stamp(file, columns) for file in files]],
            pa.schema([("file", pa.string()), ("stamp", pa.string())]),
        )
    )
    job.store.record("delta/documents", None)
    new, reading = files, 0
    if log.exists():
        marks = log.read().filter(F.col("status").isin("complete", "incomplete"))
        marks = selection.in_force(marks.select("batch", "file", "stamp", "status", "doc_id"))
        done = marks.filter("status = 'complete'").join(listed, ["file", "stamp"], "left_semi")
        names = set(done.select("file").toArrow()["file"].to_pylist())  # no more than were listed
        new = [file for file in files if str(file.location) not in names]
        reading = log.table().history(1).collect()[0]["version"] + 1
    if new or not log.exists():
        log.write(_read(job, new, columns, reading))

    judged = selection.judge(selection.in_force(log.read().drop(*deliveries.SECTIONS)), settings).persist()
    try:
        facts = _count(judged) | {"files_read": len(new), "damage": _damage(job, judged, listed)}
        kept = judged.filter("status = 'document'")
        _update_documents(job, kept)
        _publish(job, judged, facts)
        return facts
    finally:
        judged.unpersist()


def _read(job: Job, files: list[CorpusFile], columns: Columns, reading: int) -> DataFrame:
    """The driver hands out paths, the largest first to the lightest task, and the executors stream them."""
    cores = job.spark.sparkContext.defaultParallelism
    count = max(1, min(len(files), max(cores, sum(file.size for file in files) // TASK_BYTES)))
    tasks: list[list[CorpusFile]] = [[] for _ in range(count)]
    loads = [(0, task) for task in range(count)]
    for file in sorted(files, key=lambda file: -file.size):
        load, task = loads[0]
        tasks[task].append(file)
        heapq.heapreplace(loads, (load + file.size + 1, task))
    shared = job.spark.sparkContext.broadcast(tasks)

    def read(numbers: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for task in (number for batch in numbers for number in batch["id"].to_pylist()):
            batch = reading << deliveries.TASK_BITS | task
            yield from deliveries.read_deliveries(shared.value[task], columns, batch)

    return job.spark.range(count, numPartitions=count).mapInArrow(read, from_arrow_schema(deliveries.SCHEMA))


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


def _damage(job: Job, judged: DataFrame, listed: DataFrame) -> list[str]:
    """What is wrong with the files that this job was given. It is said again until they are mended or removed."""
    status, share = F.col("status"), job.settings.corpus.max_broken_share
    place = F.concat_ws(", ", "file", F.nullif("position", F.lit("")))
    totals = (
        judged.join(listed.select("file"), "file", "left_semi")
        .rollup("file")
        .agg(
            F.count_if(status == "broken").alias("broken"),
            F.count_if(status.isin("document", "skipped", "broken")).alias("records"),
            F.min(F.when(status == "broken", F.concat_ws(": ", place, "reason"))).alias("example"),
            F.min(F.when(status == "incomplete", F.col("reason"))).alias("cut"),
        )
    )
    broken, records, is_total = F.col("broken"), F.col("records"), F.col("file").isNull()
    too_many = (broken > share * records) & ((broken > TOLERATED_BROKEN) | (is_total & (2 * broken > records)))
    rows = totals.filter(too_many | (F.col("cut").isNotNull() & ~is_total)).withColumn("too_many", too_many)
    found = rows.orderBy(F.col("file").asc_nulls_last()).limit(MAX_REPORTED).collect()
    if any(row["file"] and row["too_many"] for row in found):
        found = [row for row in found if row["file"]]  # the total would only repeat them
    return [
        f"{row['broken']:,} of {row['records']:,} records are broken, and are in tables/quarantine. "
        f"For example {row['example']}"
        if row["too_many"]
        else f"{row['file']} is incomplete, and will be read again: {row['cut']}"
        for row in found
    ]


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


def _publish(job: Job, judged: DataFrame, facts: dict[str, Any]) -> None:
    status, place = F.col("status"), ["file", "position", "doc_id"]
    tables = {
        "documents": judged.filter(status == "document").select("doc_id", *deliveries.METADATA, "aliases"),
        "skipped": judged.filter(status == "skipped").select(*place, "reason"),
        "quarantine": judged.filter(status.isin("broken", "incomplete")).select(*place, F.col("reason").alias("cause")),
    }
    for name, rows in tables.items():
        with job.store.publishing(f"tables/{name}", facts["corpus_version"]) as (folder, _):
            rows.write.parquet(folder.uri)
