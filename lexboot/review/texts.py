"""The store's texts, read without Spark, a Parquet row group at a time."""

import functools
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from deltalake import DeltaTable
from deltalake.exceptions import DeltaError

from lexboot.errors import LexbootError
from lexboot.spark.s3 import for_arrow
from lexboot.store.store import Store

HELD_GROUPS = 16  # of some 15 MB of text each


def delta_files(store: Store, name: str) -> ds.Dataset:
    """The files of a Delta table's current version. The store's tables have no partitions or deletion vectors."""
    table = store.root / "delta" / name
    options = _s3_options(store) if table.prefix == "s3a://" else None
    try:
        uris = DeltaTable(str(table), storage_options=options).file_uris()
    except DeltaError as error:
        raise LexbootError(f"{table} cannot be read: {error}") from error
    paths = sorted((table / uri.rpartition("/")[2]).path for uri in uris)
    return ds.dataset(paths, filesystem=table.filesystem, format="parquet")


def _s3_options(store: Store) -> dict[str, str]:
    """The service and the keys that Arrow was given, in deltalake's words."""
    given = for_arrow(store.s3)
    endpoint = given["endpoint_override"]
    if endpoint and "://" not in endpoint:
        endpoint = f"{given['scheme'] or 'https'}://{endpoint}"
    options = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ALLOW_HTTP": "true" if endpoint and endpoint.startswith("http://") else None,
        "AWS_REGION": store.root.filesystem.region,
        "AWS_ACCESS_KEY_ID": given["access_key"],
        "AWS_SECRET_ACCESS_KEY": given["secret_key"],
        "AWS_SESSION_TOKEN": given["session_token"],
    }
    return {name: value for name, value in options.items() if value}


class Texts:
    def __init__(self, store: Store) -> None:
        self._store = store
        files = delta_files(store, "documents").get_fragments()
        self._groups = [group for file in files for group in file.split_by_row_group()]
        with ThreadPoolExecutor(16) as pool:
            self._ids = list(pool.map(lambda group: group.to_table(columns=["text_id"])[0].to_numpy(), self._groups))
        self.group = functools.lru_cache(HELD_GROUPS)(self._read)

    def __len__(self) -> int:
        """In row groups."""
        return len(self._groups)

    def _read(self, number: int) -> pa.Table:
        return self._groups[number].to_table(columns=["doc_id", "title", "text"])

    def groups(self, numbers: Iterable[int]) -> Iterator[tuple[int, pa.Table]]:
        """In order, with the next few being read meanwhile."""
        numbers = list(numbers)
        with ThreadPoolExecutor() as pool:
            for start in range(0, len(numbers), step := min(pa.cpu_count(), 4)):
                yield from zip(part := numbers[start : start + step], pool.map(self.group, part), strict=True)

    def places(self, terms: list[str]) -> dict[int, dict[str, list[int]]]:
        """By row group and term, rows in which extraction saw the term as a whole noun phrase."""
        if not self._store.result("tables/phrases"):
            return {}
        wanted = (pc.field("kind") == "term") & pc.field("key").isin(pa.array(terms, pa.string()))
        found = delta_files(self._store, "counts").to_table(["key", "text_id", "other_text_id"], wanted)
        holders: dict[int, set[str]] = {}
        for term, *text_ids in zip(*found.to_pydict().values(), strict=True):
            for text_id in filter(None, text_ids):
                holders.setdefault(text_id, set()).add(term)
        places: dict[int, dict[str, list[int]]] = {}
        known = np.array(list(holders), np.int64)
        for number, ids in enumerate(self._ids):
            for row in np.flatnonzero(np.isin(ids, known)).tolist():
                for term in holders[ids[row]]:
                    places.setdefault(number, {}).setdefault(term, []).append(row)
        return places
