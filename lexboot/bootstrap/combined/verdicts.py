"""Why a term is not in a combined lexicon."""

import pyarrow.compute as pc

from lexboot.bootstrap.combined.vectors import neighbours
from lexboot.store.lexicons import Lexicon
from lexboot.store.store import Store

NEIGHBOURS = 5


def verdict(store: Store, lexicon: Lexicon, term: str) -> str | None:
    """One sentence, or None if the term was never a candidate."""
    if reason := lexicon.provenance.get("left_out", {}).get(term):
        return str(reason)
    near = [name for name, _ in neighbours(store, [term], NEIGHBOURS)]
    if not near:
        return None
    inside = len(lexicon.rows.filter(pc.field("term").isin(near)))
    return (
        f"It ranked too low. It is used most like {', '.join(near)}, and the lexicon has {inside or 'none'} of those."
        + (
            " A word that is mostly no noun, or that names a whole class, is held back."
            if inside > len(near) / 2
            else ""
        )
    )
