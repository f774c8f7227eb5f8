"""Which of the delivered documents make up the corpus. It depends on their content, never on their order."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from lexboot.corpus.deliveries import METADATA, SECTIONS, TASK_BITS
from lexboot.settings import CorpusSettings

# At these offices A1, B1 and their corrections share a number, which links them where a format has no application.
WITH_KIND = r"^((?:EP|WO|US)[A-Z]{0,2}\d+)[A-Z]\d?$"


def sections(settings: CorpusSettings) -> list[str]:
    return [name for name in SECTIONS if name == "description" or name in settings.add]


def in_force(deliveries: DataFrame) -> DataFrame:
    """Drop what a later reading of the same file replaced. Adds `reading`, and whether it is the file's `latest`.

    A reading that broke off replaces nothing, and is replaced whole by the next. A document from a complete reading
    gives way only to another version of itself, so a `latest.zip` may be overwritten every week.
    """
    reading, status, file = F.col("reading"), F.col("status"), Window.partitionBy("file")
    cut = F.array_contains(F.collect_set(F.when(status == "incomplete", reading)).over(file), reading)
    readings = deliveries.withColumn("reading", F.shiftright("batch", TASK_BITS)).withColumns(
        {"latest": reading == F.max(reading).over(file), "firm": (status == "document") & ~cut}
    )

    def is_newest(*same: Column | str) -> Column:
        return reading == F.max(F.when(F.col("firm"), reading)).over(Window.partitionBy("file", *same))

    content = F.substring_index("stamp", " ", 2)  # the same bytes give other ids when the id column changes
    stays = F.col("latest") | (F.col("firm") & is_newest("doc_id") & is_newest(content, "position"))
    return readings.withColumn("stays", stays).filter("stays").drop("stays", "firm")


def judge(deliveries: DataFrame, settings: CorpusSettings) -> DataFrame:
    """Give each document that is left out the status `skipped` and a reason, and the others their aliases."""
    is_document = F.col("status") == "document"
    filtered = deliveries.withColumn("reason", F.when(is_document, _outside(settings)).otherwise(F.col("reason")))
    eligible = is_document & F.col("reason").isNull()
    keys = filtered.filter(eligible).select(
        "delivery_id",
        F.xxhash64(F.regexp_replace("doc_id", WITH_KIND, "$1")).alias("publication"),
        F.xxhash64(F.coalesce("application", F.concat(F.lit("\n"), "doc_id"))).alias("application"),
        "wording_hash",
    )
    inventions = keys.repartition(1).mapInArrow(_link, "delivery_id long, invention long")

    content = F.xxhash64(*METADATA, *(f"{name}_hash" for name in SECTIONS))
    # The earliest publication wins, so a grant leaves the counts of its application as they are.
    ranked = Window.partitionBy(F.coalesce("invention", "delivery_id")).orderBy(
        F.col("date").asc_nulls_last(), "doc_id", F.col("bytes").desc(), content, "file", "position"
    )
    whole = ranked.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)

    def as_winner(name: str) -> Column:
        return F.col(name) == F.first(name).over(whole)

    repeated = (
        F.when(F.row_number().over(ranked) == 1, F.col("reason"))
        .when(as_winner("doc_id") & as_winner("wording_hash"), "delivered more than once")
        .when(as_winner("doc_id"), "another text under the same number")
        .when(as_winner("wording_hash"), "the same description under another number")
        .otherwise("another publication of the same application")
    )
    numbers = F.when(F.row_number().over(ranked) == 1, F.collect_set("doc_id").over(whole))
    judged = filtered.join(inventions, "delivery_id", "left").withColumns(
        {"reason": repeated, "aliases": F.array_sort(F.array_remove(numbers, F.col("doc_id")))}
    )
    status = F.when(is_document & F.col("reason").isNotNull(), "skipped").otherwise(F.col("status"))
    return with_ids(judged.withColumn("status", status), settings)


def with_ids(deliveries: DataFrame, settings: CorpusSettings) -> DataFrame:
    """`text_id` stands for the text to annotate, and `row_id` for the whole row of delta/documents."""
    text_id = F.xxhash64(*(f"{name}_hash" for name in sections(settings)))
    return deliveries.withColumns({"text_id": text_id, "row_id": F.xxhash64("doc_id", "title", text_id)})


def _outside(settings: CorpusSettings) -> Column:
    """Why the user's restrictions leave a document out, or null."""
    reason, date = F.lit(None).cast("string"), F.col("date")
    if settings.codes:
        # A main group such as A61K3 must not take in A61K31.
        prefixes = [code + "/" if len(code) > 4 and "/" not in code else code for code in settings.codes]
        wanted = F.exists("codes", lambda code: code.rlike(f"^({'|'.join(prefixes)})"))
        reason = F.when(F.size("codes") == 0, "no code to restrict by").when(~wanted, "outside the chosen codes")
    if settings.since or settings.until:
        inside = date.between(F.coalesce(F.lit(settings.since), date), F.coalesce(F.lit(settings.until), date))
        dated = F.when(date.isNull(), "no date to restrict by").when(~inside, "outside the chosen dates")
        reason = F.coalesce(reason, dated)
    return reason


def _link(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Deliveries that share a number, an application or a description, however indirectly, are one invention.

    One task sees all the keys, at about 150 bytes a delivery.
    """
    from scipy.sparse import coo_array, csgraph

    received = list(batches)
    if not received:
        return
    ids, *keys = (column.to_numpy() for column in pa.Table.from_batches(received).columns)
    firsts = []
    for key in keys:
        _, first, inverse = np.unique(key, return_index=True, return_inverse=True)
        firsts.append(first[inverse])
    edges = (np.tile(np.arange(len(ids)), len(keys)), np.concatenate(firsts))
    graph = coo_array((np.ones(len(edges[0]), bool), edges), shape=(len(ids), len(ids)))
    count, labels = csgraph.connected_components(graph, directed=False)
    smallest = np.full(count, np.iinfo(np.int64).max)
    np.minimum.at(smallest, labels, ids)
    yield pa.record_batch({"delivery_id": ids, "invention": smallest[labels]})
