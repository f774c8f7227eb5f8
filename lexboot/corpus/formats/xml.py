"""Patent XML: one document, or thousands end to end. The root element names the dialect."""

import re
from collections.abc import Iterator

from lexboot.corpus import markup, splitting
from lexboot.corpus.formats import epo, marec, uspto
from lexboot.corpus.records import Broken, IncompleteFileError, Record, Skipped
from lexboot.corpus.source import Source

DIALECTS = {
    b"us-patent-grant": uspto.read_v4,
    b"us-patent-application": uspto.read_v4,
    b"PATDOC": uspto.read_patdoc,
    b"patent-application-publication": uspto.read_pap,
    b"ep-patent-document": epo.read_publication,
    b"patent-document": marec.read_document,
}
SEQUENCE_LISTINGS = (b"sequence-cwu", b"sequence-list", b"SEQLST-US", b"ST26SequenceListing")

START = re.compile(r"\s*<(\?xml|!|(?i:html)|%s)" % b"|".join(DIALECTS).decode())  # noqa: UP031
TAG = re.compile(rb"<!--[^>]{0,1000}-->|<[^<>]*>")


def recognises(source: Source) -> bool:
    if START.match(source.head_text):
        return True
    return bool(re.match(r"\s*<[A-Za-z]", source.head_text)) and ".txt" not in source.suffixes


def read(source: Source) -> Iterator[Record]:
    number = 0
    for piece in splitting.split(source, DIALECTS, SEQUENCE_LISTINGS):
        # Tags alone are a prolog, or a wrapper element. Twice, for the declarations inside a DOCTYPE.
        stray = TAG.sub(b"", TAG.sub(b"", piece.before)).strip(b" \t\r\n\0\x1a\xef\xbb\xbf")
        if not piece.root and _stops_in_prolog(piece.before, stray, number):
            raise IncompleteFileError(f"{source.name} is cut short: it stops at the start of a document")
        if stray or not (piece.root or number):
            number += 1
            yield Broken(_unknown(piece.before), position=f"document {number}")
        if piece.root:
            number += 1
            record = _record(piece)
            record.position = f"document {number}"
            yield record


def _record(piece: splitting.Piece) -> Record:
    if piece.root in SEQUENCE_LISTINGS:
        return Skipped("sequence listing")
    if piece.fault:
        return Broken(piece.fault, _doc_id(piece))
    data = _without_citations(piece.data) if piece.root == b"us-patent-grant" else piece.data
    is_sgml = piece.root == b"PATDOC" and b"<?xml" not in piece.before
    try:
        root = markup.parse(markup.close_empty_elements(data) if is_sgml else data)
    except markup.MarkupError as error:
        return Broken(str(error), _doc_id(piece))
    return DIALECTS[piece.root](root)


def _without_citations(data: bytes) -> bytes:
    """Nothing reads the list of cited documents, which holds a large share of a grant's elements."""
    mark = b"references-cited>"  # ends both tags, with or without the us- that version 4.3 put before it
    start = data.find(mark) + len(mark)
    end = data.find(mark, start)
    if start < len(mark) or end < 0 or (end := data.rfind(b"</", end - len(b"</us-"), end)) < 0:
        return data
    return b"".join((data[:start], b"\n" * data.count(b"\n", start, end), data[end:]))  # lines keep their numbers


def _doc_id(piece: splitting.Piece) -> str | None:
    """The number of a broken document, if its beginning can be read."""
    root = markup.salvage(piece.data[: splitting.BEGINNING])
    return None if root is None else DIALECTS[piece.root](root).doc_id or None


def _stops_in_prolog(rest: bytes, stray: bytes, documents: int) -> bool:
    if re.search(rb"<[A-Za-z][^<>]*>", rest):  # an element of an unknown kind
        return bool(documents) and rest.rfind(b"<") > rest.rfind(b">")
    return stray.startswith(b"<") or b"<?xml" in rest or b"<!DOCTYPE" in rest


def _unknown(data: bytes) -> str:
    if re.search(rb"(?i)<(html|body)[\s>]|<!doctype html", data[:4096]):
        return "an HTML page, not a patent dump; if it is the error page of a download, download it again"
    if element := re.search(rb"<([A-Za-z][\w:.-]{0,60})", data):
        return f"XML of an unknown kind, starting with <{element[1].decode()}>; convert it to JSON Lines"
    return "text outside any document"
