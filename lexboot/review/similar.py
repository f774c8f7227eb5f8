"""Terms that are used like the given ones, to help choose seeds."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexboot.bootstrap.seeds import look_up, nearest
from lexboot.errors import LexbootError
from lexboot.names import FAMILY_OF, Family
from lexboot.review import links
from lexboot.review.terms import spellings
from lexboot.store.store import Store

log = logging.getLogger(__name__)

SMOOTHING = 10  # patterns added to each term's own, so that one shared list does not make a rare term the nearest


@dataclass(frozen=True)
class Neighbour:
    term: str
    similarity: float  # at most 1
    frequency: int  # in the corpus


def similar(store: Store, terms: Sequence[str], count: int = 20, family: Family | None = None) -> list[Neighbour]:
    """The nearest first. By the combined method's vectors if the store has them, or else by shared patterns."""
    held = [name for name in FAMILY_OF.values() if store.result(f"tables/{name}")]  # features comes first
    if not held:
        raise LexbootError(f"{store.root} has no tables of terms. Run `lexboot annotate` and `lexboot extract`.")
    family = family or held[0]
    present = _present(store, family, [terms] if isinstance(terms, str) else terms)
    if family == "features":
        from lexboot.bootstrap.combined.vectors import neighbours

        scores = dict(neighbours(store, present, count))
        rows = look_up(store, "features/terms", list(scores))
        return [Neighbour(term, score, rows[term]["frequency"]) for term, score in scores.items()]
    return _by_shared_patterns(store, family, links.ids_of(present), count)


def _present(store: Store, family: Family, typed: Sequence[str]) -> list[str]:
    table, choices = f"{family}/terms", {phrase: spellings(phrase, family) for phrase in typed}
    rows = look_up(store, table, [term for terms in choices.values() for term in terms])
    found = {phrase: next((term for term in terms if term in rows), None) for phrase, terms in choices.items()}
    absent = [choices[phrase][-1] for phrase, term in found.items() if term is None]
    notes = [
        f"{term!r} is not among the {family} terms" + (f" (nearest: {', '.join(near)})." if near else ".")
        for term, near in (nearest(store, table, absent) if absent else {}).items()
    ]
    if not any(found.values()):
        raise LexbootError(" ".join(notes) or "Give at least one term.")
    for note in notes:
        log.warning(note)
    return list(dict.fromkeys(filter(None, found.values())))


def _by_shared_patterns(store: Store, family: Family, given: pa.Int64Array, count: int) -> list[Neighbour]:
    """The cosine of two terms' sets of patterns, averaged over the given terms. Crowded patterns weigh less."""
    pairs = links.around(store, family, given)
    patterns, terms = (pairs[name].combine_chunks().dictionary_encode() for name in ("pattern_id", "term_id"))
    pattern, term = patterns.indices.to_numpy(), terms.indices.to_numpy()
    norms = np.sqrt(links.pair_counts(store, family, "term_id", terms.dictionary) + SMOOTHING)
    is_given = np.isin(terms.dictionary, given)
    weights = np.bincount(pattern, (is_given / norms)[term]) / np.log2(np.bincount(pattern).clip(2))
    scores = np.where(is_given, 0, np.bincount(term, weights[pattern]) / norms / len(given)).round(12)
    least = np.sort(scores)[-count:][:1].clip(1e-12)
    best = {
        int(i): float(s)
        for i, s in zip(np.array(terms.dictionary)[scores >= least], scores[scores >= least], strict=True)
    }
    wanted = pc.field("term_id").isin(pa.array(best, pa.int64()))
    rows = store.table(f"{family}/terms", ["term_id", "term", "frequency"], wanted).to_pylist()
    found = [Neighbour(row["term"], best[row["term_id"]], row["frequency"]) for row in rows]
    return sorted(found, key=lambda near: (-near.similarity, -near.frequency, near.term))[:count]
