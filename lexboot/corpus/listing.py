"""From files, folders, globs and URIs to the list of files that they name."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pyarrow import fs

from lexboot.errors import LexbootError
from lexboot.location import Location
from lexboot.settings import CorpusSettings, S3Settings

MAX_FILES = 2_000_000  # the list lives on the driver
WILDCARD = re.compile(r"[*?[]")
# What download tools, editors and Hadoop leave beside the real files.
NOT_READY = re.compile(r"(^|/)(\.|~\$|_SUCCESS$|_temporary/|_delta_log/)|\.(part|partial|crdownload|aria2|tmp)$")


@dataclass(frozen=True, slots=True)
class CorpusFile:
    location: Location
    name: str  # relative to the folder that the user named
    size: int
    modified: int

    def stamp(self, settings: CorpusSettings) -> str:
        """Changes when the file has to be read again. The first two words stand for its content."""
        return f"{self.size} {self.modified} {settings.id_column or ''} {settings.text_column or ''}".strip()


def list_corpus(
    sources: Iterable[str | os.PathLike[str]], s3: S3Settings, store: Location
) -> tuple[list[CorpusFile], int]:
    """The files in order of their URIs, and how many hidden or unfinished ones were passed over."""
    files: dict[str, CorpusFile] = {}
    passed_over = 0
    for source in sources:
        location = Location.parse(source, s3)
        matches = [location.info()] if location.exists() else list(_glob(location))
        if not matches:
            raise LexbootError(f"{source}: no such file or folder")
        for match in matches:
            top = replace(location, path=match.path)
            for entry in [match] if match.is_file else top.files():
                file = replace(location, path=entry.path)
                name = entry.base_name if match.is_file else entry.path.removeprefix(f"{top.path}/")
                if str(file).startswith(f"{store}/"):
                    continue
                if entry.path != location.path and NOT_READY.search(name):
                    passed_over += 1
                else:
                    files[str(file)] = CorpusFile(file, name, entry.size, entry.mtime_ns or 0)
            if len(files) > MAX_FILES:
                raise LexbootError(f"{source}: over {MAX_FILES:,} files. Pack them in archives, or name fewer.")
    return [files[uri] for uri in sorted(files)], passed_over


def _glob(pattern: Location) -> Iterator[fs.FileInfo]:
    """`*`, `?` and `[…]` within a name, and `**` for any depth of folders."""
    parts = pattern.path.split("/")
    first = next((i for i, part in enumerate(parts) if WILDCARD.search(part)), None)
    if first is not None:
        yield from _match(replace(pattern, path="/".join(parts[:first]) or "/"), parts[first:])


def _match(folder: Location, parts: list[str]) -> Iterator[fs.FileInfo]:
    part, rest = parts[0], parts[1:]
    if part == "**" and rest:
        yield from _match(folder, rest)
    for entry in folder.entries():
        if not fnmatch.fnmatchcase(entry.base_name, part) or entry.base_name.startswith("."):
            continue
        if not rest:
            yield entry
        elif entry.type == fs.FileType.Directory:
            yield from _match(replace(folder, path=entry.path), parts if part == "**" else rest)
