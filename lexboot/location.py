"""A file or folder, local or on an object store, that both Spark and pyarrow can open."""

import io
import os
import re
import uuid
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pyarrow as pa
from pyarrow import fs

from lexboot.errors import LexbootError
from lexboot.settings import S3Settings
from lexboot.spark.s3 import for_arrow

URI = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://(.*)", re.DOTALL)
READ_AHEAD = 4 << 20  # few requests to an object store, little memory


@dataclass(frozen=True)
class Location:
    """Picklable, so executors open the same place with the same credentials."""

    filesystem: fs.FileSystem
    path: str  # as pyarrow names it
    prefix: str = ""  # what turns `path` into a URI; empty on the local disk

    @classmethod
    def parse(cls, text: str | os.PathLike[str], s3: S3Settings | None = None) -> Self:
        text = os.fspath(text)
        match = URI.fullmatch(text)
        if not match:
            return cls(fs.LocalFileSystem(), os.path.abspath(Path(text).expanduser()))  # noqa: PTH100
        scheme, rest = match[1].lower(), match[2].rstrip("/")
        if scheme in ("s3", "s3a"):
            return cls(fs.S3FileSystem(**for_arrow(s3 or S3Settings())), rest, "s3a://")
        try:
            filesystem, path = fs.FileSystem.from_uri(text.rstrip("/").replace("?", "%3F"))
        except (pa.ArrowException, OSError) as error:
            raise LexbootError(f"{text}: cannot be opened: {error}") from error
        return cls(filesystem, path, "" if scheme == "file" else text.rstrip("/").removesuffix(path))

    def __str__(self) -> str:
        return self.prefix + self.path

    def __truediv__(self, name: str) -> Self:
        return replace(self, path=f"{self.path}/{name}")

    @property
    def is_local(self) -> bool:
        return not self.prefix

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        return replace(self, path=self.path.rpartition("/")[0])

    @property
    def uri(self) -> str:
        """For Spark, which would look for a bare path on the cluster's default file system."""
        return f"file://{self.path}" if self.is_local else str(self)

    def info(self) -> fs.FileInfo:
        return self.filesystem.get_file_info(self.path)

    def exists(self) -> bool:
        return bool(self.info().type != fs.FileType.NotFound)

    def entries(self, recursive: bool = False) -> list[fs.FileInfo]:
        selector = fs.FileSelector(self.path, allow_not_found=True, recursive=recursive)
        return sorted(self.filesystem.get_file_info(selector), key=lambda entry: entry.path)

    def files(self) -> list[fs.FileInfo]:
        return [entry for entry in self.entries(recursive=True) if entry.is_file]

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(self.filesystem.open_input_file(self.path), READ_AHEAD)

    def read(self) -> bytes:
        with self.filesystem.open_input_file(self.path) as stream:
            return bytes(stream.read())

    def write(self, data: bytes | pa.Buffer) -> None:
        """Replace the file in one step, durably: a reader sees the old content or the new."""
        if self.filesystem.type_name == "s3":  # an upload is one step already
            with self.filesystem.open_output_stream(self.path, compression=None) as stream:
                stream.write(data)
            return
        self.filesystem.create_dir(self.parent.path)
        draft = self.parent / f".{self.name}.{uuid.uuid4().hex}"
        try:
            with self.filesystem.open_output_stream(draft.path, compression=None) as stream:
                stream.write(data)
            if self.is_local:
                with Path(draft.path).open("rb+") as written:
                    os.fsync(written)
            self.filesystem.move(draft.path, self.path)
        finally:
            draft.delete()

    def delete(self) -> None:
        """Remove the file or the whole folder, if it is there."""
        kind = self.info().type
        if kind == fs.FileType.Directory:
            self.filesystem.delete_dir(self.path)
        elif kind == fs.FileType.File:
            self.filesystem.delete_file(self.path)
