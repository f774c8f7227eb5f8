"""JSON Lines: an object a line. Also one JSON array of objects, or objects spread over several lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from lexboot.corpus import limits
from lexboot.corpus.columns import row_record
from lexboot.corpus.records import Broken, Record
from lexboot.corpus.source import Source
from lexboot.text import byte_lines, decode

DECODER = json.JSONDecoder(strict=False)
OBJECT_START = re.compile(r'\s*(\[\s*)?\{\s*("|\}|\Z)|\s*\[\s*\]\s*\Z')
BETWEEN = re.compile(r"[\s,\[\]]*")


def recognises(source: Source) -> bool:
    return bool(OBJECT_START.match(source.head_text) or source.suffixes & {".jsonl", ".ndjson", ".json"})


def read(source: Source) -> Iterator[Record]:
    spread = re.match(r'\s*(\[\s*(\{|\]\s*\Z)|\{\s*[\r\n]\s*"|\{.*,[ \t]*[\r\n]\s*")', source.head_text)
    return _read_whole(source) if spread else _read_lines(source)


def _read_lines(source: Source) -> Iterator[Record]:
    for number, line in enumerate(byte_lines(source.stream, limits.DOCUMENT_BYTES), 1):
        position = f"line {number}"
        if len(line) >= limits.DOCUMENT_BYTES:
            yield Broken(limits.TOO_LARGE, position=position)
        elif text := decode(line).strip().removesuffix(","):
            try:
                yield _record(DECODER.decode(text), source, position)
            except (ValueError, RecursionError) as error:
                yield Broken(_cause(error), position=position)


def _read_whole(source: Source) -> Iterator[Record]:
    data = source.stream.read(limits.DOCUMENT_BYTES)
    if len(data) >= limits.DOCUMENT_BYTES:
        yield Broken(
            f"JSON that is not one object a line is read up to {limits.DOCUMENT_BYTES // limits.MIB} MiB; "
            "convert it to JSON Lines, as with jq -c '.[]'"
        )
        return
    text, end, number = decode(data), 0, 0
    while (start := BETWEEN.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        number += 1
        try:
            value, end = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            where = f"line {error.lineno}" if isinstance(error, json.JSONDecodeError) else f"object {number}"
            yield Broken(f"{_cause(error)}; the rest of the file was not read", position=where)
            return
        yield _record(value, source, f"object {number}")


def _record(value: Any, source: Source, position: str) -> Record:
    if isinstance(value, dict):
        return row_record(value, source.columns, position)
    return Broken("not a JSON object", position=position)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"invalid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
    return "JSON nested too deeply" if isinstance(error, RecursionError) else f"invalid JSON: {error}"
