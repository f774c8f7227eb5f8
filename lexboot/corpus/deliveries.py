"""Files to rows of delta/deliveries, the record of everything that was ever read. Runs on the executors.

A file's last row says whether it was read to its end. It is committed together with the file's
documents, so a file is never marked as done without them.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
from xxhash import xxh3_64_intdigest

from lexboot.corpus.listing import CorpusFile
from lexboot.corpus.read import Columns, read_file
from lexboot.corpus.records import Broken, Document, IncompleteFileError, Record
from lexboot.settings import CorpusSettings

SECTIONS = ("abstract", "description", "claims")
METADATA = ("title", "application", "kind", "date", "applicant", "language", "codes")
BATCH_BYTES = 8 << 20
BATCH_ROWS = 10_000
TASK_BITS = 20  # batch = reading << TASK_BITS | task

SCHEMA = pa.schema(
    [
        ("batch", pa.int64()),
        ("delivery_id", pa.int64()),
        ("file", pa.string()),
        ("stamp", pa.string()),
        ("position", pa.string()),
        ("status", pa.string()),  # document, skipped or broken; for the whole file, complete or incomplete
        ("reason", pa.string()),
        ("doc_id", pa.string()),
        *((name, pa.string()) for name in METADATA if name not in ("date", "codes")),
        ("date", pa.date32()),
        ("codes", pa.list_(pa.string())),
        *((name, pa.string()) for name in SECTIONS),
        *((f"{name}_hash", pa.int64()) for name in SECTIONS),
        ("wording_hash", pa.int64()),  # of the description without its white space
        ("bytes", pa.int64()),
    ]
)


def read_deliveries(files: Iterable[CorpusFile], settings: CorpusSettings, batch: int) -> Iterator[pa.RecordBatch]:
    columns = Columns(settings.id_column, settings.text_column)
    rows: list[dict[str, Any]] = []
    size = number = 0
    for file in files:
        shared = {"batch": batch, "file": str(file.location), "stamp": file.stamp(settings)}
        for row in _file_rows(file, columns):
            number += 1
            rows.append(row | shared | {"delivery_id": _hash(b"%d %d" % (batch, number))})
            size += row.get("bytes", 0)
            if size > BATCH_BYTES or len(rows) == BATCH_ROWS:
                yield pa.RecordBatch.from_pylist(rows, SCHEMA)
                rows, size = [], 0
    yield pa.RecordBatch.from_pylist(rows, SCHEMA)


def _file_rows(file: CorpusFile, columns: Columns) -> Iterator[dict[str, Any]]:
    try:
        with file.location.open() as stream:
            yield from map(_row, read_file(file.name, stream, columns))
    except (IncompleteFileError, OSError) as error:
        yield {"status": "incomplete", "reason": str(error)}
    else:
        yield {"status": "complete"}


def _row(record: Record) -> dict[str, Any]:
    row: dict[str, Any] = {"doc_id": record.doc_id, "position": record.position}
    if isinstance(record, Broken):
        return row | {"status": "broken", "reason": record.cause}
    if not isinstance(record, Document):
        return row | {"status": "skipped", "reason": record.reason}
    texts = {name: text.encode() for name in SECTIONS if (text := getattr(record, name))}
    return (
        row
        | {name: getattr(record, name) for name in METADATA}
        | texts
        | {f"{name}_hash": _hash(text) for name, text in texts.items()}
        | {
            "status": "document",
            "wording_hash": _hash(texts["description"].translate(None, b" \t\r\n")),
            "bytes": sum(map(len, texts.values())),
        }
    )


def _hash(data: bytes) -> int:
    return xxh3_64_intdigest(data) - (1 << 63)
