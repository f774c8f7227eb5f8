"""EP full-text data for text analytics: no header, no quoting, a line for each part of a publication."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from lexboot.corpus import identifiers, limits, markup
from lexboot.corpus.records import Broken, Document, Record
from lexboot.corpus.source import Source
from lexboot.text import byte_lines, decode

# Authority, number, kind, date, language and type of text. The text follows.
ROW = re.compile(rb"^(?:\xef\xbb\xbf)?EP\t(\d+)\t(\w+)\t([^\t]*)\t(\w*)\t([A-Z]{5})\t", re.MULTILINE)

Line = tuple[int, bytes, re.Match[bytes]]


def recognises(source: Source) -> bool:
    return bool(ROW.search(source.head))


def read(source: Source) -> Iterator[Record]:
    strays: list[Broken] = []

    def rows() -> Iterator[Line]:
        for number, line in enumerate(byte_lines(source.stream, limits.DOCUMENT_BYTES), 1):
            if row := ROW.match(line):
                yield number, line, row
            elif line.strip() and not strays:  # one record for a run of them, so that memory stays constant
                strays.append(Broken("not a row of seven tab-separated fields", position=f"line {number}"))

    for key, lines in groupby(rows(), lambda line: line[2].group(1, 2, 3)):
        yield _record(*map(decode, key), lines=lines)
        yield from strays
        strays.clear()


def _record(number: str, kind: str, date: str, *, lines: Iterable[Line]) -> Record:
    doc_id, kind_code = identifiers.publication("EP", number, kind)
    parts: dict[bytes, list[bytes]] = defaultdict(list)
    position, foreign, size = "", "", 0
    for line_number, line, row in lines:
        position, size = position or f"line {line_number}", size + len(line)
        if size >= limits.DOCUMENT_BYTES:
            return Broken(limits.TOO_LARGE, doc_id, position)
        if row[4].lower() == b"en":
            parts[row[5]].append(line[row.end() :])
        elif row[5] == b"DESCR":
            foreign = decode(row[4]) or "xx"

    def text(part: bytes) -> str:
        return markup.paragraphs(markup.parse(b"<part>%s</part>" % xml) for xml in parts[part])

    try:
        description, abstract, claims = text(b"DESCR"), text(b"ABSTR"), text(b"CLAIM")
    except markup.MarkupError as error:
        return Broken(str(error), doc_id, position)
    try:
        title = text(b"TITLE")
    except markup.MarkupError:  # a title is plain text as a rule, and may hold a bare < or &
        title = decode(parts[b"TITLE"][0])
    return Document(
        doc_id,
        description,
        title=title,
        abstract=abstract,
        claims=claims,
        kind=kind_code,
        date=identifiers.date(date),
        language="en" if description else foreign,
        position=position,
    )
