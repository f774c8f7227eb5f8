"""From the spellings that a term has in the corpus to the forms to look for in text."""

from collections.abc import Iterable, Mapping
from typing import Any

RARE_SHARE = 0.1
SYMBOL = 2  # letters; `In` and `A` must not match every `in` and `a`, even if those were often taken for nouns
SHORT = 6  # letters; longer words are not mistaken for others when their case is ignored


def choose_forms(spellings: Iterable[Mapping[str, Any]]) -> list[str]:
    """Lower case where any case will do, as written where case matters. The most frequent comes first.

    A lower-case form matches in any case, so a stray `no` among many `NO` must not become one.
    """
    variants: dict[str, dict[str, int]] = {}
    for spelling in spellings:
        variants.setdefault(spelling["form"].lower(), {})[spelling["form"]] = spelling["count"]
    plain = sum(counts.get(lower, 0) for lower, counts in variants.items())  # inflections share their case
    caseless = plain >= RARE_SHARE * sum(sum(counts.values()) for counts in variants.values())
    forms: dict[str, int] = {}
    for lower, counts in variants.items():
        total = sum(counts.values())
        symbol = len(lower) <= SYMBOL and counts.get(lower, 0) < total
        if (
            " " in lower
            or len(lower) > SHORT
            or (caseless and counts.get(lower, 0) >= RARE_SHARE * total and not symbol)
        ):
            forms[lower] = total
        else:
            forms.update((form, count) for form, count in counts.items() if form != lower)
    return sorted(forms, key=lambda form: (-forms[form], form))
