"""Text as one ASCII stand-in per code point, so that the tokeniser's rules need not know Unicode."""

import unicodedata
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexboot.annotate.words import APOSTROPHES, HYPHENS, INVISIBLE
from lexboot.compiled import kernel

Bytes = NDArray[np.uint8]
Int = Any  # in compiled code, an integer of any width


def _stand_ins() -> Bytes:
    by_category = {"Lu": "Z", "Lt": "Z", "Nd": "0", "No": "0", "Cc": " ", "Cf": " ", "Co": " "}
    by_class = {"L": "z", "M": "z", "N": "z", "Z": " "}
    categories = map(unicodedata.category, map(chr, range(0x10000)))
    text = "".join(by_category.get(name) or by_class.get(name[0], "=") for name in categories)
    table = np.frombuffer(text.encode(), np.uint8).copy()
    table[33:127] = np.arange(33, 127)
    for characters, stand_in in (
        (HYPHENS + "⁻", "-"), (APOSTROPHES + "″", "'"), (INVISIBLE, "z"), ("“”„«»", '"'), ("⁺", "+"),
        ("·═", "_"), ("°º", "%"), ("\n\u2028\x85", "\n"), ("\r", "\r"), ("\f\u2029", "\f"),
    ):  # fmt: skip
        table[[ord(character) for character in characters]] = ord(stand_in)
    return table


STAND_INS = _stand_ins()


def buffers(strings: pa.Array) -> tuple[Bytes, NDArray[np.int64]]:
    """The UTF-8 bytes of an array without nulls, and where each string starts in them."""
    _, offsets, data = (strings := strings.cast(pa.large_string())).buffers()
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, strings.offset * 8)
    content = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    content.flags.writeable = False  # Numba would otherwise compile once for each kind of array
    return content, bounds - bounds[0]


@kernel
def transcribe(data: Bytes, start: int, end: int, table: Bytes, text: Bytes, places: NDArray[np.int32]) -> int:
    """Write the stand-ins of data[start:end] and the byte at which each starts; return their number."""
    size, at = 0, start
    while at < end:
        lead = np.int64(data[at])
        places[size] = at
        if lead < 0x80:
            point, width = lead, 1
        elif lead < 0xE0:
            point, width = (lead & 0x1F) << 6 | data[at + 1] & 0x3F, 2
        elif lead < 0xF0:
            point, width = (lead & 0xF) << 12 | (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F, 3
        else:
            point, width = np.int64(ord("=")), 4
        text[size] = table[point]
        size += 1
        at += width
    places[size] = end
    return size


@kernel
def is_lower(c: Int) -> bool:
    return 97 <= c <= 122


@kernel
def is_upper(c: Int) -> bool:
    return 65 <= c <= 90


@kernel
def is_digit(c: Int) -> bool:
    return 48 <= c <= 57


@kernel
def is_letter(c: Int) -> bool:
    return 97 <= (c | 32) <= 122


@kernel
def is_alnum(c: Int) -> bool:
    return is_letter(c) | is_digit(c)
