"""Plain text: the file is one document."""

import re
from collections.abc import Iterator

from lexboot.corpus import limits
from lexboot.corpus.records import Broken, Document, Record
from lexboot.corpus.source import Source
from lexboot.text import decode

# A suffix is letters, so `US2005.0031196` and `US2005.0031197` keep distinct ids.
SUFFIX = re.compile(r"(?<=[^/])\.[A-Za-z]{2,5}$")
PROMISES_MORE = {".xml", ".sgm", ".sgml", ".html", ".htm", ".zip", ".tar", ".gz", ".parquet"}


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Record]:
    if source.suffixes & PROMISES_MORE and ".txt" not in source.suffixes:
        yield Broken(f"not the format that its name says; it starts {source.head_text[:60]!r}")
        return
    doc_id = SUFFIX.sub("", source.name)
    data = source.stream.read(limits.DOCUMENT_BYTES)
    yield (Broken(limits.TOO_LARGE, doc_id) if len(data) >= limits.DOCUMENT_BYTES else Document(doc_id, decode(data)))
