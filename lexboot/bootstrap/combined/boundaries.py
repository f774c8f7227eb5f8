"""Tell a name (acute renal failure) from a description of one (severe asthma, asthma attack).

A look-up takes the longest match, so a description in the lexicon would hide the name inside it.
"""

import re
from collections.abc import Iterator, Set

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.bootstrap.combined.features import Features

GRADED = 0.004  # of a word's tokens follow more, very and the like: then it describes
WIDESPREAD = 3  # documents
OFTEN, SELDOM = 1.5, 0.5  # times the usual share of a word's phrases are in lists
ENOUGH_SIGNS = 2
_PARTICIPLE = re.compile(r"-[a-z]{2,}(?:ed|ing)$")


def descriptions(features: Features, rows: pa.Table, members: Set[str]) -> dict[str, str]:
    """The phrases among `rows` that only describe a member, each with the longest member inside it."""
    phrases = rows.filter(pc.match_substring(rows["unit"], " "))
    units = phrases["unit"].to_pylist()
    inner = [next((part for part in _parts(unit.split()) if part in members), None) for unit in units]
    signs = _signs_of_a_name(features, phrases, members)
    return {unit: part for unit, part, count in zip(units, inner, signs, strict=True) if part and count < ENOUGH_SIGNS}


def _parts(words: list[str]) -> Iterator[str]:
    for size in range(len(words) - 1, 0, -1):
        for start in range(len(words) - size, -1, -1):
            yield " ".join(words[start : start + size])


def _signs_of_a_name(features: Features, phrases: pa.Table, members: Set[str]) -> NDArray[np.int64]:
    split = [unit.split() for unit in phrases["unit"].to_pylist()]
    row = features.word_rows([words[0] for words in split])
    first = {name: features.words[name].to_numpy() for name in ("written", "graded", "opens", "opens_listed")}
    usual = (first["opens_listed"].sum() + 1) / (first["opens"].sum() + 1)
    first = {name: np.append(values, 0)[row] for name, values in first.items()}
    in_lists = (first["opens_listed"] + 4 * usual) / (first["opens"] + 4) / usual
    signs = [
        (1, phrases["listed"].to_numpy() > 0),
        (1, phrases["doc_frequency"].to_numpy() >= WIDESPREAD),
        (2, pc.list_value_length(phrases["abbreviations"]).to_numpy() > 0),
        (2, [words[0] in members and words[-1] in members for words in split]),  # sodium chloride
        (1, in_lists > OFTEN),
        (-1, in_lists < SELDOM),
        (-2, first["graded"] > 1 + GRADED * first["written"]),
        (-2, [any(map(_PARTICIPLE.search, words)) for words in split]),  # cocaine-induced seizure
    ]
    return np.sum([weight * np.array(holds, bool) for weight, holds in signs], 0)
