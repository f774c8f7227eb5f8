"""The annotated corpus, as pattern families see it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from lexboot.annotate import packing
from lexboot.annotate.stage import annotated
from lexboot.annotate.tokens import Tokens
from lexboot.job import Job
from lexboot.store.delta import Delta, rows_for

Batches = Iterator[tuple[Tokens, pa.Int64Array]]  # each with the text_id of its texts
Work = Callable[[Batches], Iterable[pa.Table]]


@dataclass
class Corpus:
    job: Job
    annotator: str  # the fingerprint of the tagger in force
    token_count: int

    @property
    def spark(self) -> SparkSession:
        return self.job.spark

    @cached_property
    def stored(self) -> DataFrame:
        return annotated(self.job, self.annotator)

    @cached_property
    def text_ids(self) -> DataFrame:
        return Delta(self.job, "documents").read().select("text_id")

    def texts(self, text_ids: DataFrame) -> tuple[int, DataFrame]:
        """How many of these texts are stored, and their rows."""
        wanted = self.stored.select("batch", "text_id").join(text_ids, "text_id", "left_semi")
        return rows_for(self.stored, wanted, "text_id")

    @cached_property
    def _current(self) -> DataFrame:
        return self.texts(self.text_ids)[1]

    def map(self, work: Work, schema: pa.Schema, rows: DataFrame | None = None) -> DataFrame:
        """Run `work` once per task, over that task's share of the corpus or of `rows`."""

        def run(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for table in work((packing.unpack(batch), batch["text_id"]) for batch in batches):
                yield from table.select(schema.names).cast(schema).to_batches(max_chunksize=100_000)

        source = self._current if rows is None else rows
        return source.select("text_id", *packing.SCHEMA.names).mapInArrow(run, from_arrow_schema(schema))

    def table(self, name: str) -> DataFrame:
        """A published table, such as `phrases`."""
        return self.spark.read.parquet(self.job.store.folder(f"tables/{name}").uri)
