"""Logistic regression on dense and sparse features together, scored out of fold.

scikit-learn's would need them as one sparse matrix, which is several times slower.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

STEPS = 15  # each fit starts from the last, so it need not converge


@dataclass(frozen=True)
class Design:
    """Weights for it are the intercept, then those of `dense`, then those of `hashed`."""

    dense: Floats
    hashed: sparse.csr_array

    def zeros(self) -> Floats:
        return np.zeros(1 + self.dense.shape[1] + self.hashed.shape[1], np.float32)

    def scores(self, weights: Floats) -> Floats:
        split = 1 + self.dense.shape[1]
        return weights[0] + self.dense @ weights[1:split] + self.hashed @ weights[split:]


def fit(design: Design, rows: Mask, labels: Mask, importance: Floats, penalty: float, start: Floats) -> Floats:
    hashed = design.hashed[rows]
    shared = np.flatnonzero(np.bincount(hashed.indices, minlength=hashed.shape[1]) > 1)
    part, split = Design(design.dense[rows], hashed[:, shared]), 1 + design.dense.shape[1]
    truth, importance = labels[rows].astype(np.float32), importance[rows].astype(np.float32)

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = part.scores(weights.astype(np.float32))
        errors, penalised = importance * (special.expit(scores) - truth), np.append(0, weights[1:])
        gradient = np.concatenate([[errors.sum()], errors @ part.dense, errors @ part.hashed])
        value = float(importance @ (np.logaddexp(0, scores) - truth * scores)) + penalty * penalised @ penalised / 2
        return value, gradient + penalty * penalised

    used, weights = np.append(np.arange(split), split + shared), design.zeros()
    options = {"maxiter": STEPS, "maxcor": 5}
    weights[used] = optimize.minimize(loss, start[used], jac=True, method="L-BFGS-B", options=options).x
    return weights


def cross_fit(
    design: Design,
    labels: Mask,
    importance: Floats,
    given: Mask,
    penalty: float,
    start: Floats,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Score each half by a fit to the other, so that no row vouches for itself. Both fits see the `given` rows.

    Returns the scores and the mean weights.
    """
    half, scores, fits = rng.random(len(labels)) < 0.5, np.zeros(len(labels), np.float32), []
    for taught in (half, ~half):
        fits.append(start := fit(design, (taught | given) & (importance > 0), labels, importance, penalty, start))
        scores[~taught] = design.scores(start)[~taught]
    return scores, np.mean(fits, 0)
