"""What ships beside the documents, and what is not the format that its name promises."""

import re
from collections.abc import Iterator

from lexboot.corpus.records import Broken, Record, Skipped
from lexboot.corpus.source import Source

# Reason, pattern for the lower-case path, pattern for the first bytes.
KINDS = [
    ("hidden or system file", r"(^|/)(\.[^/.][^/]*|_success|thumbs\.db|desktop\.ini)$|(^|/)__macosx/", None),
    ("image", r"\.(tiff?|png|jpe?g|gif|bmp|svg|e?ps)$", rb"II\*\0|MM\0\*|\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    ("PDF", r"\.pdf$", rb"%PDF-"),
    ("office document; save it as text or CSV", r"\.(docx?|xlsx?|rtf)$", rb"\xd0\xcf\x11\xe0|\{\\rtf"),
    (
        "DTD, schema or style sheet",
        r"\.(dtd|ent|mod|xsd|xslt?|css)$",
        rb"(?s)(?:\s*<\?xml[^>]*>|\s*<!--.*?-->)*+\s*<!(ELEMENT|ENTITY|ATTLIST)",
    ),
    (
        "checksum",
        r"\.(md5|sha\d*|crc|sfv|asc|sig)(sum)?$|(^|/)(md5|sha\d*|check)sums?(\.\w+)?$",
        rb"[0-9a-f]{32,128}( [ *]\S|\s*\Z)",
    ),
    (
        "README, licence or log",
        r"(^|[/_-])read_?me[^/]*$|(^|/)(licen[cs]e|copying|notice|changelog|manifest)(\.\w+)?$"
        r"|\.log$|\d{6}(_wk\d+)?(rpt|lst)\.(txt|html)$",  # the USPTO's weekly report and list of numbers
        None,
    ),
    ("chemistry or mathematics file", r"\.(mol|cdx|sdf|nb)$", None),
    ("sequence listing", r"\.(seq|fasta)$", rb"\s*(SEQUENCE LISTING\s*)?<110>"),
    ("script", r"\.(py|sh|bat|ps1|js|ipynb)$", rb"#!/"),
]
CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a"))
TEXT_SUFFIXES = {".txt", ".xml", ".sgm", ".sgml", ".csv", ".tsv", ".json", ".jsonl", ".ndjson"}


def recognises(source: Source) -> bool:
    return _verdict(source) is not None


def read(source: Source) -> Iterator[Record]:
    if record := _verdict(source):
        yield record


def _verdict(source: Source) -> Record | None:
    for reason, path, magic in KINDS:
        if re.search(path, source.name.lower()) or (magic and re.match(magic, source.head)):
            return Skipped(reason)
    if not source.head.removeprefix(b"\xef\xbb\xbf").strip():
        return Skipped("empty file") if len(source.head) < 4096 else None
    controls = len(source.head) - len(source.head.translate(None, CONTROLS))
    if controls <= 2 + len(source.head) // 50:
        return None
    if source.suffixes & TEXT_SUFFIXES:
        return Broken("binary data, or text in an unknown encoding; save it as UTF-8")
    return Skipped("binary file")
