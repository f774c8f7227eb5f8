"""Abbreviations that a text defines, as in `nitric oxide (NO)`, after Schwartz and Hearst (2003)."""

import numpy as np
import pyarrow.compute as pc

from lexboot.annotate.words import matches
from lexboot.patterns.features.spans import Indices, Text

LONGEST = 10  # characters
_STOPS = frozenset("()[],;:=")


def definitions(text: Text) -> tuple[Indices, Indices]:
    """The first token and the end of each long form. Its abbreviation is the token after the bracket at its end."""
    tokens = text.tokens
    short = matches(tokens.spellings, r"\p{Lu}") & (pc.utf8_length(tokens.words).to_numpy() <= LONGEST)
    brackets = np.flatnonzero(text.among("( [")[tokens.entries])
    brackets = brackets[text.beside(short, brackets, 1) & text.beside(text.among(") ] ; ,"), brackets, 2)]
    openings = tokens.sentence_bounds[text.sentence[brackets]]
    words, found = text.singular.to_pylist(), []
    for end, opening in zip(brackets.tolist(), openings.tolist(), strict=True):
        letters = "".join(filter(str.isalnum, words[tokens.entries[end + 1]]))
        reach = min(len(letters) + 5, 2 * len(letters) + 1)
        before = [words[entry] for entry in tokens.entries[max(opening, end - reach) : end].tolist()]
        if size := long_form_size(letters, before):
            found.append((end - size, end))
    first, end = np.array(found, np.int64).reshape(-1, 2).T
    return first, end


def long_form_size(letters: str, before: list[str]) -> int:
    """How many of the last words of `before` the letters stand for, or 0. All is in lower case.

    Initials in any order come first (DM, myotonic dystrophy). Otherwise it is the shortest run of words that
    has the letters in order, the first of them at the start of a word.
    """
    if len(letters) < 2:
        return 0
    initials, shortest = "", 0
    for size, word in enumerate(reversed(before), 1):
        if word in _STOPS or word == letters:
            break
        initials += "".join(part[:1] for part in word.split("-"))
        if word.startswith("-"):
            continue
        if sorted(initials) == sorted(letters):
            return size
        if not shortest and _spells(letters, " ".join(before[-size:])):
            shortest = size
    return shortest


def _spells(letters: str, phrase: str) -> bool:
    end = len(phrase)
    for letter in letters[:0:-1]:
        if (end := phrase.rfind(letter, 0, end)) < 0:
            return False
    while (end := phrase.rfind(letters[0], 0, end)) > 0 and phrase[end - 1].isalpha():
        pass
    return end >= 0
