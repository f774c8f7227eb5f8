"""A store: Delta tables that accumulate, and immutable Parquet versions published behind one pointer."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from lexboot.errors import LexbootError
from lexboot.location import Location
from lexboot.settings import S3Settings
from lexboot.store import lock
from lexboot.store.mirror import mirror

if TYPE_CHECKING:
    import pyarrow.compute as pc
    import pyarrow.dataset as ds

FORMAT_VERSION = 1
MANIFEST = "store.json"
OWN_NAMES = {"locks", "runs"}  # may precede the manifest
GLOB_CHARACTERS = set("*?[]{}\\")


def fingerprint(*inputs: object) -> str:
    """A short key for everything that a result depends on."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=str).encode()).hexdigest()[:16]


class Result(BaseModel):
    """A finished piece of work. It is up to date while `key` equals the fingerprint of its inputs."""

    key: str
    facts: dict[str, Any] = {}
    version: int = 0  # published results count from 1
    folder: str = ""  # where that version lies, under the store


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    results: dict[str, Result] = {}  # by path under the store: delta/sentences, tables/general, lexicons/c


class Store:
    """Reading needs neither Spark nor the lock, and sees the store as it was when this object was made."""

    def __init__(self, root: str | os.PathLike[str], s3: S3Settings | None = None, create: bool = False) -> None:
        self.s3 = s3 or S3Settings()
        self.root = Location.parse(root, self.s3)
        self._lease: lock.Lease | None = None
        if GLOB_CHARACTERS & set(self.root.path):
            raise LexbootError(f"{self.root}: Spark reads * ? [ ] {{ }} \\ as wildcards; rename the store.")
        if not (self.root / MANIFEST).exists():
            self._check_new(create)
        self.manifest = self._read_manifest()

    def _check_new(self, create: bool) -> None:
        if not create:
            raise LexbootError(f"{self.root} is not a lexboot store. Make one with `lexboot run` or `ingest`.")
        if self.root.info().is_file:
            raise LexbootError(f"{self.root} is a file. Give --store a new or empty folder.")
        names = {entry.base_name for entry in self.root.entries() if not entry.base_name.startswith(".")}
        if names - OWN_NAMES and MANIFEST not in names:
            raise LexbootError(f"{self.root} holds other files. Give --store a new or empty folder.")

    def _read_manifest(self) -> Manifest:
        file = self.root / MANIFEST
        try:
            manifest = Manifest.model_validate_json(file.read()) if file.exists() else Manifest()
        except ValidationError as error:
            raise LexbootError(f"{file} is damaged: {error.errors()[0]['msg']}") from error
        if manifest.format_version > FORMAT_VERSION:
            raise LexbootError(
                f"{self.root} has store format {manifest.format_version}, and this lexboot reads up to "
                f"{FORMAT_VERSION}. Upgrade lexboot."
            )
        return manifest

    def result(self, name: str) -> Result | None:
        return self.manifest.results.get(name)

    def is_current(self, name: str, key: str) -> bool:
        result = self.result(name)
        return result is not None and result.key == key

    def names(self, kind: str) -> list[str]:
        """What is published under `tables` or `lexicons`."""
        return sorted(n.removeprefix(f"{kind}/") for n in self.manifest.results if n.startswith(f"{kind}/"))

    def folder(self, name: str, version: int | None = None) -> Location:
        """The immutable folder behind a published path such as tables/coordination, by default the current."""
        result = self.result(name)
        if result is None:
            kind, _, short = name.partition("/")
            held = ", ".join(self.names(kind)) or "none"
            raise LexbootError(f"{self.root} has no {short!r} among its {kind} (it has {held}).")
        if version is not None and not 1 <= version <= result.version:
            raise LexbootError(f"{name} has versions 1 to {result.version}, not {version}.")
        return self.root / _version_folder(name, version or result.version)

    def parts(self, table: str) -> list[str]:
        """The Parquet files of a table: `documents`, `phrases`, `coordination/terms`."""
        name, _, part = table.partition("/")
        folder = self.folder(f"tables/{name}")
        return [file.path for file in (folder / part if part else folder).files()]

    def dataset(self, table: str) -> "ds.Dataset":
        import pyarrow.dataset as ds

        return ds.dataset(self.parts(table), filesystem=self.root.filesystem, format="parquet")

    def table(self, table: str, columns: list[str] | None = None, where: "pc.Expression | None" = None) -> pa.Table:
        return self.dataset(table).to_table(columns=columns, filter=where)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the store as its only writer, and finish whatever a dead one left half published."""
        with lock.held(self.root / "locks") as self._lease:
            try:
                self.manifest = self._read_manifest()
                if not (self.root / MANIFEST).exists():
                    self._save()
                for name, result in self.manifest.results.items():
                    if result.folder:
                        mirror(self.root / result.folder, self.root / name)
                yield
            finally:
                self._lease = None

    def check_held(self) -> None:
        assert self._lease, "writing to a store needs Store.writing()"
        self._lease.check()

    def _save(self) -> None:
        self.check_held()
        (self.root / MANIFEST).write(self.manifest.model_dump_json(indent=1).encode())

    def record(self, name: str, result: Result | None) -> None:
        """Note that a piece of work is done or, with None, that it is about to change."""
        if result:
            self.manifest.results[name] = result
        else:
            self.manifest.results.pop(name, None)
        self._save()

    @contextmanager
    def publishing(self, name: str, key: str) -> Iterator[tuple[Location, dict[str, Any]]]:
        """An empty folder and a dict of facts to fill. They become current when the block ends well."""
        previous = self.result(name)
        version = previous.version + 1 if previous else 1
        result = Result(key=key, version=version, folder=_version_folder(name, version))
        folder = self.root / result.folder
        self.check_held()
        folder.delete()
        try:
            yield folder, result.facts
        except BaseException:
            self.check_held()  # else the folder may be another writer's by now
            folder.delete()  # on a full disk, give the space back
            raise
        for file in folder.files():
            if not file.base_name.endswith(".parquet"):  # Hadoop's checksums and markers trip up globs
                folder.filesystem.delete_file(file.path)
        self.record(name, result)
        mirror(folder, self.root / name)
        if name.startswith("tables/"):  # the one before stays for readers that are in the middle of it
            (self.root / _version_folder(name, version - 2)).delete()

    def delete_unpublished(self) -> None:
        """The versions that killed jobs left half written."""
        self.check_held()
        for kind in ("tables", "lexicons"):
            for entry in (self.root / "versions" / kind).entries():
                result = self.result(name := f"{kind}/{entry.base_name}")
                (self.root / _version_folder(name, result.version + 1 if result else 1)).delete()


def _version_folder(name: str, version: int) -> str:
    return f"versions/{name}/{version:06d}"


def write_parquet(table: pa.Table, file: Location) -> None:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    file.write(sink.getvalue())


def count_rows(folder: Location) -> int:
    """From the footers of the folder's Parquet files."""
    files = [file.path for file in folder.files() if file.extension == "parquet"]
    return sum(pq.read_metadata(file, filesystem=folder.filesystem).num_rows for file in files)


def read_parquet(file: Location) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(file.read())).read()
