"""What a format reader is given: one file, or one member of an archive."""

import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any, BinaryIO

import pyarrow as pa

from lexboot.corpus import limits
from lexboot.corpus.columns import Columns
from lexboot.corpus.records import IncompleteFileError
from lexboot.text import decode

HEAD_BYTES = 2**16
CHUNK_BYTES = 2**18
DAMAGE = (
    EOFError,
    OSError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
    pa.ArrowException,
    UnicodeDecodeError,  # of a name in the container
)


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Turns each library's word for a cut or corrupt container into ours."""
    try:
        yield
    except DAMAGE as error:
        raise IncompleteFileError(f"{name} is cut short or corrupt: {error}") from error


@dataclass(frozen=True)
class Source:
    name: str  # the file's base name, or the member's path in its archive
    stream: BinaryIO
    head: bytes  # the first bytes of the stream, by which its format is recognised
    columns: Columns
    budget: limits.Budget
    depth: int = 0

    @cached_property
    def head_text(self) -> str:
        return decode(self.head)

    @cached_property
    def suffixes(self) -> set[str]:
        return {suffix.lower() for suffix in PurePosixPath(self.name).suffixes}

    def inner(self, name: str, read: Callable[[int], bytes]) -> "Source":
        """The source that `read` unpacks from this one."""
        raw = _Unpacked(name, read, self.budget)
        stream = io.BufferedReader(raw, CHUNK_BYTES)
        return replace(self, name=name, stream=stream, head=raw.pending, depth=self.depth + 1)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Zip and Parquet are read from their end, so inside a container they go through a temporary file."""
        if self.stream.seekable():
            yield self.stream
            return
        with tempfile.SpooledTemporaryFile(16 * limits.MIB) as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy


class _Unpacked(io.RawIOBase):
    """Unpacked bytes, counted against the budget. Damage is raised only once the bytes before it are read."""

    def __init__(self, name: str, read: Callable[[int], bytes], budget: limits.Budget) -> None:
        self._name, self._read, self._budget = name, read, budget
        self._damage: IncompleteFileError | None = None
        self.pending = self._fill(HEAD_BYTES)

    def _fill(self, size: int) -> bytes:
        parts = []
        try:
            with unpacking(self._name):
                while size > 0 and not self._damage and (part := self._read(size)):
                    self._budget.spend(len(part))
                    parts.append(part)
                    size -= len(part)
        except IncompleteFileError as damage:
            self._damage = damage
        return b"".join(parts)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.pending or self._fill(len(buffer))
        if not data and self._damage:
            raise self._damage
        size = min(len(buffer), len(data))
        buffer[:size], self.pending = data[:size], data[size:]
        return size
