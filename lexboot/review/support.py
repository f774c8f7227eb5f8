"""What speaks for a term in a lexicon that was learned from patterns: the known terms that share them."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexboot.review import links
from lexboot.store.lexicons import Lexicon
from lexboot.store.store import Store

KNOWN_SHOWN = 6


@dataclass(frozen=True)
class Pattern:
    pattern: str
    extracts: int  # distinct terms: Basilisk's N
    known: int  # of those, how many the class had by then: Basilisk's F
    known_terms: list[str]  # the best ranked of them
    brought_it: bool


class Support:
    """For a learned term, as things stood when it joined. For any other, as they stood at the end."""

    def __init__(self, store: Store, lexicon: Lexicon, term: str, row: dict[str, Any] | None) -> None:
        self._store, self._family = store, lexicon.provenance["family"]
        self._brought_by = row and row["pattern_id"]
        pairs = links.around(store, self._family, links.ids_of([term]))
        self._sizes = Counter(
            dict(zip(*(part.to_pylist() for part in pc.value_counts(pairs[0]).flatten()), strict=True))
        )
        members = lexicon.rows.filter(pc.field("term") != term)
        if row and row["iteration"] is not None:
            members = members.filter(pc.field("is_seed") | (pc.field("iteration") < row["iteration"]))
        stopped = [{"class": label, "term": t} for label, terms in stop_terms(lexicon).items() for t in terms]
        members = members.select(["class", "term"])
        members = pa.concat_tables([members, pa.Table.from_pylist(stopped, members.schema)])
        self._terms = members["term"]
        numbered = members.append_column("term_id", links.ids_of(self._terms))
        numbered = numbered.append_column("place", pa.arange(0, len(members)))
        known = pairs.join(numbered.drop_columns("term"), "term_id", join_type="inner")
        self._known = known.group_by(["class", "pattern_id"]).aggregate([("place", "count"), ("place", "list")])

    def __len__(self) -> int:
        """In patterns."""
        return len(self._sizes)

    def avglogs(self) -> dict[str, float]:
        """Basilisk's mean of log2(F + 1) over the term's patterns, for each class that shares one."""
        sums: dict[str, float] = {}
        for label, known in zip(self._known["class"].to_pylist(), self._known["place_count"].to_pylist(), strict=True):
            sums[label] = sums.get(label, 0) + math.log2(known + 1)
        return {label: total / len(self) for label, total in sorted(sums.items())}

    def patterns(self, label: str, count: int) -> list[Pattern]:
        """The one that brought the term, then the strongest by RlogF."""
        rows = self._known.filter(pc.field("class") == label)
        ids, known = rows["pattern_id"].to_pylist(), rows["place_count"].to_pylist()

        def weakness(i: int) -> tuple[bool, float, int, int]:
            size = self._sizes[ids[i]]
            return ids[i] != self._brought_by, -known[i] / size * math.log2(known[i]), size, ids[i]

        best = sorted(range(len(ids)), key=weakness)[:count]
        names = links.pattern_names(self._store, self._family, [ids[i] for i in best])
        return [
            Pattern(
                names[ids[i]],
                self._sizes[ids[i]],
                known[i],
                self._terms.take(sorted(rows["place_list"][i].as_py())[:KNOWN_SHOWN]).to_pylist(),
                ids[i] == self._brought_by,
            )
            for i in best
        ]


def windows(store: Store, lexicon: Lexicon, term: str) -> dict[str, list[tuple[str, int]]]:
    """For Riloff and Shepherd's method: by class, the seeds and added words that a word is beside, with counts."""
    from lexboot.bootstrap.riloff_shepherd import ITERATIONS
    from lexboot.patterns.window_nouns import PREFIX

    pairs = store.table("window/cooccurrences", ["pattern_id", "count"], pc.field("term_id").isin(links.ids_of([term])))
    counts, found = dict(zip(*pairs.to_pydict().values(), strict=True)), {}
    for label in lexicon.provenance["learned"]:
        rows = lexicon.rows.filter(pc.field("class") == label)
        heads = rows.filter(pc.field("is_seed") | (pc.field("iteration") < ITERATIONS - 1))["term"].to_pylist()
        ids = links.ids_of([PREFIX + head for head in heads]).to_pylist()
        beside = [(head, counts[id_]) for head, id_ in zip(heads, ids, strict=True) if id_ in counts]
        found[label] = sorted(beside, key=lambda pair: -pair[1])
    return found


def stop_terms(lexicon: Lexicon) -> dict[str, list[str]]:
    """The seeds of each stop class, and the terms that it soaked up."""
    stopped: dict[str, list[str]] = lexicon.provenance.get("stopped", {})
    return {label: list(dict.fromkeys(lexicon.provenance["seeds"][label] + terms)) for label, terms in stopped.items()}
