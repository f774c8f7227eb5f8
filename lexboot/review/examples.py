"""Sentences of the corpus that show a term in use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from lexboot.review.texts import Texts, literal
from lexboot.store.store import Store

REACH = 170  # characters shown on either side of a term, at most
TRIES = 6  # occurrences weighed in one text
SEARCHED_GROUPS = 4  # for a term that was never in a noun phrase

SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\b[Ff]ig)(?<!FIG)(?<!\bNo)(?<!\bal)(?<!\b[A-Z])[.!?]\s+(?=[A-Z\[])|\n\s*\n"
)
FUNCTION_WORDS = "a|an|the|of|in|on|to|for|with|by|from|as|at|and|or|is|are|was|were|may|can|has|have|that|which"
OPENS = re.compile(rf"(?:^|[,;:(]|\b(?:{FUNCTION_WORDS}))\s*$", re.IGNORECASE)
CLOSES = re.compile(rf"\s*(?:$|[,;:.()]|(?:{FUNCTION_WORDS})\b)")


@dataclass(frozen=True)
class Example:
    """A sentence in three parts, the middle one being the term as written. A long one is cut short with …"""

    doc_id: str
    title: str | None
    before: str
    mention: str
    after: str

    @property
    def sentence(self) -> str:
        return self.before + self.mention + self.after


class Examples:
    """Extraction notes a few texts that hold each term, so only those are read, whatever the size of the corpus."""

    def __init__(self, store: Store) -> None:
        self._texts = Texts(store)

    def find(self, forms: Mapping[str, Sequence[str]], count: int) -> dict[str, list[Example]]:
        """Up to `count` sentences for each term, each from another document, given the term's forms."""
        found: dict[str, list[Example]] = {term: [] for term in forms}
        places = self._texts.places(forms) if count else {}
        plan: dict[int, dict[str, list[int]]] = {}
        planned = dict.fromkeys(forms, 0)
        for number in sorted(places, key=lambda number: -sum(map(len, places[number].values()))):
            for term, rows in places[number].items():
                if rows := rows[: count - planned[term]]:
                    plan.setdefault(number, {})[term] = rows
                    planned[term] += len(rows)
        for number, group in self._texts.groups(plan):
            for term, rows in plan[number].items():
                _add(found[term], group, rows, forms[term], count)
        if count and (lacking := [term for term in forms if not found[term]]):
            self._search({term: forms[term] for term in lacking}, found, count)
        return found

    def _search(self, forms: Mapping[str, Sequence[str]], found: dict[str, list[Example]], count: int) -> None:
        for _, group in self._texts.groups(range(min(len(self._texts), SEARCHED_GROUPS))):
            if not (lacking := [term for term in forms if not found[term]]):
                return
            any_form = "|".join(_pattern(form) for term in lacking for form in forms[term])
            holding = group.filter(pc.match_substring_regex(group["text"], any_form))
            for term in lacking:
                holds = pc.match_substring_regex(holding["text"], "|".join(map(_pattern, forms[term])))
                _add(found[term], holding, pc.indices_nonzero(holds).to_pylist()[: 5 * count], forms[term], count)


def _pattern(form: str) -> str:
    """For both RE2 and Python. A form in lower case matches any case."""
    words = r"[\s\xa0]+".join(map(literal, form.split()))
    return f"(?i:{words})" if form == form.lower() else words


def _add(found: list[Example], group: pa.Table, rows: list[int], forms: Sequence[str], count: int) -> None:
    pattern = re.compile(f"(?:{'|'.join(map(_pattern, sorted(forms, key=len, reverse=True)))})(?![^\\W_])")
    for row in rows:
        if len(found) == count:
            return
        text = group["text"][row]
        # RE2 skips to the first occurrence many times faster than Python does.
        skip = max(pc.find_substring_regex(text, "|".join(map(_pattern, forms))).as_py(), 0)
        whole, start = text.as_py(), len(text.as_buffer()[:skip].to_pybytes().decode())
        matches = (m for m in pattern.finditer(whole, start) if not whole[m.start() - 1 : m.start()].isalnum())
        if parts := _best(islice(matches, TRIES)):
            example = Example(group["doc_id"][row].as_py(), group["title"][row].as_py(), *parts)
            if all(example.sentence != other.sentence for other in found):
                found.append(example)


def _best(matches: "islice[re.Match[str]]") -> tuple[str, str, str] | None:
    """The first occurrence that stands alone in a real sentence, and not inside a longer name or as a heading."""
    first = None
    for match in matches:
        before, _, after = parts = _sentence(match)
        if OPENS.search(before[-12:]) and CLOSES.match(after) and len(before + after) > 25:
            return parts
        first = first or parts
    return first


def _sentence(match: re.Match[str]) -> tuple[str, str, str]:
    text, (start, end) = match.string, match.span()
    left, right = max(start - REACH, 0), min(end + REACH, len(text))
    ends = [found.end() for found in SENTENCE_END.finditer(text, left, start + 1) if found.end() <= start]
    before = text[ends[-1] if ends else left : start]
    if left and not ends:
        before = "… " + before.partition(" ")[2]
    stop = SENTENCE_END.search(text, end, right)
    after = text[end : stop.end() if stop else right]
    if right < len(text) and not stop:
        after = after.rpartition(" ")[0] + " …"
    return _one_line(before).lstrip(), _one_line(match[0]), _one_line(after).rstrip()


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)
