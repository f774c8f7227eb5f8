"""The store's Delta tables, through Spark. Each change is one commit.

The tables of texts have as their first column `batch`, the ingest task that a row stems from. A file holds few batches,
so Delta's statistics let a job that needs a week's rows skip the files of all other weeks.
"""

import json
import re

from delta import DeltaTable
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from lexboot.job import Job
from lexboot.location import Location

MAX_BROADCAST_ROWS = 2_000_000  # of 8-byte keys, which pass through the driver
MAX_LISTED_BATCHES = 1000


class Delta:
    def __init__(self, job: Job, name: str) -> None:
        self.job = job
        self.location: Location = job.store.root / "delta" / name

    def exists(self) -> bool:
        return self.version() >= 0

    def version(self) -> int:
        """Of the last commit, or -1."""
        names = (file.base_name for file in (self.location / "_delta_log").entries())
        return max((int(name[:20]) for name in names if re.fullmatch(r"\d{20}\.json", name)), default=-1)

    def last_added(self) -> DataFrame:
        """The rows of the last commit, which must be an append."""
        commit = (self.location / "_delta_log" / f"{self.version():020d}.json").read()
        files = [action["add"]["path"] for action in map(json.loads, commit.splitlines()) if "add" in action]
        return self.job.spark.read.schema(self.read().schema).parquet(*((self.location / f).uri for f in files))

    def read(self) -> DataFrame:
        return self.job.spark.read.format("delta").load(self.location.uri)

    def table(self) -> DeltaTable:
        self.job.store.check_held()
        return DeltaTable.forPath(self.job.spark, self.location.uri)

    def write(self, rows: DataFrame, mode: str = "append", turn: int | None = None) -> None:
        """Delta commits one write for each `turn`, should the JVM of a killed job still be at work.

        A write whose rows depend on the table itself needs none: Delta sees that conflict unaided.
        """
        self.job.store.check_held()
        once = {} if turn is None else {"txnAppId": "lexboot", "txnVersion": str(turn)}
        rows.write.format("delta").mode(mode).options(**once).save(self.location.uri)

    def change(self, gone: DataFrame, key: str, added: DataFrame | None = None) -> bool:
        """Delete the rows with these keys and add others, in one commit. Does nothing if none is to go."""
        if gone.isEmpty():
            return False
        changes = gone if added is None else added.unionByName(gone, allowMissingColumns=True)
        merge = self.table().alias("held").merge(changes.alias("change"), f"held.{key} = change.{key}")
        deleting = merge.whenMatchedDelete()
        (deleting if added is None else deleting.whenNotMatchedInsertAll()).execute()
        return True


def rows_for(rows: DataFrame, wanted: DataFrame, key: str) -> tuple[int, DataFrame]:
    """How many rows `wanted` has, and the `rows` that it names by `batch` and `key`, read without a shuffle."""
    batches = wanted.groupBy("batch").count().limit(MAX_LISTED_BATCHES + 1).collect()
    if len(batches) > MAX_LISTED_BATCHES:
        count = wanted.count()
    else:
        count = sum(batch["count"] for batch in batches)
        rows = rows.filter(F.col("batch").isin([batch["batch"] for batch in batches]))
    keys = wanted.select(key)
    return count, rows.join(F.broadcast(keys) if count <= MAX_BROADCAST_ROWS else keys, key, "left_semi")
