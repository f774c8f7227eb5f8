"""Compressed files and archives, recognised by their magic numbers."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

import pyarrow as pa

from lexboot.corpus.records import Broken, Skipped
from lexboot.corpus.source import CHUNK_BYTES, Source, unpacking

Member = Source | Skipped | Broken

COMPRESSIONS: dict[bytes, Callable] = {
    rb"\x1f\x8b": lambda stream: gzip.GzipFile(fileobj=stream, mode="rb").read1,
    rb"BZh[1-9](1AY&SY|\x17rE8P|.{0,5}\Z)": lambda stream: bz2.BZ2File(stream).read1,
    rb"\xfd7zXZ": lambda stream: lzma.LZMAFile(stream).read1,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": lambda stream: (
        pa.CompressedInputStream(stream, "zstd").read
    ),
}


def decompressed(source: Source) -> Source | None:
    for magic, reader in COMPRESSIONS.items():
        if re.match(magic, source.head):
            return source.inner(source.name, reader(source.stream))
    return None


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
