"""Terms in tagged text: the longest runs of modifiers and nouns that end in a noun."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexboot.annotate.characters import Bytes
from lexboot.annotate.roles import (
    ADJECTIVE,
    ADVERB,
    CAPITALISED,
    CITATION,
    CLASSIFIER,
    CLOSING,
    COMMA,
    COMMAND,
    CONJUNCTION,
    DETERMINER,
    GERUND,
    IDENTIFIER,
    IDIOM,
    IDIOM_START,
    INITIAL,
    LETTER,
    MANNER,
    NOUN,
    NOUN_LIKE,
    NUMBER,
    NUMERAL,
    OPENING,
    OTHER,
    PARTICIPLE,
    PLAIN,
    PLURAL,
    POINTER,
    POSSESSIVE,
    PREFIX,
    PREPOSITION,
    RADICAL,
    SEQUENCE,
    STOP,
    UNIT,
    VALENCE,
    VERB,
    roles_of,
)  # fmt: skip
from lexboot.annotate.tokens import BEGIN, INSIDE
from lexboot.compiled import kernel

LONGEST_TERM = 10  # tokens
MARGIN = 4  # STOPs on each side of a sentence, so that rules can look around freely


@kernel
def _connects(role: int) -> bool:
    return role in (COMMA, CONJUNCTION)


@kernel
def _ends_item(role: int) -> bool:
    return role in (COMMA, CONJUNCTION, STOP)


@kernel
def _exclude(roles: Bytes, traits: NDArray[np.int32], end: int) -> None:
    """Take out the nouns that name nothing here: 5 days, Table 2, for instance, SEQ ID NO, Smith et al., \\frac."""
    for at in range(MARGIN, end):
        trait, before, after = traits[at], roles[at - 1], roles[at + 1]
        if trait & UNIT and before == NUMBER:
            roles[at] = NUMBER
        elif trait & SEQUENCE and traits[at + 1] & IDENTIFIER:
            roles[at] = roles[at + 1] = OTHER
            if traits[at + 2] & IDENTIFIER:
                roles[at + 2] = OTHER
        elif (
            (trait & POINTER and roles[at] == NOUN and (after == NUMBER or traits[at + 1] & VALENCE))
            or (trait & IDIOM and traits[at - 1] & IDIOM_START)
            or (traits[at - 1] & POINTER and before == OTHER and trait & VALENCE)
            or after == CITATION
            or before == COMMAND
        ):
            roles[at] = OTHER


@kernel
def _resolve(roles: Bytes, traits: NDArray[np.int32], end: int) -> None:
    """From left to right, let context settle which words are nouns and which modify one (ADJECTIVE)."""
    for at in range(MARGIN, end):
        role, trait, before, after = roles[at], traits[at], roles[at - 1], roles[at + 1]
        modifies, later = after in (NOUN, ADJECTIVE, PREFIX), roles[at + 2] in (NOUN, ADJECTIVE)
        if trait & CLASSIFIER and role == NOUN and traits[at + 1] & NUMERAL:
            if later and not traits[at + 2] & UNIT:
                role = roles[at + 1] = ADJECTIVE  # type 2 diabetes
            elif before == NOUN and not traits[at + 2] & UNIT:
                roles[at + 1] = NOUN  # collagen type I
            else:
                role = roles[at + 1] = OTHER
        elif trait & OPENING:
            if before == NOUN and traits[at + 1] & VALENCE and traits[at + 2] & CLOSING and roles[at + 3] == NOUN:
                role = roles[at + 1] = roles[at + 2] = ADJECTIVE  # copper (II) sulfate
        elif role == PREFIX:
            if modifies or after in (PARTICIPLE, GERUND):
                role = ADJECTIVE  # a word that was broken at the end of a line
        elif role == INITIAL:
            if traits[at + 1] & PLAIN and not traits[at + 1] & CAPITALISED and NOUN <= after <= VERB:
                role, roles[at + 1] = ADJECTIVE, NOUN  # E. coli
        elif role == POSSESSIVE:
            eponym = traits[at - 1] & CAPITALISED or roles[at - 2] in (COMMA, CONJUNCTION, PREPOSITION, STOP)
            if before in (NOUN, ADJECTIVE) and modifies and eponym:
                role = ADJECTIVE
        elif role == ADVERB:
            opens = before in (DETERMINER, PREPOSITION, COMMA, CONJUNCTION, STOP, ADJECTIVE, OTHER)
            if trait & MANNER and opens and after in (ADJECTIVE, PARTICIPLE) and later:
                role = ADJECTIVE
        elif ADJECTIVE <= role <= VERB:
            joined = 1 + (before == CONJUNCTION and roles[at - 2] == COMMA)
            listed = _connects(before) and roles[at - 1 - joined] == NOUN
            leads = _connects(after) and roles[at + 2] == NOUN and _ends_item(roles[at + 3])
            lone = _ends_item(after) if listed else leads and before in (PREPOSITION, COMMA, STOP, OTHER)
            lone = lone and not (after == CONJUNCTION and roles[at + 2] == ADJECTIVE)  # acute and chronic pain
            if (trait & RADICAL and not modifies) or (lone and trait & NOUN_LIKE and role != PARTICIPLE):
                role = NOUN
            elif role == PARTICIPLE and modifies:
                if before in (DETERMINER, ADJECTIVE, PREPOSITION, NUMBER, OTHER) or listed:
                    role = ADJECTIVE
            elif role == GERUND and modifies:
                item = listed and traits[at + 1] & PLURAL and _ends_item(roles[at + 2])
                if before in (DETERMINER, ADJECTIVE) or item:
                    role = ADJECTIVE
        roles[at] = role


@kernel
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
        _exclude(roles, traits, end)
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
