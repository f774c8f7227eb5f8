"""Learn one class from its seeds, by self-training on a sample of the units."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexboot.bootstrap.combined.logistic import Design, Floats, Mask, cross_fit
from lexboot.bootstrap.combined.views import Views

# Growing. Its scores are low, since most members still count as strangers.
CORE, LEAST_CORE, CORE_DOCUMENTS = 20_000, 1000, 3  # the most widespread units, whose contexts can be trusted
FIRST_MEMBERS, FIRST_UNSURE, MOST_PADDED = 6, 20, 20  # nearest neighbours of a seed, and seeds that bring them
ROUNDS, GROWTH = 24, 1.5
MEMBER, STRANGER, BORDER = -1.5, -3.0, -2.7
# Refining.
REFINEMENTS, UNSURE, REFINED_BORDER = 3, -1.5, -1.2
SPELLING = 3.5  # its scale
TRUST, ENOUGH_DOCUMENTS = 0.85, 100

GENERALITY, SLACK = (15, 6), 0.1
RIVAL = 5  # its weight, against a stranger's


class Weighing(NamedTuple):
    """The members weigh their share of the rows, within bounds, so that a class neither dies out nor floods."""

    total: float  # of the strangers, in a corpus that fills the sample
    least_share: float
    most_share: float = 0.05

    def importance(self, members: Mask, strangers: Mask, rivals: Mask) -> Floats:
        total = self.total * min(1, len(members) / self.total) ** 0.3
        importance = strangers * (total / max(1, strangers.sum()))
        importance[members] = total * np.clip(members.mean(), self.least_share, self.most_share) / members.sum()
        importance[rivals] = RIVAL * total / len(members)
        return importance


GROWING, GROWING_PENALTY = Weighing(CORE, 0.01), 3.3
REFINING, REFINING_PENALTY = Weighing(3 * CORE, 0.003), 1.0


class Examples(NamedTuple):
    """Masks over the sample."""

    seeds: Mask
    rivals: Mask  # other classes' seeds, and rejected terms


class Growth(NamedTuple):
    scores: Floats
    weights: Floats
    usual_generality: Floats


@dataclass(frozen=True)
class Classifier:
    weights: list[Floats]  # for each of the designs
    usual_generality: Floats
    sample_scores: Floats  # out of fold

    def scores(self, views: Views, designed: list[Design]) -> Floats:
        """Above zero for a member."""
        grown, *refined = (design.scores(weights) for design, weights in zip(designed, self.weights, strict=True))
        return _blend(views, grown, refined) - too_general(views, self.usual_generality)


def designs(views: Views) -> list[Design]:
    """All the evidence, the same with more weight on spelling, and the head word alone."""
    whole = _whole(views)
    return [whole, Design(whole.dense, views.spelling * SPELLING), Design(views.head, views.spelling * SPELLING)]


def _whole(views: Views) -> Design:
    return Design(np.hstack([views.usage, views.head, views.habits]), views.spelling)


def too_general(views: Views, usual: Floats) -> Floats:
    """Words for the class or its relations (disease, derivative, symptom) keep its company, and lead away from it."""
    return (views.generality - usual - SLACK).clip(0) @ GENERALITY


def _blend(views: Views, grown: Floats, refined: list[Floats]) -> Floats:
    """A widespread unit is judged by its likeness to the early members, and a rare one by all of them."""
    share = TRUST / (1 + views.documents / ENOUGH_DOCUMENTS)
    return (1 - share) * grown + share * (np.mean(refined, 0) - REFINED_BORDER)


def learn(views: Views, designed: list[Design], start: Examples, examples: Examples) -> Classifier:
    """Grow the class from `start` among the widespread units, then refine it on rare ones and all `examples`."""
    rng, given = np.random.default_rng(0), examples.seeds | examples.rivals
    grown = grow(views, start, ROUNDS)
    handicap = too_general(views, grown.usual_generality)
    scores, fits = grown.scores, [design.zeros() for design in designed[1:]]
    for _ in range(REFINEMENTS):
        members = (scores > 0) & views.is_name & ~examples.rivals | examples.seeds
        importance = REFINING.importance(members, (scores < UNSURE) & views.is_name & ~members, examples.rivals)
        results = [
            cross_fit(design, members, importance, given, REFINING_PENALTY, fit, rng)
            for design, fit in zip(designed[1:], fits, strict=True)
        ]
        fits = [fit for _, fit in results]
        scores = _blend(views, grown.scores + handicap, [refined for refined, _ in results]) - handicap
    return Classifier([grown.weights, *fits], grown.usual_generality, scores)


def grow(views: Views, examples: Examples, rounds: int) -> Growth:
    usual = np.quantile(views.generality[examples.seeds], 0.75, 0)
    handicap = too_general(views, usual)
    size = np.clip((views.documents >= CORE_DOCUMENTS).sum(), LEAST_CORE, CORE)
    core = views.is_name & (np.arange(len(views)) < size) | examples.seeds | examples.rivals
    known = Examples(examples.seeds[core], examples.rivals[core])
    core_scores, weights = _rounds(views[core], known, handicap[core], rounds)
    weights[0] -= BORDER
    scores = _whole(views).scores(weights)
    scores[core] = core_scores - BORDER
    return Growth(scores - handicap, weights, usual)


def _rounds(views: Views, examples: Examples, handicap: Floats, rounds: int) -> tuple[Floats, Floats]:
    """Scores and weights, as means over all rounds.

    The early rounds never lose their vote, so growth slows to a halt where a last round alone would drift on.
    """
    design, (seeds, rivals), rng = _whole(views), examples, np.random.default_rng(0)
    members, unsure = _neighbours(views, seeds, handicap)
    weights, score_sum, weight_sum = design.zeros(), np.zeros(len(views)), design.zeros()
    for done in range(1, rounds + 1):
        members = members & ~rivals | seeds
        importance = GROWING.importance(members, ~unsure & ~members, rivals)
        scores, weights = cross_fit(design, members, importance, seeds | rivals, GROWING_PENALTY, weights, rng)
        score_sum, weight_sum = score_sum + scores, weight_sum + weights
        standing = score_sum / done - handicap
        beyond = np.argsort(-standing, kind="stable")[int(GROWTH * members.sum()) :]
        members, unsure = standing > MEMBER, standing > STRANGER
        members[beyond] = False
    return score_sum / rounds, weight_sum / rounds


def _neighbours(views: Views, seeds: Mask, handicap: Floats) -> tuple[Mask, Mask]:
    """Ten seeds are too few to fit to, so their nearest neighbours start as members, and the next as unsure."""
    likeness = views.usage[seeds][:MOST_PADDED] @ views.usage.T - handicap / 20
    nearest, rows = np.argsort(-likeness, 1, kind="stable"), np.arange(len(views))
    return np.isin(rows, nearest[:, :FIRST_MEMBERS]), np.isin(rows, nearest[:, :FIRST_UNSURE])
