"""Where tokens and sentences of patent text end. Rules look a bounded way ahead, so time is linear."""

import numpy as np
from numpy.typing import NDArray

from lexboot.annotate.characters import (
    Bytes,
    is_alnum,
    is_digit,
    is_letter,
    is_lower,
    is_upper,
)
from lexboot.compiled import kernel


def _packed(words: str) -> NDArray[np.int64]:
    return np.array([int.from_bytes(word.encode()) for word in words.split()], np.int64)


ABBREVIATIONS = _packed(
    "fig figs pat pats appl ser pub publ approx cf vs viz etc resp incl eq eqn eqs ref refs dr mr mrs prof st "
    "jr inc ltd corp spp sp subsp var wt proc natl acad sci biol chem mol biochem immunol virol med res nat "
    "rev phys clin natl ed eds gen lt sgt deg calcd"
)
BEFORE_NUMBERS = _packed("no nos ca pp vol ex col ch sec tab app jan feb mar apr jun jul aug sep sept oct nov dec")
OPENERS = _packed(
    "the this these those in it we there for however when if an as thus such after all each at on to then"
)
CLITICS = _packed("s re ve ll d m")
MULTIPLIERS = _packed("poly copoly oligo bis tris")  # their brackets may hold spaces
AL, PLURAL = _packed("al s")

SPACE, HYPHEN, COMMA, PERIOD, SLASH, COLON, PRIME, QUOTE, PLUS, LINK, DEGREE, AMPERSAND = b" -,./:'\"+_%&"
LINE_FEED, RETURN, FORM_FEED, QUESTION, EXCLAMATION, SEMICOLON = b"\n\r\f?!;"
LONGEST_BRACKET = 200


@kernel
def opens(c: int) -> bool:
    return (c == 40) | (c == 91) | (c == 123)


@kernel
def closes(c: int) -> bool:
    return (c == 41) | (c == 93) | (c == 125)


@kernel
def _run(text: Bytes, at: int, step: int) -> int:
    """How many letters and digits lie in a row from `at`, counting to 9 at most."""
    size = 0
    while size < 9 and is_alnum(text[at + size * step]):
        size += 1
    return size


@kernel
def _pack(text: Bytes, start: int, end: int) -> int:
    """A short word in lower case as one number."""
    packed = 0
    for at in range(start, end if end - start < 8 else start):
        packed = packed << 8 | text[at] | 32
    return packed


@kernel
def _among(packed: int, words: NDArray[np.int64]) -> bool:
    found = False
    for word in words:
        found |= word == packed
    return found


@kernel
def _bracket_end(text: Bytes, size: int, start: int, at: int) -> int:
    """The end of the bracket at `at` if it is part of the word at `start`, as in (S)-ketamine; else 0."""
    depth, spaces, digits, end = 1, 0, 0, at + 1
    while depth:
        if end >= min(size, at + LONGEST_BRACKET):
            return 0
        depth += int(opens(text[end])) - int(closes(text[end]))
        spaces += text[end] <= SPACE < text[end - 1]
        digits += is_digit(text[end])
        end += 1
    continued = is_alnum(text[end + (text[end] == HYPHEN)]) or (text[end] == HYPHEN and opens(text[end + 1]))
    if spaces:
        before = at - _run(text, at - 1, -1)
        named = at > start and (text[at - 1] == HYPHEN or _among(_pack(text, before, at), MULTIPLIERS))
        return end if named and spaces < 5 else 0
    if at == start:
        numbering = digits == end - at - 2 and text[end] != HYPHEN
        return end if continued and not numbering else 0
    remark = _pack(text, at + 1, end - 1) == PLURAL or (digits == end - at - 2 and _run(text, at - 1, -1) > 3)
    return end if continued or not remark else 0


