"""Parquet with an id and a text column."""

from collections.abc import Iterator

import pyarrow.parquet as pq

from lexboot.corpus.columns import field_keys, row_record
from lexboot.corpus.records import Broken, Record
from lexboot.corpus.source import CHUNK_BYTES, Source, unpacking

BATCH_ROWS = 64


def recognises(source: Source) -> bool:
    return source.head.startswith(b"PAR1") and not source.head[4:5].isalnum() and source.head[4:5] != b" "


def read(source: Source) -> Iterator[Record]:
    with source.seekable() as stream, unpacking(source.name):
        # With a buffer and no read-ahead, memory follows the page and not the row group.
        file = pq.ParquetFile(stream, buffer_size=4 * CHUNK_BYTES, pre_buffer=False)
        keys = field_keys(tuple(file.schema_arrow.names), source.columns)
        if not {"id", "text"} <= keys.keys():
            yield Broken(source.columns.missing(file.schema_arrow.names))
            return
        batches = file.iter_batches(BATCH_ROWS, columns=sorted(set(keys.values())), use_threads=False)
        number = 0
        for batch in batches:
            source.budget.spend(batch.nbytes)
            for index in range(len(batch)):
                number += 1
                try:
                    row = batch.slice(index, 1).to_pylist()[0]
                except (ValueError, OverflowError) as error:  # invalid UTF-8, or a date out of range
                    yield Broken(f"unreadable value: {error}", position=f"row {number}")
                else:
                    yield row_record(row, source.columns, f"row {number}")
