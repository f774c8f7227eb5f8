"""Text and delimited tables, as people save them."""

import csv
import io
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from bs4.dammit import EncodingDetector, UnicodeDammit

from lexboot.errors import LexbootError

DELIMITERS = ",;\t|"
HEADER_LINES = 50  # how far down a header is looked for

csv.field_size_limit(2**31 - 1)  # one cell may hold a whole patent


def decode(data: bytes) -> str:
    """UTF-8 with or without a byte order mark, UTF-16 with one, or Windows-1252."""
    # Latin-1 covers the five bytes that Windows-1252 leaves undefined, so nothing is left to guesswork.
    encodings = ["utf-8", "windows-1252", "latin-1"]
    return (UnicodeDammit(data, user_encodings=encodings).unicode_markup or "") if data else ""


def byte_lines(stream: BinaryIO, limit: int = -1) -> Iterator[bytes]:
    """The lines of a file for `decode`, ending in \\n whatever they ended in. Longer ones stop at `limit`."""
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    marked = EncodingDetector.strip_byte_order_mark(buffered.peek(4)[:4])[1]
    # Latin-1 passes bytes through unchanged, so each line is decoded on its own evidence.
    source, target = (marked, "utf-8") if marked not in (None, "utf-8") else ("latin-1", "latin-1")
    text = io.TextIOWrapper(buffered, source, errors="replace")
    try:
        while line := text.readline(limit):
            rest = line
            while len(rest) == limit and not rest.endswith("\n"):
                rest = text.readline(limit)
            yield line.encode(target)
    finally:
        if not text.closed:  # leave the caller's stream open
            text.detach()
            if buffered is not stream:
                buffered.detach()


def decode_lines(stream: BinaryIO) -> Iterator[str]:
    """`decode`, a line at a time."""
    return map(decode, byte_lines(stream))


def column_name(cell: str) -> str:
    """A header cell in lower case, without padding or quotes, with `_` between words."""
    return re.sub(r"[\s_-]+", "_", cell.strip().strip("\"'\ufeff").strip().casefold())


class MissingColumnsError(LexbootError):
    """No line near the top of a table names the wanted columns."""

    def __init__(self, wanted: Sequence[str], found: Sequence[str]) -> None:
        self.found = list(found)
        shown = ", ".join(name[:40] for name in found[:30]) or "none"
        super().__init__(f"no header with the columns {' and '.join(wanted)} (columns found: {shown})")


class Row(NamedTuple):
    line: int  # where the row starts, counting from 1
    cells: dict[str, str]  # by `column_name`, without padding; every column of the header is there
    fault: str | None = None  # why the cells cannot be trusted


def split_cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n").replace("\r", " ")], delimiter=delimiter, skipinitialspace=True))


def find_header(lines: Sequence[str], required_columns: Sequence[str | Sequence[str]]) -> tuple[int, str, list[str]]:
    """The index, delimiter and column names of the first line that has the required columns.

    A required column is a name, or a sequence of names of which any will do.
    """
    wanted = [[need] if isinstance(need, str) else need for need in required_columns]
    choices: list[Collection[str]] = [{column_name(name) for name in names} for names in wanted]
    found: list[str] = []
    for index, line in enumerate(lines):
        splits = [(mark, split_cells(line[:100_000], mark)) for mark in DELIMITERS]
        for delimiter, cells in sorted(splits, key=lambda split: -len(split[1])):
            names = [column_name(cell) for cell in cells]
            if all(any(name in choice for name in names) for choice in choices):
                return index, delimiter, names
            if len(found) < 2 and sum(map(bool, names)) > len(found):
                found = [name for name in names if name]
    raise MissingColumnsError([names[0] for names in wanted], found)


def table_rows(
    lines: Iterable[str], required_columns: Sequence[str | Sequence[str]], limit: int = sys.maxsize
) -> Iterator[Row]:
    """The rows under the header, empty ones left out. `lines` keep their line ends.

    Raises MissingColumnsError. A malformed row comes with a `fault`, and the rows after it still follow.
    So does a row of `limit` characters or more.
    """
    lines = iter(lines)
    top = list(islice(lines, HEADER_LINES))
    index, delimiter, names = find_header(top, required_columns)
    body = chain(top[index + 1 :], lines)
    for number, cells, fault in _split_rows(body, delimiter, len(names), index + 2, limit):
        cells = [cell.strip() for cell in cells]
        if not any(cells) or (len(cells[0]) < 100 and _repeats(cells, names)):
            continue
        if not fault and any(cells[len(names) :]):
            fault = f"{len(cells)} cells under {len(names)} columns; put quotes around a cell with {delimiter!r}"
        cells += [""] * (len(names) - len(cells))
        yield Row(number, dict(reversed(list(zip(names, cells, strict=False)))), fault)


def _repeats(cells: list[str], names: list[str]) -> bool:
    """Files joined end to end repeat their header."""
    return len(cells) == len(names) > 1 and all(column_name(c[:200]) == n for c, n in zip(cells, names, strict=True))


def _split_rows(
    lines: Iterator[str], delimiter: str, width: int, number: int, limit: int
) -> Iterator[tuple[int, list[str], str | None]]:
    taken: list[str] = []  # the lines of the row in hand
    size = 0

    def feed(again: list[str]) -> Iterator[str]:
        nonlocal size
        for line in chain(again, lines):
            taken.append(line)
            size += len(line)
            if size >= limit:
                raise csv.Error
            yield line

    again: list[str] = []
    while True:
        try:
            for cells in csv.reader(feed(again), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield number, cells, None
                number, size = number + len(taken), 0
                taken.clear()
            return
        except csv.Error:
            # A stray quote may have swallowed sound rows. The last of them may go on in the next line.
            swallowed = len(taken) > 1 and all(x.count(delimiter) >= width - 1 for x in taken if x.strip())
            again = [taken.pop()] if swallowed else []
            if size >= limit and not swallowed:
                yield number, ["too long"], f"the row is longer than the limit of {limit:,} characters"
            else:
                for offset, line in enumerate(taken if swallowed else taken[:1]):
                    yield number + offset, *_split_alone(line, delimiter, width, len(taken) == 1 or swallowed)
            number, size = number + len(taken), 0
            taken.clear()


def _split_alone(line: str, delimiter: str, width: int, whole: bool) -> tuple[list[str], str | None]:
    """A line whose quotes break the rules of CSV."""
    cells = line.split(delimiter)
    if whole and delimiter == "\t" and len(cells) == width:  # tab-separated files often quote nothing
        return [cell[1:-1] if re.fullmatch(r'"[^"]*"', cell) else cell for cell in map(str.strip, cells)], None
    if whole and line.count('"') % 2 == 0:  # padding or text after a closing quote
        return split_cells(line, delimiter), None
    return cells, "a quote is not closed, or not doubled inside a quoted cell"
