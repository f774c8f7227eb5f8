"""CSV and TSV with a header that names an id and a text column, as PatentsView ships its tables."""

from collections.abc import Iterator

from lexboot.corpus import limits
from lexboot.corpus.columns import row_record
from lexboot.corpus.records import Broken, Record
from lexboot.corpus.source import Source
from lexboot.text import (
    DELIMITERS,
    HEADER_LINES,
    MissingColumnsError,
    byte_lines,
    decode,
    find_header,
    table_rows,
)


def recognises(source: Source) -> bool:
    """A table has the wanted header, or a table's suffix, or looks like one. It is never taken for prose."""
    if source.suffixes & {".csv", ".tsv", ".tab", ".psv"}:
        return True
    lines = source.head_text.splitlines()[:HEADER_LINES]
    try:
        find_header(lines, source.columns.required)
    except MissingColumnsError:
        return _looks_delimited([line for line in lines if line.strip()])
    return True


def _looks_delimited(lines: list[str]) -> bool:
    """The first line is a list of one-word names, and the next has as many cells."""
    for mark in DELIMITERS:
        names = lines[0].split(mark) if len(lines) > 1 else []
        if len(names) > 1 and all(name.strip('"').isidentifier() for name in names):
            return lines[1].count(mark) >= len(names) - 1
    return False


def read(source: Source) -> Iterator[Record]:
    # A line that was cut at the limit is padded back to it, since decoding makes it fewer characters.
    limit = limits.DOCUMENT_BYTES
    lines = (decode(line).ljust(limit * (len(line) >= limit)) for line in byte_lines(source.stream, limit))
    try:
        for row in table_rows(lines, source.columns.required, limit):
            position = f"line {row.line}"
            yield (
                Broken(row.fault, position=position) if row.fault else row_record(row.cells, source.columns, position)
            )
    except MissingColumnsError as error:
        yield Broken(source.columns.missing(error.found), position="line 1")
