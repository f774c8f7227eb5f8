"""In what order to ask about a class's terms, and when asking has stopped paying."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexboot.lexicon.judgements import BAND
from lexboot.review.decisions import Verdict

Order = Literal["rank", "useful"]

LEAST_DOUBT = 0.05  # no method is surer than this
READ_SHARE = 0.8  # of a band must be judged before it counts, which leaves room to skip a few
PAYING_SHARE = 0.1


def ordered(rows: pa.Table, order: Order) -> NDArray[np.intp]:
    """The positions of one class's learned rows, which are by rank, in the order of asking.

    A term's use is the number of wrong mentions that a decision can be expected to remove: its frequency times
    the chance that it is wrong. Where a method gives no confidence, doubt grows evenly down the list.
    """
    if order == "rank":
        return np.arange(len(rows))
    confidence = rows["confidence"].to_numpy()
    doubt = np.where(np.isnan(confidence), np.arange(1, len(rows) + 1) / max(len(rows), 1), 1 - confidence)
    return np.argsort(-rows["frequency"].fill_null(0).to_numpy() * (LEAST_DOUBT + doubt), kind="stable")


@dataclass
class Band:
    """Fifty places of the list, as in Riloff and Shepherd's graphs."""

    first: int  # from 1
    size: int
    judged: int = 0
    accepted: int = 0


@dataclass(frozen=True)
class Advice:
    stop: bool
    text: str


def bands(verdicts: Mapping[int, Verdict], length: int, at: int) -> list[Band]:
    """From verdicts by position. Decisions far beyond the reader's place `at` were made in another order."""
    found: dict[int, Band] = {}
    for position, verdict in sorted(verdicts.items()):
        start = position - position % BAND
        if start > at and start - BAND not in found:
            break
        band = found.setdefault(start, Band(start + 1, min(BAND, length - start)))
        band.judged += 1
        band.accepted += verdict == "accept"
    return list(found.values())


def advise(judged: list[Band], length: int, order: Order) -> Advice:
    """By the last band that was read through. Rank order pays in members found, useful order in mistakes found."""
    if sum(band.judged for band in judged) == length:
        return Advice(True, "Every term is judged. Bootstrap again to get new ones.")
    read = [band for band in judged if band.size == BAND and band.judged >= READ_SHARE * BAND]
    if not read:
        return Advice(False, f"After {BAND} terms, this says whether reading on is worth it.")
    last = read[-1]
    finds = last.accepted if order == "rank" else last.judged - last.accepted
    places = f"{last.first:,}–{last.first + BAND - 1:,}"
    fact = f"{finds} of {last.judged} " + (f"right at ranks {places}" if order == "rank" else f"wrong in {places}")
    if finds > PAYING_SHARE * last.judged:
        return Advice(False, f"Worth reading on: {fact}.")
    return Advice(True, f"Reading on has stopped paying: {fact}. Bootstrap again to learn from your decisions.")
