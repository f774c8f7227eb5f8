"""How a class sits in its family's tables: its strongest patterns, and how far its terms stray from the first."""

import re
from collections import Counter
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
    figures: dict[str, str]  # by heading


class PatternFooting:
    """`rows` are a whole lexicon's. The tables are read once for all its classes."""

    strength = "by RlogF"
    measure = "Share of a term's patterns that also extract a seed or one of the first {} terms."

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
        return [
            Strong(
                names[ids[i]], {"terms in class": f"{known[i]:,} of {self._sizes[i]:,}", "RlogF": f"{scores[i]:.2f}"}
            )
            for i in best
        ]

    def likeness(self, core: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each row, the share of its patterns that extract another term of the core. NaN if it has none."""
        in_core, terms = self._pairs_of(core), len(self._ids.dictionary)
        shared = self._known(in_core)[self._pattern] > in_core
        with np.errstate(invalid="ignore"):
            shares = np.bincount(self._term, shared, terms) / np.bincount(self._term, minlength=terms)
        return np.asarray(shares[self._ids.indices.to_numpy()])


class VectorFooting:
    """The same for the combined method, which has a vector for each of a sample of terms, and no table of pairs."""

    strength = "those that spoke most for the most terms"
    measure = "Cosine between a term's contexts and those of the seeds and the first {} terms."

    def __init__(self, store: Store, rows: pa.Table) -> None:
        from lexboot.patterns.features.space import from_column, normalised

        sample = store.table("features/sample", ["term", "vector"], pc.field("term").isin(rows["term"]))
        self._evidence = rows["evidence"]
        self._places = pc.index_in(rows["term"], sample["term"].combine_chunks()).fill_null(-1).to_numpy()
        self._vectors = normalised(from_column(sample["vector"])) if len(sample) else np.zeros((0, 1), np.float32)

    def strongest(self, members: NDArray[np.bool_], count: int) -> list[Strong]:
        """A term's evidence quotes the contexts that did most for its score."""
        quoted = Counter(re.findall("“(.+?)”", "\n".join(self._evidence.filter(members).drop_null().to_pylist())))
        return [Strong(pattern, {"terms": f"{terms:,}"}) for pattern, terms in quoted.most_common(count)]

    def likeness(self, core: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each row, its cosine with the sum of the core. NaN if the sample lacks it."""
        centre = self._vectors[self._places[core & (self._places >= 0)]].sum(0)
        with np.errstate(invalid="ignore"):
            return np.append(self._vectors @ centre / np.linalg.norm(centre), np.nan)[self._places]
