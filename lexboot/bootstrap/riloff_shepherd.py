"""Riloff and Shepherd (1999): rank words by how much of their use is next to a class's seeds.

1. Wherever a seed is the head of a noun phrase, take the nearest noun on each side (the window family).
2. A word's score is its count in these windows over its count in the corpus.
3. Drop stop words and numbers (the family does) and rare words, and rank the rest.
4. Add the best that are not seeds yet to the seeds, and repeat.

The result is the last ranking, whole. Each class runs on its own.
"""

from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexboot import machine
from lexboot.bootstrap.request import Request
from lexboot.errors import LexbootError
from lexboot.patterns.mentions import content_ids
from lexboot.patterns.window_nouns import PREFIX
from lexboot.store.store import Store

ITERATIONS = 8
RARE = 5  # a word that the corpus has this often or less is dropped
BYTES_PER_ROW = 300  # of words, and of pairs that are read: the peak in pandas


def learn(request: Request) -> pa.Table:
    store, seeds = request.job.store, request.seeds
    words = _read(store, "terms", ["term_id", "term", "frequency"], pc.field("frequency") > RARE)
    rankings = []
    for label in seeds.published:
        allowed = words[~words["term"].isin(seeds.rejected.get(label, []))]
        per_iteration = request.job.settings.bootstrap.per_iteration
        ranked = rank(seeds.terms[label], allowed, lambda heads: _windows(store, heads), per_iteration)
        rankings.append(ranked.assign(**{"class": label}))
    ranked = pd.concat(rankings)
    if ranked.empty:
        raise LexbootError(
            f"Nothing can be learned: no noun beside a seed is in the corpus more than {RARE} times.\n"
            "Give more seeds or more frequent ones, or add documents."
        )
    found = pa.Table.from_pandas(ranked, preserve_index=False)
    spelt = store.table("window/terms", ["term_id", "spellings"], pc.field("term_id").isin(found["term_id"]))
    return found.append_column("spellings", spelt["spellings"].take(pc.index_in(found["term_id"], spelt["term_id"])))


def rank(
    seeds: list[str], words: pd.DataFrame, windows: Callable[[list[str]], pd.DataFrame], per_iteration: int
) -> pd.DataFrame:
    """`words` are those that may be ranked. `windows` gives the pairs of some head nouns.

    Ties go to the more frequent word, then to the smaller by UTF-8 bytes. A word's `iteration` is the one
    that made it a seed, or else the last. Its `evidence` is the window that it is most often in.
    """
    joined: dict[str, int] = {}
    new, pairs = seeds, []
    for iteration in range(ITERATIONS):
        pairs.append(windows(new))
        seen = pd.concat(pairs)
        ranked = words.join(seen.groupby("term_id")["count"].sum(), on="term_id", how="inner")
        ranked = ranked.assign(score=ranked["count"] / ranked["frequency"])
        ranked = ranked.sort_values(["score", "frequency", "term"], ascending=[False, False, True])
        new = ranked["term"][~ranked["term"].isin([*seeds, *joined])].head(per_iteration).tolist()
        joined |= dict.fromkeys(new, iteration)
        if not new:
            break
    best = seen.sort_values(["count", "evidence"], ascending=[False, True]).drop_duplicates("term_id")
    ranked = ranked.merge(best[["term_id", "pattern_id", "evidence"]], on="term_id", how="left")
    return ranked.assign(iteration=ranked["term"].map(joined).fillna(iteration).astype("int32"))


def _windows(store: Store, heads: list[str]) -> pd.DataFrame:
    names = pa.array([PREFIX + head for head in heads])
    patterns = pd.DataFrame({"pattern_id": content_ids(names), "evidence": names.to_pylist()})
    wanted = pc.field("pattern_id").isin(patterns["pattern_id"])
    return _read(store, "cooccurrences", ["pattern_id", "term_id", "count"], wanted).merge(patterns, on="pattern_id")


def _read(store: Store, table: str, columns: list[str], where: pc.Expression) -> pd.DataFrame:
    """Some rows of one of the family's tables, as long as they fit in memory."""
    scanner = store.dataset(f"window/{table}").scanner(columns=columns, filter=where)
    batches, room = [], machine.free_memory() // BYTES_PER_ROW
    for batch in scanner.to_batches():
        batches.append(batch)
        if (room := room - len(batch)) < 0:
            raise LexbootError(
                f"tables/window/{table} is too large for the free memory. "
                "Give fewer seeds, or raise extract.window.min_term_frequency."
            )
    return pa.Table.from_batches(batches, scanner.projected_schema).to_pandas()
