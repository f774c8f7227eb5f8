"""Terms and their forms, from token spans or from typed phrases. Imports no Numba."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import Tokens
from lexboot.annotate.words import HYPHENS, LONGEST_ACRONYM, fold, matches, singulars, spellings_of

__all__ = ["forms_of", "normalise", "singulars", "spell"]

_WORDS_IN_CAPITALS = re.compile(rf"[A-Z]{{{LONGEST_ACRONYM + 1}}}|[A-Z]{{3}} [A-Z]{{3}}")
_BROKEN = f"[^ {HYPHENS}-][{HYPHENS}-]$"  # a term has no space where a line ended in a hyphen


def _join(
    table: pa.Array, pieces: NDArray[np.integer], spaced: NDArray[np.bool_], bounds: NDArray[np.int64]
) -> pa.StringArray:
    """Row i joins table[pieces[bounds[i]:bounds[i + 1]]], with a space before the `spaced` pieces."""
    both = pa.concat_arrays([table, pc.binary_join_element_wise(" ", table, "")])
    _, offsets, data = both.take(pieces + spaced * len(table)).buffers()
    ends = np.frombuffer(offsets, np.int32, len(pieces) + 1)[bounds]
    return pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(ends), data)


def spell(
    tokens: Tokens, first: NDArray[np.integer], end: NDArray[np.integer]
) -> tuple[pa.StringArray, pa.StringArray]:
    """The term and the form of each token span [first, end)."""
    sizes = np.asarray(end, np.int64) - np.asarray(first, np.int64)
    bounds = np.append(0, np.cumsum(sizes))
    indices = np.repeat(np.asarray(first, np.int64) - bounds[:-1], sizes) + np.arange(bounds[-1])
    entries, starts = tokens.entries[indices], tokens.starts[indices]
    ends = starts + pc.utf8_length(tokens.words).to_numpy()[entries]
    spaced = starts != np.roll(ends, 1)
    spaced[bounds[:-1][sizes > 0]] = False
    forms = _join(tokens.spellings, entries, spaced, bounds)
    spaced &= ~np.roll(matches(tokens.spellings, _BROKEN)[entries], 1)
    entries[bounds[1:][sizes > 0] - 1] += len(tokens.spellings)
    table = pa.concat_arrays([fold(tokens.spellings), singulars(tokens.spellings)])
    return _join(table, entries, spaced, bounds), forms


def _spelled(phrases: list[str]) -> pa.StringArray:
    phrases = [" ".join(re.split(r"[\s\u200b\ufeff]+", phrase)).strip() for phrase in phrases]
    shouted = [phrase.isupper() and bool(_WORDS_IN_CAPITALS.search(phrase)) for phrase in phrases]
    return spellings_of(pa.array(phrases, pa.string()), np.array(shouted, bool))


def forms_of(phrases: list[str]) -> list[str]:
    """The form that each typed phrase has in running text."""
    return _spelled(phrases).to_pylist()


def normalise(phrases: list[str]) -> list[str]:
    """The term that each typed phrase has in running text."""
    return pc.replace_substring_regex(singulars(_spelled(phrases)), "([^ -]-) ", r"\1").to_pylist()
