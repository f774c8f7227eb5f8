"""Find seeds that are unlike the others, before they bring their own kind into the class."""

import numpy as np
from numpy.typing import NDArray

from lexboot.patterns.features.space import Vectors, normalised

FEWEST_SEEDS, MOST_SEEDS = 5, 200  # fewer are no majority, and among more a wrong one does no harm
NEIGHBOURS = 20
PEERS = 2
ORDINARY = 0.12  # of all units are more like the other seeds than a doubtful one is
MOST_DOUBTED = 0.2


def doubtful(usage: Vectors, seeds: NDArray[np.int64]) -> NDArray[np.int64]:
    """Those of these rows whose neighbours are no more like the other seeds' than many a unit is."""
    if not FEWEST_SEEDS <= len(seeds) <= MOST_SEEDS:
        return seeds[:0]
    nearest = np.argsort(-(usage[seeds] @ usage.T), 1, kind="stable")[:, :NEIGHBOURS]
    centred = usage - usage.mean(0)
    likeness = normalised(centred) @ normalised(centred[nearest].mean(1)).T
    ahead = np.empty(len(seeds))
    for seed in range(len(seeds)):
        to_others = np.partition(np.delete(likeness, seed, 1), -PEERS)[:, -PEERS:].mean(1)
        ahead[seed] = (to_others > np.median(to_others[nearest[seed]])).mean()
    worst = np.argsort(-ahead, kind="stable")[: int(MOST_DOUBTED * len(seeds))]
    return seeds[worst[ahead[worst] > ORDINARY]]
