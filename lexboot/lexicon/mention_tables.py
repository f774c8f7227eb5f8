"""A store's mentions and their counts, on Spark."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from lexboot.job import Job
from lexboot.lexicon.lookup import Matcher
from lexboot.location import Location
from lexboot.store.delta import Delta, rows_for
from lexboot.store.lexicons import Lexicon

MENTIONS = "doc_id string, start int, end int, term string, class string"
TEXT = ["doc_id", "text_id"]
SUBCLASS = 4  # characters of a code: A61K
COUNTS = {"counts_by_term": [], "counts_by_year": ["year"], "counts_by_code": ["year", "code"]}


def write_tables(
    job: Job, lexicon: Lexicon, top: int | None, previous: Location | None, folder: Location
) -> tuple[int, dict[str, int]]:
    """Returns how many documents were tagged, and the totals. `previous` has mentions by the same lexicon."""
    texts, read = Delta(job, "documents").read(), job.spark.read.parquet

    def write(name: str, rows: DataFrame) -> DataFrame:
        rows.write.parquet((folder / name).uri)
        return job.spark.read.schema(rows.schema).parquet((folder / name).uri)

    pending = texts.select("batch", "row_id", *TEXT)
    if previous:
        done = read((previous / "documents").uri).select(*TEXT)
        pending = pending.join(done, TEXT, "left_anti")
    tagged, new = rows_for(texts, pending, "row_id")
    mentions = _tag(job, Matcher(lexicon.rows, top), new)
    if previous:
        gone = done.join(texts.select(*TEXT), TEXT, "left_anti")
        mentions = mentions.unionByName(read((previous / "mentions").uri).join(gone, "doc_id", "left_anti"))
    mentions = write("mentions", mentions)

    subclasses = F.array_sort(F.array_distinct(F.transform("codes", lambda code: F.substring(code, 1, SUBCLASS))))
    documents = write(
        "documents",
        read(job.store.folder("tables/documents").uri)
        .join(texts.select(*TEXT), "doc_id", "inner")
        .select(
            *TEXT,
            F.year("date").alias("year"),
            subclasses.alias("codes"),
            F.lit(lexicon.version).alias("lexicon_version"),
        ),
    )
    uses = (
        mentions.groupBy("doc_id", "class", "term")
        .count()
        .join(documents.select("doc_id", "year", "codes"), "doc_id", "inner")
        .persist()
    )
    try:
        for name, keys in COUNTS.items():
            rows = uses.withColumn("code", F.explode_outer("codes")) if "code" in keys else uses
            sums = [F.sum("count").alias("mentions"), F.count("*").alias("documents")]
            write(name, rows.groupBy("class", "term", *keys).agg(*sums))
    finally:
        uses.unpersist()
    return tagged, {"documents": documents.count(), "mentions": mentions.count()}


def _tag(job: Job, matcher: Matcher, texts: DataFrame) -> DataFrame:
    shared = job.spark.sparkContext.broadcast(matcher)

    def tag(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            found = shared.value.find(batch["text"])
            yield from found.set_column(0, "doc_id", batch["doc_id"].take(found["text_index"])).to_batches()

    return texts.select("doc_id", "text").mapInArrow(tag, MENTIONS)
