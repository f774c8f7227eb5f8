"""Plain text: the file is one document."""

import re
from collections.abc import Iterator

from lexboot.corpus import limits
from lexboot.corpus.records import Broken, Document, Record
from lexboot.corpus.source import Source
from lexboot.text import decode

# A suffix starts with a letter, so `US2005.0031196.txt` and `US2005.0031197.txt` keep distinct ids.
SUFFIXES = re.compile(r"(?<=[^/])(\.[A-Za-z]{2,5})?(\.(?i:gz|bz2|xz|zst|zstd))*$")


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Iterator[Record]:
    doc_id = SUFFIXES.sub("", source.name, count=1)
    data = source.stream.read(limits.DOCUMENT_BYTES)
    if len(data) >= limits.DOCUMENT_BYTES:
        yield Broken(limits.TOO_LARGE, doc_id, "line 1")
    else:
        yield Document(doc_id, decode(data), position="line 1")