@kernel
def _joins(text: Bytes, start: int, at: int) -> bool:
    """Whether the punctuation mark at `at` belongs to the word that began at `start`."""
    mark, previous, following = text[at], text[at - 1], text[at + 1]
    before, after = _run(text, at - 1, -1), _run(text, at + 1, 1)
    beyond = text[at + 1 + after]
    if mark == HYPHEN:
        return following != HYPHEN
    if mark == COMMA:
        if is_digit(following) and (is_digit(previous) or previous == PRIME):
            return True
        longest = 5 if beyond == HYPHEN else 2 if beyond in (COMMA, PRIME) else 0
        return before <= longest and 0 < after <= longest and (beyond != COMMA or before + after == 2)
    if mark == PERIOD:
        return after > 0 and not (before > 2 and is_lower(previous) and is_upper(following))
    if mark == SLASH:
        return after > 0 and not (min(before, after) > 3 and is_letter(previous) and is_letter(following))
    if mark == COLON:
        return is_digit(previous) and is_digit(following)
    if mark == PRIME:
        if after:
            return not _among(_pack(text, at + 1, at + 1 + after), CLITICS)
        return text[start - 1] != PRIME and (before < 2 or is_digit(previous) or is_digit(text[at - 2]))
    if mark == PLUS:
        return after == 0 or before < 3
    return mark in (LINK, AMPERSAND) and after > 0


@kernel
def _opener(text: Bytes, at: int) -> bool:
    """Whether a capitalised function word stands at `at`."""
    end = at + _run(text, at, 1)
    return is_upper(text[at]) and text[end] <= SPACE and _among(_pack(text, at, end), OPENERS)


@kernel
def skip_space(text: Bytes, size: int, at: int) -> int:
    while at < size and text[at] <= SPACE:
        at += 1
    return at


@kernel
def _abbreviated(text: Bytes, size: int, start: int, end: int) -> bool:
    """Whether the period at `end` belongs to the word before it."""
    if not is_letter(text[end - 1]):
        return False
    word, last = _pack(text, start, end), _run(text, end - 1, -1)
    following = skip_space(text, size, end + 1)
    if end - start == 1:  # an initial, but not the end of "vitamin D." or "37° C."
        if is_lower(text[following]) or text[following] in (COMMA, SEMICOLON) or text[following + 1] == PERIOD:
            return following < size
        unit = text[start - 1] == DEGREE or text[start - 2] == DEGREE or is_digit(text[start - 2])
        named = _run(text, start - 2, -1) > 4 and is_lower(text[start - 2])
        return is_upper(text[start]) and is_upper(text[following]) and not (unit or named or _opener(text, following))
    if last <= 2 and end - last > start and text[end - last - 1] == PERIOD:  # U.S., e.g., Ph.D.
        return is_letter(text[end - last]) and is_letter(text[end - last - 2])
    if _among(word, BEFORE_NUMBERS):
        return is_digit(text[following]) or is_digit(text[following + 2]) or is_digit(text[following + 3])
    return is_lower(text[start]) if word == AL else _among(word, ABBREVIATIONS)


@kernel
def token_end(text: Bytes, size: int, start: int) -> int:
    first, end = text[start], start
    if opens(first):
        end = _bracket_end(text, size, start, start)
        if not end:
            return start + 1
    elif not is_alnum(first):
        end += 1
        if first == PRIME and is_alnum(text[start - 1]):
            return end + _run(text, end, 1)
        while first in (PERIOD, HYPHEN) and text[end] == first:
            end += 1
        return end
    while True:
        while is_alnum(text[end]):
            end += 1
        if text[end] <= SPACE:
            break
        if opens(text[end]):
            closed = _bracket_end(text, size, start, end)
            if not closed:
                break
            end = closed
        elif _joins(text, start, end):
            end += 1
        else:
            break
    if end - start > 3 and text[end - 2] == PRIME and text[end - 1] | 32 == ord("t"):
        return end - 3  # does|n't
    return end + (text[end] == PERIOD and _abbreviated(text, size, start, end))


@kernel
def starts_sentence(text: Bytes, gap: int, at: int, stopped: bool) -> bool:
    """Whether a sentence starts at `at`, after the white space that begins at `gap`."""
    lines = 0
    for place in range(gap, at):
        c = text[place]
        lines += (c == LINE_FEED) + (c == RETURN and text[place + 1] != LINE_FEED) + 2 * (c == FORM_FEED)
    if lines > 1:
        return True
    if stopped:
        for place in range(at, at + _run(text, at, 1)):
            if not is_lower(text[place]):
                return at > gap or place == at  # p53 and mRNA can open a sentence
        return at > gap and (opens(text[at]) or text[at] in (QUOTE, PRIME, HYPHEN, ord("=")))
    if text[gap - 1] == PERIOD:  # an abbreviation, which ends a sentence unless it is like "e.g."
        return _opener(text, at) and not (text[gap - 3] == PERIOD and is_lower(text[gap - 2]))
    return lines == 1 and is_lower(text[at + 1]) and _opener(text, at)  # after a heading
