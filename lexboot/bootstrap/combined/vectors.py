"""Terms that are used alike, from the features family."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexboot.bootstrap.combined.features import Features
from lexboot.patterns.features.space import normalised
from lexboot.store.store import Store


def neighbours(store: Store, terms: Sequence[str], count: int) -> list[tuple[str, float]]:
    """The terms nearest to these normalised ones, each with its cosine. Only recurring terms are offered."""
    features, wanted = Features(store), pa.array(terms, pa.string())
    known = features.sample.filter(pc.field("term").isin(wanted))
    if len(pc.unique(known["term"])) < len(set(terms)):
        known = features.find("term", terms)
    known = known.sort_by([("frequency", "descending"), ("unit", "ascending")])
    known = known.take(pc.index_in(wanted, known["term"].combine_chunks()).drop_null())
    if not len(known):
        return []
    centre = normalised(features.vectors(known).sum(0, keepdims=True))[0]
    others = features.sample.filter(~pc.field("term").isin(wanted) & (pc.field("whole") + pc.field("modifier") > 1))
    likeness, names, found = features.vectors(others) @ centre, others["term"].to_pylist(), dict[str, float]()
    for row in np.argsort(-likeness, kind="stable"):
        if len(found) == count or likeness[row] <= 0:
            break
        found.setdefault(names[row], float(likeness[row]))
    return list(found.items())
