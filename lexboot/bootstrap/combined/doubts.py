"""Find seeds that are unlike the others, before they bring their own kind into the class."""

import numpy as np

from lexboot.bootstrap.combined.classifier import Examples, grow
from lexboot.bootstrap.combined.logistic import Mask
from lexboot.bootstrap.combined.views import Views

FEWEST_SEEDS, MOST_SEEDS = 6, 100  # fewer are no majority, and among more a wrong one does no harm
FOLDS, ROUNDS = 3, 11
DOUBTFUL = -1.0  # a score. A right seed that is doubted is usually learned back.
MOST_DOUBTED = 0.2


def doubtful(views: Views, examples: Examples) -> Mask:
    """The seeds that a class grown from the other seeds does not come near."""
    seeds, rows = np.flatnonzero(examples.seeds), np.arange(len(views))
    if not FEWEST_SEEDS <= len(seeds) <= MOST_SEEDS:
        return rows < 0
    scores = np.empty(len(seeds))
    for fold in range(FOLDS):
        held = seeds[fold::FOLDS]
        others = Examples(examples.seeds & ~np.isin(rows, held), examples.rivals)
        scores[fold::FOLDS] = grow(views, others, ROUNDS).scores[held]
    worst = np.argsort(scores, kind="stable")[: int(MOST_DOUBTED * len(seeds))]
    return np.isin(rows, seeds[worst[scores[worst] < DOUBTFUL]])
