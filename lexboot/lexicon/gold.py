"""Annotated documents to score against: JSON Lines, PubTator, brat and BIO."""

import gzip
import io
import logging
import os
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from lexboot.errors import LexbootError
from lexboot.lexicon.seed_files import class_name
from lexboot.lexicon.sheets import MAX_BYTES, check_size, read_bytes, suffix
from lexboot.location import Location
from lexboot.text import decode

log = logging.getLogger(__name__)

COMMENT = ("#", "//", "```")
JSON_START = re.compile(r'[\[{][\s{]*(".*)?')
PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")
BRAT_SPAN = re.compile(r"T\S*\t(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?\s*")
BIO_TAG = re.compile(r"([OBIESLU])(?:[-_](.+))?", re.IGNORECASE)
UNNAMED = "entity"  # the label of bare B and I tags
MAX_MISQUOTED = 0.05  # published corpora have a few; more means that the offsets count something else


class Span(NamedTuple):
    start: int  # code points
    end: int
    label: str


@dataclass
class Document:
    id: str
    text: str
    spans: list[Span] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)  # each span's text, where the format repeats it

    def misquoted(self) -> list[Span]:
        quoted = zip(self.spans, self.quotes, strict=False)
        return [s for s, quote in quoted if quote and self.text[s.start : s.end].split() != quote.split()]


@dataclass(frozen=True)
class Gold:
    name: str
    documents: list[Document]

    @property
    def labels(self) -> set[str]:
        return {span.label for document in self.documents for span in document.spans}


def read_gold(path: Location | str | os.PathLike[str]) -> Gold:
    """A file in any of the formats, gzipped or not, or a brat folder. Labels come in lower case."""
    location = path if isinstance(path, Location) else Location.parse(path)
    documents = list(_read_documents(location))
    for document in documents:
        document.spans = [span._replace(label=class_name(span.label)) for span in document.spans]
        for start, end, _ in document.spans:
            if not 0 <= start < end <= len(document.text):
                raise LexbootError(
                    f"{location}, document {document.id}: {start} to {end} is no span of its "
                    f"{len(document.text)} characters. Offsets count code points from 0, the end excluded."
                )
    spans = sum(len(document.spans) for document in documents)
    if not spans:
        raise LexbootError(f"{location} holds no annotated span.")
    if wrong := [(document.id, span) for document in documents for span in document.misquoted()]:
        problem = (
            f"{location}: {len(wrong)} of {spans} spans differ from the text at their offsets, "
            f"first in document {wrong[0][0]} at {wrong[0][1].start}."
        )
        if len(wrong) > MAX_MISQUOTED * spans:
            raise LexbootError(f"{problem} Offsets count code points from 0; was the text edited?")
        log.warning("%s The offsets are used.", problem)
    elif padded := sum(d.text[a].isspace() or d.text[b - 1].isspace() for d in documents for a, b, _ in d.spans):
        log.warning("%s: %d spans start or end in white space, so nothing matches them exactly.", location, padded)
    return Gold(location.name, documents)


def parse_mapping(pairs: list[str]) -> dict[str, str]:
    classes = {}
    for pair in pairs:
        parts = [part.strip().lower() for part in pair.split("=")]
        if len(parts) != 2 or not all(parts):
            raise LexbootError(f"--map {pair}: write one LABEL=CLASS to each --map, as in Chemical=substance.")
        classes[parts[0]] = parts[1]
    return classes


def relabel(golds: Sequence[Gold], classes: Mapping[str, str]) -> list[Gold]:
    """With labels renamed to lexicon classes, in any letter case. Several labels may share a class."""
    classes = {class_name(label): class_name(name) for label, name in classes.items()}
    labels = {label for gold in golds for label in gold.labels}
    if unknown := classes.keys() - labels:
        raise LexbootError(f"The gold has no label {min(unknown)!r}. It has {', '.join(sorted(labels))}.")

    def renamed(document: Document) -> Document:
        return replace(document, spans=[s._replace(label=classes.get(s.label, s.label)) for s in document.spans])

    return [Gold(gold.name, list(map(renamed, gold.documents))) for gold in golds]


def _read_documents(location: Location) -> Iterator[Document]:
    if suffix(location) == ".ann":
        return _brat(location.parent, [location.path])
    if location.exists() and not location.info().is_file:
        files = [file for file in location.files() if not file.base_name.startswith(".")]
        if paths := [file.path for file in files if file.extension == "ann"]:
            return _brat(location, paths)
        raise LexbootError(f"{location} holds no brat .ann files. Name gold files of other formats one by one.")
    lines = _lines(_text(location))
    first = next((line.strip() for line in lines if line.strip() and not line.startswith(COMMENT)), "")
    if JSON_START.fullmatch(first):
        return _json_lines(location, lines)
    return (_pubtator if PASSAGE.fullmatch(first) else _bio)(location, lines)


