"""What tables/files says of the files that a job was given: which are still to be read, and which are damaged.

It needs no Spark, so a job with nothing new never starts one.
"""

from collections import defaultdict
from typing import Any

import pyarrow.compute as pc

from lexboot.corpus.listing import CorpusFile
from lexboot.settings import CorpusSettings
from lexboot.store.store import Store

TOLERATED_BROKEN = 3  # so few never fail a dump, unless they are most of the corpus
MAX_REPORTED = 5

Entry = dict[str, Any]  # a row of tables/files


def entries(store: Store, files: list[CorpusFile]) -> list[Entry]:
    """No more than were listed, in the order of their names."""
    if not files or not store.result("tables/files"):
        return []
    listed = pc.field("file").isin([str(file.location) for file in files])
    return list(store.table("files", where=listed).sort_by("file").to_pylist())


def unread(store: Store, files: list[CorpusFile], settings: CorpusSettings) -> list[CorpusFile]:
    done = {entry["file"]: entry["stamp"] for entry in entries(store, files) if entry["complete"]}
    return [file for file in files if done.get(str(file.location)) != file.stamp(settings)]


def damage(store: Store, files: list[CorpusFile], max_broken_share: float) -> list[str]:
    """It is said again by every job that is given these files, until they are mended or removed."""
    listed = entries(store, files)
    found = [f"{e['file']} is incomplete, and will be read again: {e['cause']}" for e in listed if not e["complete"]]
    # A dump may be one file, or thousands of small ones that arrive together.
    for keys in (["file"], ["reading"], []):
        groups = defaultdict(list)
        for entry in listed:
            groups[tuple(entry[key] for key in keys)].append(entry)
        if failed := [text for group in groups.values() if (text := _too_many(group, max_broken_share, not keys))]:
            found += failed
            break
    return found[:MAX_REPORTED] + ([f"And {len(found) - MAX_REPORTED:,} more."] if found[MAX_REPORTED:] else [])


def _too_many(group: list[Entry], share: float, is_corpus: bool) -> str | None:
    broken, records = (sum(entry[name] for entry in group) for name in ("broken", "records"))
    if broken <= share * records or (broken <= TOLERATED_BROKEN and not (is_corpus and 2 * broken > records)):
        return None
    first = next(entry for entry in group if entry["broken"])
    return (
        f"{broken:,} of {records:,} records are broken, and are in tables/quarantine. "
        f"For example {first['file']}, {first['example']}"
    )
