"""Finding the documents in a stream of XML documents laid end to end, without parsing them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from lexboot.corpus import limits
from lexboot.corpus.records import IncompleteFileError
from lexboot.corpus.source import CHUNK_BYTES, Source

OVERLAP = 256  # a tag's name may straddle two chunks
BEGINNING = 4096  # enough of a document to find its number
CUT = "the document has no end tag"


class Piece(NamedTuple):
    before: bytes  # what lies between the last document and this one: normally the prolog
    root: bytes = b""  # empty if no document follows
    data: bytes = b""  # from start tag to end tag; only the beginning, if there is a fault
    fault: str | None = None


def split(source: Source, roots: Collection[bytes], unwanted: Collection[bytes]) -> Iterator[Piece]:
    """Documents with an `unwanted` root are passed over in constant memory, whatever their size."""
    start_tag, wanted_tag = (
        re.compile(rb"<(%s)[\s>]" % b"|".join(map(re.escape, names))) for names in ([*roots, *unwanted], roots)
    )
    buffer = bytearray()

    def fill() -> bool:
        chunk = source.stream.read1(CHUNK_BYTES)  # type: ignore[attr-defined]
        buffer.extend(chunk)
        return bool(chunk)

    def take(size: int) -> bytes:
        data = bytes(memoryview(buffer)[:size])
        del buffer[:size]
        return data

    while True:
        scanned = 0
        while not (start := start_tag.search(buffer, scanned)):
            if len(buffer) > limits.DOCUMENT_BYTES:
                yield Piece(take(len(buffer) - OVERLAP))
            scanned = max(0, len(buffer) - OVERLAP)
            if not fill():
                yield Piece(take(len(buffer)))
                return
        root = bytes(start[1])
        before = take(start.start())
        beginning, scanned, fault = b"", 2, None
        while (end := _next_tag(buffer, root, scanned)) is None:
            discard = root in unwanted or len(buffer) > limits.DOCUMENT_BYTES or fault is not None
            scanned = max(2, len(buffer) - OVERLAP)
            at_end = not fill()
            if (discard or at_end) and (other := wanted_tag.search(buffer, 1, scanned + OVERLAP)):
                end = other.start(), False
                break
            if at_end:
                raise IncompleteFileError(f"{source.name} is cut short: it stops inside a document")
            if discard:
                beginning = beginning or bytes(buffer[:BEGINNING])
                fault = None if root in unwanted else limits.TOO_LARGE
                del buffer[: scanned - 2]
                scanned = 2
        size, closed = end
        if not closed:
            other = wanted_tag.search(buffer, 1, size)
            size, fault = other.start() if other else size, fault or CUT
        elif size > limits.DOCUMENT_BYTES and root not in unwanted:
            fault = limits.TOO_LARGE
        data = take(size)
        yield Piece(before, root, beginning or (data[:BEGINNING] if fault else data), fault)


def _next_tag(buffer: bytearray, root: bytes, offset: int) -> tuple[int, bool] | None:
    """Where the document ends: after its end tag (True), or at a second start tag (False)."""
    tag = re.compile(rb"</%s\s*>|(<)%s[\s>]" % (root, root))
    while (found := buffer.find(root, offset)) >= 0:  # many times quicker than searching with the pattern
        if match := tag.match(buffer, found - 2) or tag.match(buffer, found - 1):
            return (match.start(), False) if match[1] else (match.end(), True)
        offset = found + 1
    return None
