"""Compressed files and archives, recognised by their magic numbers."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from types import SimpleNamespace

import pyarrow as pa

from lexboot.corpus.records import Broken, IncompleteFileError, Skipped
from lexboot.corpus.source import CHUNK_BYTES, Source, unpacking

Member = Source | Skipped | Broken


def _zstd(stream: io.BufferedReader) -> Callable[[int], bytes]:
    # Arrow closes what it wraps, and loses what it has decompressed when a read fails: hence small reads.
    lent = SimpleNamespace(read=stream.read, closed=False, close=lambda: None)
    reader = pa.CompressedInputStream(pa.PythonFile(lent, "r"), "zstd")
    return lambda size: reader.read(min(size, 2**14))


# Each gives the function that reads decompressed bytes. The stream stays the caller's to close.
COMPRESSIONS: dict[bytes, Callable] = {
    rb"\x1f\x8b": lambda stream: gzip.GzipFile(fileobj=stream, mode="rb").read1,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": lambda stream: bz2.BZ2File(stream).read1,
    rb"\xfd7zXZ": lambda stream: lzma.LZMAFile(stream).read1,  # noqa: SIM115
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _zstd,
    # Not a compression, but the readers of markup split bytes, and need them ASCII-compatible.
    rb"\xff\xfe|\xfe\xff": lambda stream: codecs.EncodedFile(stream, "utf-8", "utf-16", "replace").read,
}
COMPRESSED_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd)$", re.IGNORECASE)
CONTAINER_SUFFIX = re.compile(rf"{COMPRESSED_SUFFIX.pattern}|\.(zip|tar|tgz|parquet)$", re.IGNORECASE)


def decompressed(source: Source) -> Source | None:
    for magic, reader in COMPRESSIONS.items():
        if re.match(magic, source.head):
            inner = source.inner(source.name, reader(source.stream))
            return replace(inner, name=COMPRESSED_SUFFIX.sub("", source.name))
    return None


def refuse_stub(source: Source) -> None:
    """A download that has only just begun is empty, zeros, or too short to recognise."""
    cut_tar = source.name.lower().endswith(".tar") and b"\0" in source.head
    if cut_tar or (CONTAINER_SUFFIX.search(source.name) and len(source.head.rstrip(b"\0")) < 10):
        raise IncompleteFileError(f"{source.name} is cut short or corrupt: its header is missing")


def members(source: Source) -> Iterator[Member] | None:
    if source.head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")):
        return _zip_members(source)
    try:
        tarfile.TarInfo.frombuf(source.head[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return None
    return _tar_members(source)


def drain(source: Source) -> None:
    """Reads to the end, where a compressed file keeps its checksum."""
    while source.stream.read(CHUNK_BYTES):
        pass


def _zip_members(source: Source) -> Iterator[Member]:
    with source.seekable() as stream, unpacking(source.name):
        try:
            archive = zipfile.ZipFile(stream)
        except (NotImplementedError, ValueError) as error:
            raise zipfile.BadZipFile(error) from error
        files = [info for info in archive.infolist() if not info.filename.endswith("/")]
        names = {info.filename.lower() for info in files}
        if names & {"[content_types].xml", "meta-inf/manifest.xml"}:
            yield Skipped("office document; save it as text or CSV")
            return
        for info in files:
            stem, _, suffix = info.filename.lower().rpartition(".")
            if suffix in ("sgm", "sgml") and f"{stem}.xml" in names:
                yield Skipped("SGML copy of an XML file", position=info.filename)
                continue
            try:
                member = archive.open(info)
            except RuntimeError as error:  # a password, or a compression method such as Deflate64
                cause = "it needs a password" if info.flag_bits & 1 else error
                yield Broken(f"cannot be unpacked ({cause}); unpack it first", position=info.filename)
                continue
            except ValueError as error:
                raise zipfile.BadZipFile(error) from error
            yield source.inner(info.filename, member.read1)  # type: ignore[attr-defined]


class _StrictTarInfo(tarfile.TarInfo):
    """tarfile takes a missing or garbled header for the end of the archive. The true end is a zero block."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> "_StrictTarInfo":
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise tarfile.ReadError(error) from error


def _tar_members(source: Source) -> Iterator[Member]:
    with (
        unpacking(source.name),
        tarfile.open(fileobj=source.stream, mode="r|", tarinfo=_StrictTarInfo) as archive,
    ):
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # tarfile would keep every header
            name = str(PurePosixPath(info.name))
            if info.isfile():
                yield source.inner(name, archive.extractfile(info).read1)  # type: ignore[union-attr]
            elif not info.isdir():
                yield Skipped("link or special file", position=name)