def _text(file: Location) -> str:
    data = read_bytes(file)
    if suffix(file) == ".gz":
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise LexbootError(f"{file} is not a whole gzip file: {error}") from error
        check_size(file, len(data))
    return decode(data)


def _lines(text: str) -> list[str]:
    return re.split(r"\r*\n|\r", text)  # str.splitlines also breaks at characters that documents contain


class _Record(BaseModel):
    id: str | int
    text: str
    spans: list[tuple[int, int, str]]


def _json_lines(file: Location, lines: list[str]) -> Iterator[Document]:
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith(COMMENT):
            continue
        try:
            record = _Record.model_validate_json(line.lstrip("\ufeff"))
        except ValidationError as error:
            fault = error.errors()[0]
            raise LexbootError(
                f"{file}, line {number}: {'.'.join(map(str, fault['loc'])) or 'record'}: {fault['msg']}. "
                'Each line is {"id": ..., "text": ..., "spans": [[start, end, class], ...]}.'
            ) from error
        yield Document(str(record.id), record.text, [Span(*span) for span in record.spans])


def _pubtator(file: Location, lines: list[str]) -> Iterator[Document]:
    """Offsets run through the title, one separator and the abstract."""
    documents: dict[str, Document] = {}
    titles: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith(COMMENT):
            continue
        passage, cells = PASSAGE.fullmatch(line.lstrip()), line.strip().split("\t")
        document = documents.get(passage[1] if passage else cells[0])
        if passage and passage[2] == "t":
            if document:
                log.warning("%s, line %d: document %s comes again; the last counts.", file, number, passage[1])
            documents[passage[1]] = Document(passage[1], passage[3])
            titles[passage[1]] = passage[3]
        elif document and passage:
            document.text += f" {passage[3]}"
        elif document and len(cells) >= 5 and cells[1].isdecimal() and cells[2].isdecimal():
            document.spans.append(Span(int(cells[1]), int(cells[2]), cells[4]))
            document.quotes.append(cells[3])
        elif not (document and len(cells) >= 4 and cells[1][:1].isalpha()):  # a relation, such as CID
            raise LexbootError(
                f"{file}, line {number}: not PubTator. After ID|t|title and ID|a|abstract come lines "
                "of ID, start, end, text and label, separated by tabs."
            )
    for document in documents.values():
        if document.misquoted():  # white space may have been added to the title's line since
            title = titles[document.id]
            document.text = title.rstrip() + document.text.removeprefix(title)
        yield document


def _brat(folder: Location, paths: list[str]) -> Iterator[Document]:
    discontinuous = 0
    for path in paths:
        name = path.removeprefix(f"{folder.path}/")
        document = Document(name[: -len(".ann")], _text(folder / f"{name[: -len('.ann')]}.txt"))
        for number, line in enumerate(_lines(_text(folder / name)), 1):
            if not line.strip() or line[0] in "REAMN#*":  # relations, events, attributes and notes
                continue
            match = BRAT_SPAN.fullmatch(line)
            if not match:
                raise LexbootError(f"{folder / name}, line {number}: expected T1<tab>LABEL START END<tab>text.")
            offsets = [int(offset) for offset in re.split("[ ;]", match[2])]
            document.spans.append(Span(min(offsets), max(offsets), match[1]))
            document.quotes.append(match[3] if len(offsets) == 2 else "")
            discontinuous += len(offsets) > 2
        if document.misquoted():  # Windows line ends may have come after the annotation
            document.text = document.text.replace("\r\n", "\n")
        yield document
    if discontinuous:
        log.warning("%s: %d discontinuous spans count from first part to last.", folder, discontinuous)


def _bio(file: Location, lines: list[str]) -> Iterator[Document]:
    """A document runs from one -DOCSTART- to the next. In a file without any, each sentence is one."""
    marked = any(line.startswith("-DOCSTART-") for line in lines)
    tokens: list[str] = []
    spans: list[Span] = []
    count, position, open_label = 0, 0, None
    for number, line in enumerate([*lines, "-DOCSTART-"], 1):
        cells = [cell for cell in map(str.strip, line.split("\t" if "\t" in line else None)) if cell]
        tag = BIO_TAG.fullmatch(cells[-1]) if len(cells) > 1 else None
        if line.startswith("-DOCSTART-") or not cells:
            open_label = None
            if tokens and (cells or not marked):
                count += 1
                yield Document(str(count), " ".join(tokens), spans)
                tokens, spans, position = [], [], 0
        elif tag:
            kind, label, end = tag[1].upper(), tag[2] or UNNAMED, position + len(cells[0])
            if kind in "IEL" and label == open_label:
                spans[-1] = spans[-1]._replace(end=end)
            elif kind != "O":
                spans.append(Span(position, end, label))
            tokens.append(cells[0])
            position, open_label = end + 1, label if kind in "BI" else None
        elif not line.startswith(COMMENT):
            raise LexbootError(
                f"{file}, line {number}: {line[:40]!r} is not a token and its BIO tag. "
                "Gold is JSON Lines, PubTator, BIO, or brat's .ann files."
            )
