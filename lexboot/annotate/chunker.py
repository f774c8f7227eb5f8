"""Terms in tagged text: the longest runs of modifiers and nouns that end in a noun."""

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from lexboot.annotate.characters import Bytes
from lexboot.annotate.roles import (
    ADJECTIVE,
    ADVERB,
    CAPITALISED,
    CLASSIFIER,
    COMMA,
    CONJUNCTION,
    DETERMINER,
    GERUND,
    INITIAL,
    LETTER,
    NOUN,
    NOUN_LIKE,
    NUMBER,
    OTHER,
    PARTICIPLE,
    PLAIN,
    PLURAL,
    POINTER,
    POSSESSIVE,
    PREPOSITION,
    RADICAL,
    STOP,
    UNIT,
    VERB,
    roles_of,
)
from lexboot.annotate.tokens import BEGIN, INSIDE

LONGEST_TERM = 10  # tokens
MARGIN = 4  # STOPs on each side of a sentence, so that rules can look around freely


@njit(cache=True)
def _connects(role: int) -> bool:
    return role in (COMMA, CONJUNCTION)


@njit(cache=True)
def _ends_item(role: int) -> bool:
    return role in (COMMA, CONJUNCTION, STOP)


@njit(cache=True)
def _resolve(roles: Bytes, traits: NDArray[np.int32], end: int) -> None:
    """From left to right, let context settle which words are nouns and which modify one (ADJECTIVE)."""
    for at in range(MARGIN, end):
        role, trait, before, after = roles[at], traits[at], roles[at - 1], roles[at + 1]
        modifies = after in (NOUN, ADJECTIVE)
        if trait & UNIT and before == NUMBER:
            role = NUMBER
        elif role == NOUN:
            if trait & POINTER and after == NUMBER:
                role = OTHER
            elif trait & CLASSIFIER and after == NUMBER:
                named = roles[at + 2] in (NOUN, ADJECTIVE) and not traits[at + 2] & UNIT
                role = roles[at + 1] = ADJECTIVE if named else OTHER
        elif role == INITIAL:
            if traits[at + 1] & PLAIN and not traits[at + 1] & CAPITALISED and NOUN <= after <= VERB:
                role, roles[at + 1] = ADJECTIVE, NOUN  # E. coli
        elif role == POSSESSIVE:
            eponym = traits[at - 1] & CAPITALISED or roles[at - 2] in (COMMA, CONJUNCTION, PREPOSITION, STOP)
            if before == NOUN and modifies and eponym:
                role = ADJECTIVE
        elif ADJECTIVE <= role <= VERB:
            joined = 1 + (before == CONJUNCTION and roles[at - 2] == COMMA)
            listed = _connects(before) and roles[at - 1 - joined] == NOUN
            leads = _connects(after) and roles[at + 2] == NOUN and _ends_item(roles[at + 3])
            lone = _ends_item(after) if listed else leads and before in (PREPOSITION, COMMA, STOP, OTHER)
            if (trait & RADICAL and not modifies) or (lone and trait & NOUN_LIKE and role != PARTICIPLE):
                role = NOUN
            elif role == PARTICIPLE and modifies:
                opener = roles[at - 2] if before == ADVERB else before
                if opener in (DETERMINER, ADJECTIVE, PREPOSITION, NUMBER, OTHER) or listed:
                    role = ADJECTIVE
            elif role == GERUND and modifies:
                item = listed and traits[at + 1] & PLURAL and _ends_item(roles[at + 2])
                if before in (DETERMINER, ADJECTIVE) or item:
                    role = ADJECTIVE
        roles[at] = role


@njit(cache=True)
def _chunk(
    entry_roles: Bytes, entry_traits: NDArray[np.int32], entries: NDArray[np.int32], sentences: NDArray[np.int64],
    roles: Bytes, traits: NDArray[np.int32], chunks: Bytes,
) -> None:  # fmt: skip
    for sentence in range(len(sentences) - 1):
        shift = sentences[sentence] - MARGIN
        end = sentences[sentence + 1] - shift
        for at in range(MARGIN, end):
            roles[at], traits[at] = entry_roles[entries[at + shift]], entry_traits[entries[at + shift]]
        for at in range(end, end + MARGIN):
            roles[at], traits[at] = STOP, 0
        _resolve(roles, traits, end)
        first = head = -1
        for at in range(MARGIN, end + 1):
            if roles[at] in (NOUN, ADJECTIVE):
                first = at if first < 0 else first
                head = at if roles[at] == NOUN else head
                continue
            variable = first == head and traits[head] & LETTER and traits[head] & PLAIN
            if head >= 0 and head - first < LONGEST_TERM and not variable:
                chunks[first + shift] = BEGIN
                for inside in range(first + 1, head + 1):
                    chunks[inside + shift] = INSIDE
            first = head = -1


def chunk(
    words: pa.Array,
    spellings: pa.Array,
    tags: Bytes,
    entries: NDArray[np.int32],
    sentences: NDArray[np.int64],
) -> Bytes:
    """OUTSIDE, BEGIN or INSIDE for each token. The arguments are as in Tokens."""
    longest = np.diff(sentences).max(initial=0) + 2 * MARGIN
    roles, traits = np.full(longest, STOP, np.uint8), np.zeros(longest, np.int32)
    chunks = np.zeros(len(entries), np.uint8)
    _chunk(*roles_of(words, spellings, tags), entries, sentences, roles, traits, chunks)
    return chunks
