"""From the bytes of one file to its records, whatever the container and the format."""

import io
from collections.abc import Iterator
from dataclasses import fields
from typing import BinaryIO

from lexboot.corpus import containers, limits
from lexboot.corpus.columns import Columns
from lexboot.corpus.formats import epo_tsv, greenbook, jsonl, other, parquet, plain, table, xml
from lexboot.corpus.records import Broken, Document, IncompleteFileError, Record, Skipped
from lexboot.corpus.source import HEAD_BYTES, Source

__all__ = ["Columns", "read_file"]

# The first that recognises a file reads it.
FORMATS = (parquet, other, xml, jsonl, greenbook, epo_tsv, table, plain)

ENGLISH = {"en", "eng", "english"}


def read_file(name: str, stream: BinaryIO, columns: Columns) -> Iterator[Record]:
    """Streams the records of a seekable file.

    Raises IncompleteFileError, after the whole documents before the break, if it is cut short or corrupt.
    """
    budget = limits.Budget(stream.seek(0, io.SEEK_END))
    stream.seek(0)
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    try:
        for record in _read(Source(name, stream, head, columns, budget)):
            record.position = record.position or "whole file"
            yield _admitted(_cleaned(record, spared="description" if columns.verbatim else None))
    except limits.ExpansionError as error:
        yield Broken(str(error), position="whole file")


def _read(source: Source) -> Iterator[Record]:
    if source.depth > limits.CONTAINER_DEPTH:
        yield Broken(f"containers are nested deeper than the limit of {limits.CONTAINER_DEPTH}")
    elif inner := containers.decompressed(source):
        yield from _read(inner)
        containers.drain(inner)
    elif members := containers.members(source):
        yield from _read_archive(members)
    else:
        containers.refuse_stub(source)
        yield from next(module for module in FORMATS if module.recognises(source)).read(source)


def _read_archive(members: Iterator[containers.Member]) -> Iterator[Record]:
    """A damaged member does not stop the others."""
    damage = None
    for member in members:
        if not isinstance(member, Source):
            yield member
            continue
        try:
            for record in _read(member):
                record.position = f"{member.name}: {record.position}".removesuffix(": ")
                yield record
        except IncompleteFileError as error:
            damage = damage or error
    if damage:
        raise damage


def _cleaned(record: Record, spared: str | None) -> Record:
    """Strings that Arrow accepts, with \\n for line ends. An empty optional field is None."""
    for field in fields(record):
        if field.name != spared and isinstance(text := getattr(record, field.name), str):
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            if not text.isascii():
                text = _without_surrogates(text)
            text = text.replace("\0", " ").strip()
            setattr(record, field.name, text if text or field.default is not None else None)
    return record


def _without_surrogates(text: str) -> str:
    try:
        text.encode("utf-16-le")  # the quickest codec that refuses them
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


def _admitted(record: Record) -> Record:
    """The corpus is English descriptions. A document that states no language is taken to be in English."""
    if not isinstance(record, Document):
        return record
    if not record.doc_id:
        return Broken("the document has no id or publication number", None, record.position)
    if record.language:
        if record.language.lower().replace("_", "-").partition("-")[0] not in ENGLISH:
            return Skipped("description not in English", record.doc_id, record.position)
        record.language = "en"
    if not record.description:
        return Skipped("no description", record.doc_id, record.position)
    if len(record.description) >= limits.DOCUMENT_BYTES:
        return Broken(limits.TOO_LARGE, record.doc_id, record.position)
    return record
