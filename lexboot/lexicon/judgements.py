"""Measures of people's judgements: agreement between two annotators, and density down a ranked list."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from lexboot.errors import LexbootError
from lexboot.lexicon.evaluate import Tokenised
from lexboot.lexicon.gold import Document, Gold
from lexboot.lexicon.words import fold, split

log = logging.getLogger(__name__)

BAND = 50  # ranks, as in Riloff and Shepherd's graphs


@dataclass(frozen=True)
class Agreement:
    label: str
    documents: int
    tokens: int
    kappa: float | None  # Cohen's, over tokens in or out of the class; None if chance agreement is 1
    span_f1: float  # of either annotator's exact spans against the other's


@dataclass(frozen=True)
class Band:
    label: str
    first: int  # positions in the list, from 1
    last: int
    members: int
    members_so_far: int
    density: float


def agreement(first: Gold, second: Gold) -> list[Agreement]:
    """By label, over the documents that both annotated."""
    one, other = _by_id(first), _by_id(second)
    ids = [name for name in one if name in other]
    if not ids:
        raise LexbootError(f"{first.name} and {second.name} have no document id in common.")
    if alone := len(one) + len(other) - 2 * len(ids):
        log.warning("%d documents are in only one of %s and %s, and are left out.", alone, first.name, second.name)
    for name in ids:
        if one[name].text != other[name].text:
            raise LexbootError(f"{first.name} and {second.name} differ in the text of document {name}.")
    sides = [[side[name] for name in ids] for side in (one, other)]
    text = Tokenised(sides[0])
    results, total = [], len(text.words.ids)
    for label in sorted({span.label for side in sides for document in side for span in document.spans}):
        spans = [text.spans(side, label) for side in sides]
        both, a, b = (int(counts.sum()) for counts in vars(text.token(*spans)).values())
        # κ = 1 - observed disagreement / disagreement by chance
        by_chance = a * (total - b) + b * (total - a)
        kappa = 1 - total * (a + b - 2 * both) / by_chance if by_chance else None
        results.append(Agreement(label, len(ids), total, kappa, text.exact(*spans).f1))
    return results


def _by_id(gold: Gold) -> dict[str, Document]:
    name, count = Counter(document.id for document in gold.documents).most_common(1)[0]
    if count > 1:
        raise LexbootError(f"{gold.name} has {count} documents with the id {name}. Give each its own.")
    return {document.id: document for document in gold.documents}


def density(
    rows: pa.Table, members: Mapping[str, Sequence[str]], top: int = 500, with_seeds: bool = False
) -> list[Band]:
    """How many of each 50 ranks are on a class's word list, whatever their letter case and number.

    `with_seeds` puts the seeds at the head of the ranking, as Riloff and Shepherd's lists include them.
    """
    classes = rows["class"].unique().to_pylist()
    if not members.keys() & classes:
        raise LexbootError(
            f"The word list has the classes {', '.join(members)}, and the lexicon has {', '.join(classes)}. "
            "Name each list file after its class, or pair them with --map LABEL=CLASS."
        )
    if unscored := members.keys() - classes:
        log.warning("Word lists not scored, since the lexicon lacks the class: %s.", ", ".join(sorted(unscored)))
    bands = []
    for label in sorted(members.keys() & classes):
        listed = set(_keys(members[label]))
        ranked = rows.filter(pc.equal(rows["class"], label)).sort_by("rank")
        ranked = ranked if with_seeds else ranked.filter(pc.invert(ranked["is_seed"]))
        hits = [not listed.isdisjoint(_keys([row["term"], *row["forms"]])) for row in ranked[:top].to_pylist()]
        so_far = 0
        for start in range(0, len(hits), BAND):
            band = hits[start : start + BAND]
            so_far += sum(band)
            bands.append(Band(label, start + 1, start + len(band), sum(band), so_far, sum(band) / len(band)))
    return bands


def _keys(phrases: Sequence[str]) -> Iterable[tuple[str, ...]]:
    words = split(phrases)
    folded = [fold(words.distinct[index]) for index in words.ids.tolist()]
    return (tuple(folded[start:end]) for start, end in pairwise(words.first_tokens.tolist()))
