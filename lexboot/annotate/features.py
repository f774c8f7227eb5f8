"""What the tagger sees: attributes of each word, and hashed features that combine them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexboot.annotate.characters import (
    STAND_INS,
    Bytes,
    Int,
    buffers,
    is_digit,
    is_letter,
    is_lower,
    is_upper,
    transcribe,
)
from lexboot.annotate.vocabulary import Vocabulary
from lexboot.compiled import kernel

Ints = NDArray[np.int32]
Table = NDArray[np.int64]

# Columns of the attribute table. USAGE is a word's commonest tags in training, and LIKELY the first of them.
WORD, USAGE, LIKELY, SHAPE, CASE, SURE, SUFFIX3, ROW = range(8)
SUFFIX1, SUFFIX2, SUFFIX4, SUFFIX5, PREFIX1, PREFIX2, PREFIX4, LENGTH = range(8, 16)
TAIL, TAIL_USAGE, STEM, STEM_USAGE, NOTHING = range(16, 21)
LOWER, TITLE, CAPITALS, MIXED, SHOUTED, NO_LETTERS = range(1, 7)
SURE_BIT = 1 << 24

# Features of one word, as its offset from the word being tagged and two attributes.
WORD_FEATURES = np.array(
    [(0, one, NOTHING) for one in (WORD, USAGE, SHAPE, TAIL, TAIL_USAGE, PREFIX1, PREFIX2, PREFIX4, NOTHING)]
    + [(0, one, NOTHING) for one in (SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4, SUFFIX5)]
    + [(0, one, CASE) for one in (WORD, USAGE, SUFFIX2, LENGTH)]
    + [(0, STEM_USAGE, SUFFIX1)]
    + [(side, one, NOTHING) for side in (-1, 1) for one in (WORD, USAGE, SHAPE, SUFFIX3)]
    + [(side, one, NOTHING) for side in (-2, 2) for one in (WORD, USAGE, CASE)],
    np.int64,
)
CONTEXT_FEATURES = 14


class Lexicon(NamedTuple):
    """What training saw of each word. Row 0 stands for all unknown words."""

    keys: Ints
    usages: Ints  # up to three tags plus one, a byte each, and SURE_BIT if the first is the only one
    styles: NDArray[np.int8]  # how typical the word is of each training file


@kernel
def mix(a: Int, b: Int) -> int:
    """A hash of 31 bits."""
    return ((a * 0x2545F4914F6CDD1D + b + 1) * 0x5851F42D4C957F2D >> 32) & 0x7FFFFFFF


@kernel
def slot_of(table: Table, key: Int) -> int:
    """Where the key is, or would go, in an open hash table of key << 32 | row."""
    slot = key & (len(table) - 1)
    while table[slot] != 0 and table[slot] >> 32 != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def row_of(table: Table, key: Int) -> int:
    return table[slot_of(table, key)] & 0xFFFFFFFF


@kernel
def _fill(table: Table, keys: Ints) -> None:
    for row in range(1, len(keys)):
        table[slot_of(table, np.int64(keys[row]))] = np.int64(keys[row]) << 32 | row


def index(keys: Ints) -> Table:
    """A table in which row_of finds each key's position. Position 0 is kept for absent keys."""
    table = np.zeros(2 << len(keys).bit_length(), np.int64)
    _fill(table, keys)
    return table


@kernel
def _hash(text: Bytes, start: int, end: int) -> int:
    value = 0
    for at in range(start, end):
        c = text[at]
        value = value * 1000003 + (48 if is_digit(c) else c | 32 if is_upper(c) else c)
    return mix(value, 0)


@kernel
def _describe(
    data: Bytes,
    bounds: NDArray[np.int64],
    shouted: NDArray[np.bool_],
    table: Bytes,
    text: Bytes,
    places: Ints,
    out: Ints,
) -> None:
    for word in range(len(shouted)):
        size = transcribe(data, bounds[word], bounds[word + 1], table, text, places)
        shape = upper = lower = tail = runs = 0
        kind: Int = 0
        for at in range(size):
            c = np.int64(text[at])
            upper += is_upper(c)
            lower += is_lower(c)
            previous, kind = kind, 97 if is_lower(c) else 65 if is_upper(c) else 48 if is_digit(c) else c
            if kind != previous and runs < 6:
                shape, runs = mix(shape, kind), runs + 1
            if c == ord("-") and at < size - 1:
                tail = at + 1
        if shouted[word] or not upper:
            case = SHOUTED if shouted[word] else LOWER if lower else NO_LETTERS
        else:
            case = TITLE if upper == 1 and is_upper(text[0]) else MIXED if lower else CAPITALS
        identity = _hash(text, 0, size)
        if size == 1 and not is_letter(text[0]):  # symbols and quotes share their stand-ins
            for at in range(bounds[word] + 1, bounds[word + 1]):
                identity = mix(identity, np.int64(data[at]))
        # An acronym is not the word that it spells: NO, WAS.
        out[word, WORD] = mix(identity, 1) if case == CAPITALS and size <= 4 else identity
        out[word, SHAPE], out[word, CASE], out[word, LENGTH] = (
            mix(shape, int(shouted[word])),
            case,
            min(size, 12),
        )
        for column, length in ((SUFFIX1, 1), (SUFFIX2, 2), (SUFFIX3, 3), (SUFFIX4, 4), (SUFFIX5, 5)):
            out[word, column] = _hash(text, max(size - length, 0), size)
        for column, length in ((PREFIX1, 1), (PREFIX2, 2), (PREFIX4, 4)):
            out[word, column] = _hash(text, 0, min(length, size))
        out[word, TAIL] = _hash(text, tail, size) if tail else identity if case == CAPITALS else 0
        out[word, STEM] = _hash(text, tail, max(size - 1, 0))


