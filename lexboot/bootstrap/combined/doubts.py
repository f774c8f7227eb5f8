"""Find seeds that are unlike the others, before they bring their own kind into the class.

A lone right seed (one metal among solvents and drugs) is far from the others too, and dropping it loses its
whole kind. So a seed is doubted only if it is very far, or is also next to never listed with the class.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexboot.bootstrap.combined.classifier import Examples, grow
from lexboot.bootstrap.combined.logistic import Mask
from lexboot.bootstrap.combined.views import Views
from lexboot.patterns.features.contexts import PARTNER, context_ids, shape_of, word_ids
from lexboot.patterns.features.schema import head_word, triples

FEWEST_SEEDS, MOST_SEEDS = 6, 100  # fewer are no majority, and among more a wrong one does no harm
FEWEST_DOCUMENTS = 5  # a rarer seed cannot be judged
FOLDS, ROUNDS = 3, 14
FAR, VERY_FAR = -1.0, -3.5  # scores
FEWEST_PARTNERS, SELDOM = 20, 0.035
MOST_DOUBTED = 0.2


def doubtful(sample: pa.Table, views: Views, examples: Examples, given: pa.Table) -> Mask:
    """The seeds that a class grown from the other seeds does not reach. `given` has their contexts."""
    seeds, rows = np.flatnonzero(examples.seeds), np.arange(len(views))
    if not FEWEST_SEEDS <= len(seeds) <= MOST_SEEDS:
        return rows < 0
    doubted = []
    for fold in range(FOLDS):
        held = seeds[fold::FOLDS]
        scores = grow(views, Examples(examples.seeds & ~np.isin(rows, held), examples.rivals), ROUNDS).scores
        near = sample["term"].filter(scores > FAR)
        for seed in held[(scores[held] < FAR) & (views.documents[held] >= FEWEST_DOCUMENTS)]:
            if scores[seed] < VERY_FAR or _seldom_listed(given.filter(pc.field("unit") == sample["unit"][seed]), near):
                doubted.append((scores[seed], seed))
    return np.isin(rows, [seed for _, seed in sorted(doubted)[: int(MOST_DOUBTED * len(seeds))]])


def _seldom_listed(unit: pa.Table, terms: pa.ChunkedArray) -> bool:
    _, contexts, counts = triples(unit)
    partners = counts[shape_of(contexts) == PARTNER].sum()
    among = counts[np.isin(contexts, context_ids(PARTNER, word_ids(head_word(terms))))].sum()
    return bool(partners >= FEWEST_PARTNERS and among < SELDOM * partners)
