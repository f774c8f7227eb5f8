"""The annotate stage: tag, on the executors, the documents that this tagger has not seen."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import SparkFiles
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from lexboot.annotate import packing
from lexboot.annotate.annotator import Annotator
from lexboot.errors import LexbootError
from lexboot.job import Job
from lexboot.settings import AnnotateSettings
from lexboot.spark.session import is_local, tasks_of
from lexboot.store.delta import Delta, rows_for

SCHEMA = pa.schema([("batch", pa.int64()), ("text_id", pa.int64()), *packing.SCHEMA])
TASK_BYTES = 32 << 20  # as stored: small, so that no core idles for long while the last task runs
COMMIT_BYTES_PER_CORE = {"fast": 1 << 30, "stanza": 1 << 25}  # of text: about what a killed job loses


def annotate(job: Job, settings: AnnotateSettings, annotator: str) -> dict[str, Any]:
    """`annotator` is the fingerprint that marks this tagger's rows. Readers take one tagger's rows only."""
    documents, sentences = Delta(job, "documents").read(), Delta(job, "sentences")
    pending = documents.select("batch", "text_id", "bytes")
    if sentences.exists():
        pending = pending.join(annotated(job, annotator).select("text_id"), "text_id", "left_anti")
    pending = pending.persist()
    count, size = pending.agg(F.count("*"), F.sum("bytes")).collect()[0]
    if count:
        tag = functools.partial(_tag, settings.tagger, _ship(job, settings.model), annotator)
        commits = size // (COMMIT_BYTES_PER_CORE[settings.tagger] * job.spark.sparkContext.defaultParallelism) + 1
        for commit in range(commits):
            due, texts = rows_for(documents, pending.filter(F.pmod(F.hash("batch"), commits) == commit), "text_id")
            if not due:
                continue
            rows = texts.select("batch", "text_id", "text").mapInArrow(tag, from_arrow_schema(SCHEMA))
            with tasks_of(job.spark, TASK_BYTES):
                sentences.write(rows.withColumn("annotator", F.lit(annotator)))
    pending.unpersist()
    current = annotated(job, annotator).join(documents.select("text_id"), "text_id", "left_semi")
    totals = current.agg(F.sum("sentence_count").alias("sentences"), F.sum("token_count").alias("tokens"))
    return {"documents_annotated": count} | totals.collect()[0].asDict()


def annotated(job: Job, annotator: str) -> DataFrame:
    """One tagger's rows, among them those of documents that have since left the corpus."""
    return Delta(job, "sentences").read().filter(F.col("annotator") == annotator)


def _ship(job: Job, model: Path | None) -> Path | None:
    """A file of weights travels with the job. A folder of models must be on the executors already."""
    if model is not None and model.is_file() and not is_local(job.spark.sparkContext):
        job.spark.sparkContext.addFile(model.absolute().as_uri())
        return Path(model.name)
    return model and model.absolute()


@functools.lru_cache(maxsize=1)
def _annotator(tagger: str, model: Path | None, fingerprint: str) -> Annotator:
    """Loaded once per Python worker, from the driver's path or else from what came with the job."""
    if model and not (model.is_absolute() and model.exists()):
        model = Path(SparkFiles.get(model.name))
    annotator = Annotator(tagger, model)
    if annotator.fingerprint != fingerprint:
        raise LexbootError(
            f"An executor has the tagger {annotator.fingerprint}, the driver {fingerprint}. "
            "Give both the same lexboot and the same models."
        )
    return annotator


def _tag(
    tagger: str, model: Path | None, fingerprint: str, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        packed = packing.pack(_annotator(tagger, model, fingerprint).tokens(batch["text"]))
        yield pa.record_batch([batch["batch"], batch["text_id"], *packed.columns], schema=SCHEMA)