def describe(vocabulary: Vocabulary) -> Ints:
    """The attributes that spelling alone decides. The extra last row is the edge of a sentence."""
    data, bounds = buffers(vocabulary.words)
    longest = np.diff(bounds).max(initial=0) + 1
    attributes = np.zeros((len(vocabulary.words) + 1, NOTHING + 1), np.int32)
    text, places = np.empty(longest, np.uint8), np.empty(longest, np.int32)
    _describe(data, bounds, vocabulary.shouted, STAND_INS, text, places, attributes)
    return attributes


@kernel
def recall(attributes: Ints, table: Table, usages: Ints) -> None:
    """Add the attributes that come from the lexicon."""
    for word in range(len(attributes) - 1):
        row, case = row_of(table, np.int64(attributes[word, WORD])), attributes[word, CASE]
        usage = usages[row]
        attributes[word, ROW] = row
        attributes[word, SURE] = usage & 0xFF if usage & SURE_BIT and case in (LOWER, NO_LETTERS) else 0
        if row:
            attributes[word, USAGE], attributes[word, LIKELY] = usage & ~SURE_BIT, usage & 0xFF
        else:
            attributes[word, WORD] = 1
            attributes[word, USAGE] = mix(np.int64(case), np.int64(attributes[word, SUFFIX2] if case == LOWER else 0))
            attributes[word, LIKELY] = 256 + case
        attributes[word, TAIL_USAGE] = usages[row_of(table, np.int64(attributes[word, TAIL]))] & 0xFFFF
        attributes[word, STEM_USAGE] = usages[row_of(table, np.int64(attributes[word, STEM]))] & 0xFFFF


@kernel
def styles_of(attributes: Ints, ids: Ints, sentences: NDArray[np.int64], styles: NDArray[np.int8], out: Ints) -> None:
    """The training file that each sentence is most like. Treebanks disagree on some tags."""
    for sentence in range(len(sentences) - 1):
        best = -(1 << 62)
        for style in range(styles.shape[1]):
            total = 0
            for token in range(sentences[sentence], sentences[sentence + 1]):
                total += styles[attributes[ids[token], ROW], style]
            if total > best:
                best, out[sentence] = total, style


@kernel
def word_key(attributes: Ints, word: int, feature: int) -> int:
    one, other = attributes[word, WORD_FEATURES[feature, 1]], attributes[word, WORD_FEATURES[feature, 2]]
    return mix(mix(feature, np.int64(one)), np.int64(other))


@kernel
def word_at(ids: Ints, token: int, first: int, end: int, edge: int) -> int:
    return ids[token] if first <= token < end else edge


@kernel
def _key(feature: int, a: Int, b: Int, c: Int) -> int:
    return mix(mix(mix(100 + feature, a), b), c)


@kernel
def context_keys(
    a: Ints, ids: Ints, tags: Bytes, token: int, first: int, end: int, verb: Int, style: Int, keys: Table
) -> None:
    """Features of several words and of the tags so far. `verb` is the tag of the latest verb."""
    edge = len(a) - 1
    before, word = word_at(ids, token - 1, first, end, edge), ids[token]
    after, beyond = word_at(ids, token + 1, first, end, edge), word_at(ids, token + 2, first, end, edge)
    last = np.int64(tags[token - 1]) if token > first else -1
    earlier = np.int64(tags[token - 2]) if token > first + 1 else -1
    this, usage, case = np.int64(a[word, WORD]), np.int64(a[word, USAGE]), np.int64(a[word, CASE])
    previous, following = np.int64(a[before, WORD]), np.int64(a[after, WORD])
    likely, later = np.int64(a[after, LIKELY]), np.int64(a[beyond, LIKELY])
    keys[0] = _key(0, last, earlier, 0)
    keys[1] = _key(1, last, this, 0)
    keys[2] = _key(2, last, usage, 0)
    keys[3] = _key(3, last, likely, 0)
    keys[4] = _key(4, previous, this, 0)
    keys[5] = _key(5, this, following, 0)
    keys[6] = _key(6, this, likely, 0)
    keys[7] = _key(7, usage, likely, later)
    keys[8] = _key(8, verb, usage, 0)
    keys[9] = _key(9, style, this, case)
    keys[10] = _key(10, style, np.int64(a[word, SHAPE]), last)
    keys[11] = _key(11, np.int64(a[before, CASE]), case, np.int64(a[after, CASE]) + 8 * style)
    keys[12] = _key(12, last, verb, 0)
    keys[13] = _key(13, usage, following, 0)
