"""Tables that go out to a spreadsheet and come back with their text unchanged."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from lexboot.errors import LexbootError
from lexboot.lexicon.xlsx import Cell, workbook
from lexboot.location import Location
from lexboot.text import MissingColumnsError, Row, decode, table_rows

MAX_BYTES = 1 << 30  # of a file, or of a workbook once unpacked
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls

# What a spreadsheet would not take as text in a CSV file. An apostrophe goes before it, and before such
# text that has apostrophes already, so that reading can always take exactly one away.
MISREAD = re.compile(
    r"""'*(?: [-=+@\t\r]                                      # a formula
      | (?: [$€£(.]? \d [-\d.,/:%) ]* (?: e[-+]?\d+ | [ap]m )?  # a number, a date or a time
          | (?: \d+[- ]? )? (?: jan|feb|mar|march|apr|april|may|jun|june|jul|july|aug|sep|sept|oct|nov|dec )
            (?: [- ]?\d+ | (?<=\d[- ]...) )                   # SEPT2, 2-Sep
          | true | false | \#[a-z/0]+[!?]? ) $ )""",
    re.IGNORECASE | re.VERBOSE,
)
MARKED = re.compile(f"'{MISREAD.pattern}", MISREAD.flags)  # a CSV file saved as a workbook keeps its marks


def suffix(location: Location) -> str:
    return PurePosixPath(location.name).suffix.lower()


def read_bytes(location: Location) -> bytes:
    """A file that the user named, whole."""
    try:
        info = location.info()
        if not info.is_file:
            raise LexbootError(f"{location} {'is not a file' if location.exists() else 'does not exist'}.")
        check_size(location, info.size)
        return location.read()
    except OSError as error:
        raise LexbootError(f"{location} cannot be read: {error}") from error


def check_size(location: Location, size: int) -> None:
    if size > MAX_BYTES:
        raise LexbootError(f"{location} holds more than {MAX_BYTES >> 20} MB. Is it the right file?")


def write_bytes(location: Location, data: bytes) -> None:
    try:
        if location.exists() and not location.info().is_file:
            raise LexbootError(f"{location} is a folder or a device. Name a file to write.")
        location.write(data)
    except OSError as error:
        raise LexbootError(f"{location} cannot be written: {error}") from error


def write_sheet(location: Location, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A workbook if the name ends in .xlsx, and otherwise CSV."""
    if suffix(location) in (".xls", ".xlsm", ".ods", ".tsv"):
        raise LexbootError(f"{location}: sheets are written as .xlsx or .csv.")
    write_bytes(location, (to_xlsx if suffix(location) == ".xlsx" else to_csv)(header, rows))


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(_marked(rows, MISREAD))
    return text.getvalue().encode("utf-8-sig")  # Excel knows UTF-8 only by the mark


def to_xlsx(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """Its cells are typed, so only text that would be taken for marked needs the mark."""
    return workbook(header, _marked(rows, MARKED))


def _marked(rows: Iterable[Sequence[Cell]], which: re.Pattern[str]) -> Iterator[list[Cell]]:
    return ([f"'{c}" if isinstance(c, str) and which.match(c) else c for c in row] for row in rows)


def read_sheet(location: Location, required_columns: Sequence[str | Sequence[str]]) -> list[Row]:
    """The rows of a delimited file, or of each sheet of a workbook that has the required columns.

    A required column is a name, or several of which any will do. Every cell is trimmed text.
    """
    data = read_bytes(location)
    is_workbook = data.startswith(WORKBOOK_SIGNATURES)
    sheets = list(_workbook_sheets(location, data)) if is_workbook else [decode(data)]
    rows: list[Row] = []
    lacking: list[MissingColumnsError] = []
    for sheet in sheets:
        try:
            rows += table_rows(io.StringIO(sheet, newline=""), required_columns)
        except MissingColumnsError as error:
            lacking.append(error)
    if len(lacking) == len(sheets):
        raise LexbootError(f"{location}: {lacking[0] if lacking else 'no sheet'}.")
    for row in rows:
        if row.fault:
            raise LexbootError(f"{location}, line {row.line}: {row.fault}.")
        for name, cell in row.cells.items():
            if MARKED.match(cell):
                row.cells[name] = cell[1:]
    return rows


def _workbook_sheets(location: Location, data: bytes) -> Iterator[str]:
    """Each sheet as CSV, so that one reader finds headers and skips empty rows."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            check_size(location, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            text = io.StringIO()
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_as_typed, row) for row in rows)
            yield text.getvalue()
    except (CalamineError, zipfile.BadZipFile) as error:
        raise LexbootError(f"{location} is not a readable workbook ({error}). Save it again as .xlsx.") from error


def _as_typed(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
