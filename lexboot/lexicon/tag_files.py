"""Look-up tagging of strings and files, without Spark."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.parquet as pq

from lexboot.corpus.columns import Columns
from lexboot.corpus.listing import CorpusFile
from lexboot.corpus.records import Broken, Document, IncompleteFileError
from lexboot.errors import LexbootError
from lexboot.lexicon.lookup import BATCH_CHARACTERS, Matcher
from lexboot.lexicon.sheets import suffix, to_csv, to_xlsx, write_bytes
from lexboot.location import Location

MAX_REPORTED = 5
SCHEMA = pa.schema(
    [
        ("doc_id", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),  # as written
        ("term", pa.string()),
        ("class", pa.string()),
    ]
)


@dataclass
class Tally:
    documents: int = 0
    mentions: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    broken: int = 0
    damage: list[str] = field(default_factory=list)  # the first few

    def note_damage(self, text: str) -> None:
        self.broken += 1
        self.damage = [*self.damage, text][:MAX_REPORTED]


def read_texts(files: Iterable[CorpusFile], columns: Columns, tally: Tally) -> Iterator[tuple[str, str]]:
    """Each document's id and text. Offsets into a text hold for the user's own copy of it."""
    from lexboot.corpus.read import read_file

    for file in files:
        try:
            with file.location.open() as stream:
                for record in read_file(file.name, stream, replace(columns, verbatim=True)):
                    if isinstance(record, Document):
                        yield record.doc_id, record.description
                    elif isinstance(record, Broken):
                        tally.note_damage(f"{file.location}, {record.position}: {record.cause}")
                    else:
                        tally.skipped[record.reason] += 1
        except IncompleteFileError as error:
            tally.note_damage(f"{file.location} is incomplete: {error}")


def tag_texts(matcher: Matcher, documents: Iterable[tuple[str, str]], tally: Tally) -> Iterator[pa.Table]:
    """The mentions of a batch of documents at a time, so memory does not grow with the input."""
    ids: list[str] = []
    texts: list[str] = []
    size = 0
    for doc_id, text in documents:
        ids.append(doc_id)
        texts.append(text)
        if (size := size + len(text)) >= BATCH_CHARACTERS:
            yield _mentions(matcher, ids, texts, tally)
            ids, texts, size = [], [], 0
    yield _mentions(matcher, ids, texts, tally)


def _mentions(matcher: Matcher, ids: list[str], texts: list[str], tally: Tally) -> pa.Table:
    found = matcher.find(texts)
    tally.documents += len(texts)
    tally.mentions += len(found)
    places = zip(*found.select(["text_index", "start", "end"]).to_pydict().values(), strict=True)
    written = [texts[index][start:end] for index, start, end in places]
    doc_ids = pa.array(ids, pa.string()).take(found["text_index"])
    return pa.table([doc_ids, found["start"], found["end"], written, found["term"], found["class"]], SCHEMA)


def json_lines(table: pa.Table) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in table.to_pylist())


def write_mentions(tables: Iterable[pa.Table], location: Location) -> None:
    """In the format that the name's ending says. The file appears when it is whole."""
    rows = (row for table in tables for row in zip(*table.to_pydict().values(), strict=True))
    data = io.BytesIO()
    match suffix(location):
        case ".parquet":
            with pq.ParquetWriter(data, SCHEMA, compression="zstd") as writer:
                for table in tables:
                    writer.write_table(table)
        case ".jsonl":
            data.writelines(json_lines(table).encode() for table in tables)
        case ".csv":
            data.write(to_csv(SCHEMA.names, rows))
        case ".xlsx":
            data.write(to_xlsx(SCHEMA.names, rows))
        case _:
            raise LexbootError(f"{location}: mentions are written as .parquet, .jsonl, .csv or .xlsx.")
    write_bytes(location, data.getvalue())
