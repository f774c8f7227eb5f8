"""How a class sits in a family's patterns: which are its strongest, and how far its terms stray from the first."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.names import Family
from lexboot.review import links
from lexboot.store.store import Store


@dataclass(frozen=True)
class Strong:
    pattern: str
    known: int
    extracts: int
    rlogf: float


class Footing:
    """`rows` are a whole lexicon's. The tables are read once for all its classes."""

    def __init__(self, store: Store, family: Family, rows: pa.Table) -> None:
        self._store, self._family = store, family
        self._ids = links.ids_of(rows["term"]).dictionary_encode()
        pairs = links.pairs(store, family, "term_id", self._ids.dictionary)
        patterns = pairs["pattern_id"].combine_chunks().dictionary_encode()
        self._pattern_ids, self._pattern = patterns.dictionary, patterns.indices.to_numpy()
        self._term = pc.index_in(pairs["term_id"], self._ids.dictionary).to_numpy()
        self._sizes = links.pair_counts(store, family, "pattern_id", self._pattern_ids)

    def _pairs_of(self, rows: NDArray[np.bool_]) -> NDArray[np.bool_]:
        chosen = np.zeros(len(self._ids.dictionary), bool)
        chosen[self._ids.indices.to_numpy()[rows]] = True
        return chosen[self._term]

    def _known(self, pairs: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.bincount(self._pattern[pairs], minlength=len(self._sizes))

    def strongest(self, members: NDArray[np.bool_], count: int) -> list[Strong]:
        """By RlogF over the finished class."""
        known = self._known(self._pairs_of(members))
        scores = known / self._sizes * np.log2(known.clip(1))
        ids = self._pattern_ids.to_numpy()
        best = [i for i in np.lexsort((ids, -scores))[:count] if scores[i] > 0]
        names = links.pattern_names(self._store, self._family, ids[best].tolist())
        return [Strong(names[ids[i]], int(known[i]), int(self._sizes[i]), float(scores[i])) for i in best]

    def likeness(self, core: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each row, the share of its patterns that extract another term of the core. NaN if it has none."""
        in_core, terms = self._pairs_of(core), len(self._ids.dictionary)
        shared = self._known(in_core)[self._pattern] > in_core
        with np.errstate(invalid="ignore"):
            shares = np.bincount(self._term, shared, terms) / np.bincount(self._term, minlength=terms)
        return np.asarray(shares[self._ids.indices.to_numpy()])
