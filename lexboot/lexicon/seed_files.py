"""Seed lists as people save them: a text file, a folder of them, or a table of classes and terms."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from lexboot.errors import LexbootError
from lexboot.lexicon.sheets import read_bytes, read_sheet, suffix, write_bytes, write_sheet
from lexboot.location import Location
from lexboot.text import HEADER_LINES, MissingColumnsError, decode, find_header

log = logging.getLogger(__name__)

CLASS_COLUMNS = ("class", "category", "classes", "label")
TERM_COLUMNS = ("term", "seed", "word", "terms", "seeds", "words", "seed_term")
LIST_SUFFIXES = {"", ".txt", ".text", ".lst", ".list", ".seeds", ".md"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods"}
MAX_TERM = 500  # characters

HOUSEKEEPING = re.compile(r"[.~_].*|.*~|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\..*)?", re.IGNORECASE)
INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\x00\x1a]")
COMMENT = re.compile(r"^\s*(#|//).*|\s#(\s.*|[^\W\d].*|$)")  # `red #40` is a term
BULLET = re.compile(r"^(?:[-*+–—]\s+|[•◦▪‣·]\s*|\(?\d{1,4}[.)]\s+)")  # `-CH3` and `1,3-diol` are terms
QUOTED = re.compile(r"[\"“„«](.+)[\"”“»]|['‘](.+)['’]")
HEADER = re.compile(r"(seed[ _])?(term|seed|word)s?( list)?|.*:")
SEVERAL = re.compile(r"\S *\t\s*\S|[^\W\d]{3}(?:,\s|;)|[^\W\d]{4},[^\W\d]{4,}(?:,|$)")  # not `cis,trans-`


def read_seeds(location: Location) -> dict[str, list[str]]:
    """Each class, in lower case, with its terms as typed: trimmed, in order and without repeats."""
    is_folder = location.exists() and not location.info().is_file
    seeds: dict[str, dict[str, None]] = {}
    for file in _seed_files(location) if is_folder else [location]:
        pairs = list(_read_file(file))
        if not pairs:
            raise LexbootError(f"{file} holds no seed terms. Write one term a line.")
        for name, term in pairs:
            seeds.setdefault(class_name(name), {})[term] = None
    if not seeds:
        raise LexbootError(f"{location} holds no seed files. Add CLASS.txt, with one term a line.")
    return {name: list(terms) for name, terms in seeds.items()}


def class_name(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().lower().rstrip(".:")


def write_seeds(location: Location, terms: list[str], source: str) -> None:
    """One class, named by the file's stem, as a table or a list according to the file's ending."""
    if suffix(location) in (".csv", ".xlsx"):
        write_sheet(location, ["class", "term"], [(_class_of(location), term) for term in terms])
    elif suffix(location) in LIST_SUFFIXES:
        write_bytes(location, "\n".join([f"# {_tidy(source)}", *terms, ""]).encode())
    else:
        raise LexbootError(f"{location}: seeds are written as .txt, .csv or .xlsx.")


def _class_of(file: Location) -> str:
    return _tidy(PurePosixPath(file.name).stem)


def _seed_files(folder: Location) -> Iterator[Location]:
    for entry in folder.entries():
        file = folder / entry.base_name
        if HOUSEKEEPING.fullmatch(file.name):
            continue
        if entry.is_file and suffix(file) in LIST_SUFFIXES | TABLE_SUFFIXES:
            yield file
        else:
            log.warning("%s is skipped: seed files are .txt, .csv, .tsv or .xlsx.", file)


def _read_file(file: Location) -> Iterator[tuple[str, str]]:
    if suffix(file) in TABLE_SUFFIXES:
        return _read_table(file)
    text = decode(read_bytes(file))
    if "\0" in text or text.startswith("{\\rtf"):
        raise LexbootError(f"{file} is not plain text. Save it as UTF-8 text, with one term a line.")
    lines = text.splitlines()
    try:
        find_header(lines[:HEADER_LINES], [CLASS_COLUMNS, TERM_COLUMNS])
    except MissingColumnsError:
        return _read_list(file, lines)
    return _read_table(file)  # Excel saves tab-separated tables as .txt


def _read_list(file: Location, lines: list[str]) -> Iterator[tuple[str, str]]:
    name, at_top = _class_of(file), True
    for number, line in enumerate(lines, 1):
        _check_length(file, number, line := COMMENT.sub("", line))
        line = BULLET.sub("", INVISIBLE.sub("", line).strip()).rstrip(",; \t")
        quoted = QUOTED.fullmatch(line)
        term = _tidy(quoted[1] or quoted[2] if quoted else line)
        if not any(map(str.isalnum, term)):  # an empty line or a rule
            continue
        if at_top and HEADER.fullmatch(term.lower().removeprefix(f"{name.lower()} ")):
            log.warning("%s, line %d: %r is taken as a heading, not a seed.", file, number, term)
            continue
        if re.search(r"[\"”'’],\s*[\"“'‘]\w\w", term) or (not quoted and SEVERAL.search(line)):
            raise LexbootError(
                f"{file}, line {number}: {term[:60]!r} looks like several terms or columns. "
                "Write one term a line, or put quotes around it if it is one."
            )
        at_top = False
        yield name, term


def _read_table(file: Location) -> Iterator[tuple[str, str]]:
    for line, cells, _ in read_sheet(file, [CLASS_COLUMNS, TERM_COLUMNS]):
        name, term = (
            _tidy(next(cells[column] for column in columns if column in cells))
            for columns in (CLASS_COLUMNS, TERM_COLUMNS)
        )
        if name.startswith("#"):
            continue
        _check_length(file, line, term)
        if not name or not term:
            lacking = "term" if name else "class"
            raise LexbootError(f"{file}, line {line}: the {lacking} is empty. Fill it in, or delete the row.")
        if term.isdigit():
            raise LexbootError(f"{file}, line {line}: the term is just {term}. Put quotes around one with commas.")
        yield name, term


def _check_length(file: Location, line: int, term: str) -> None:
    if len(term) > MAX_TERM:
        raise LexbootError(f"{file}, line {line}: a term of over {MAX_TERM} characters. Write one term a line.")


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())
