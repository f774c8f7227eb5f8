"""The store's texts, read without Spark, a Parquet row group at a time."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from lexboot.store.delta_files import delta_files
from lexboot.store.store import Store

HELD_GROUPS = 16  # of some 15 MB of text each
POINTERS = ["key", "text_id", "other_text_id"]  # of delta/counts
LONGER = 5  # phrases tried for a term that is only ever part of one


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

    def places(self, forms: Mapping[str, Sequence[str]]) -> dict[int, dict[str, list[int]]]:
        """By row group and term, rows in which extraction saw one of its forms as a noun phrase, or else inside one."""
        if not self._store.result("tables/phrases"):
            return {}
        counts = delta_files(self._store, "counts").filter(pc.field("kind") == "term")
        found = counts.to_table(["form", *POINTERS], pc.field("key").isin(pa.array(forms, pa.string())))
        spelt = zip(found["key"].to_pylist(), found["form"].to_pylist(), strict=True)
        wanted = [not {form, form.lower()}.isdisjoint(forms[term]) for term, form in spelt]
        found = found.filter(pa.array(wanted, pa.bool_())).select(POINTERS)
        lacking = set(forms).difference(found["key"].to_pylist())
        found = pa.concat_tables([found, *_inside_longer(counts, lacking)])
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


def _inside_longer(counts: ds.Dataset, terms: set[str]) -> Iterator[pa.Table]:
    """Pointers of phrases that contain these terms, under the terms' own names. Reads until each has some."""
    patterns = {term: f"(^|[ -]){literal(term)}($|[ -])" for term in terms}
    for batch in counts.to_batches(POINTERS) if patterns else ():
        holding = batch.filter(pc.match_substring_regex(batch["key"], "|".join(patterns.values())))
        for term, pattern in list(patterns.items()) if len(holding) else ():
            if len(rows := holding.filter(pc.match_substring_regex(holding["key"], pattern))[:LONGER]):
                yield pa.table(rows.set_column(0, "key", pa.repeat(term, len(rows))))
                del patterns[term]
        if not patterns:
            return


def literal(text: str) -> str:
    """A pattern for exactly this text, in both RE2 and Python."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
