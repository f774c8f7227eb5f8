"""Treebanks in CoNLL-U (universaldependencies.org/format.html)."""

import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexboot.annotate.tokeniser import Segments
from lexboot.annotate.tokens import TAGS
from lexboot.errors import LexbootError
from lexboot.text import decode

TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
_NOT_A_WORD = re.compile(r"#|\d+[-.]\d+\t")  # a comment, a multiword token or an empty node


class Word(NamedTuple):
    form: str
    tag: str
    lemma: str = "_"


Sentence = list[Word]


def _lines(path: Path) -> list[str]:
    try:
        with pa.input_stream(path) as stream:
            return re.split(r"\r\n?|\n", decode(stream.read()))
    except OSError as error:
        raise LexbootError(f"{path} cannot be read: {error}") from error


def _sentences(path: Path, tagged: bool) -> Iterator[Sentence]:
    sentence: Sentence = []
    for number, line in enumerate([*_lines(path), ""], 1):
        if not line.strip():
            if sentence:
                yield sentence
            sentence = []
        elif not _NOT_A_WORD.match(line):
            fields = [field.strip() for field in line.split("\t")]
            if len(fields) < 10 or not fields[0].isdigit() or not fields[1]:
                raise LexbootError(
                    f"{path}, line {number}: not CoNLL-U. A word's line has ten fields separated by tabs, "
                    "and a comment starts with #."
                )
            if tagged and fields[4] not in TAG_NUMBERS:
                raise LexbootError(f"{path}, line {number}: {fields[4]!r} is no Penn tag. Put Penn tags in XPOS.")
            sentence.append(Word(fields[1], fields[4], fields[2]))


def read_conllu(path: Path, tagged: bool = True) -> list[Sentence]:
    """The sentences of a file, which may be compressed. If `tagged`, every word must have a Penn tag."""
    if not (sentences := list(_sentences(path, tagged))):
        raise LexbootError(f"{path} holds no sentences. Name a CoNLL-U file with Penn tags.")
    return sentences


def segments_of(sentences: Sequence[Sentence]) -> Segments:
    """The words, each sentence as a text of its own."""
    words = pa.array([word.form for sentence in sentences for word in sentence], pa.string())
    bounds = np.cumsum([0, *map(len, sentences)])
    return Segments(words, np.zeros(len(words), np.int32), bounds, bounds)


def as_arrays(sentences: Sequence[Sentence]) -> tuple[Segments, NDArray[np.uint8]]:
    """The words and their tags."""
    tags = np.array([TAG_NUMBERS[word.tag] for sentence in sentences for word in sentence], np.uint8)
    return segments_of(sentences), tags


def relabelled(path: Path, labels: Iterable[tuple[str, str]]) -> str:
    """A file that has been read, with another tag and lemma for each word. Chunks rest on tags, so they go."""
    lines, labels = _lines(path), iter(labels)
    for number, line in enumerate(lines):
        if line.strip() and not _NOT_A_WORD.match(line):
            fields = line.split("\t")
            fields[4], fields[2] = next(labels)
            fields[9] = re.sub(r"^Chunk=[BI]\|?", "", fields[9]) or "_"
            lines[number] = "\t".join(fields)
    return "\n".join(lines)


@contextmanager
def writing(path: Path) -> Iterator[pa.NativeFile]:
    """A stream, compressed as the name implies, that replaces the file only when it is complete."""
    if (path.exists() and not path.is_file()) or not path.parent.is_dir():
        raise LexbootError(f"{path} cannot be written. Name a file in a folder that exists.")
    draft = path.with_name(f".{uuid.uuid4().hex}-{path.name}")
    try:
        with pa.output_stream(draft) as stream:
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
