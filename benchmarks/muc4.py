"""Lexicons from the MUC-4 texts and Riloff and Shepherd's seeds, against their words and against phrase lists."""

import re
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexboot import Settings, Store, api, read_lexicon
from lexboot.lexicon.judgements import density
from lexboot.lexicon.seed_files import read_seeds
from lexboot.location import Location

METHODS = ["riloff-shepherd", "basilisk-c", "basilisk-g", "basilisk-ls-head", "basilisk-ls-mwe", "combined"]
LIST_OF = {"weapon": "weapon", "vehicle": "vehicle", "location": "place", "official": "role"}
DEPTHS = (50, 100, 500)

_QUALIFIER = re.compile(r" (?:of|in|at|for|to|on|from|with|near) .*|\(.*?\)")


def listed_members(data: Path) -> dict[str, list[str]]:
    """The last words of the listed phrases: `8 M-16 RIFLES OF THE ARMY` gives `rifles` and `m-16 rifles`."""
    members = {}
    for label, name in LIST_OF.items():
        lines = (data / "muc4/lists" / f"{name}.txt").read_text().lower().replace('"', "").splitlines()
        phrases = [part.split() for line in lines for part in re.split(r", | and | or ", _QUALIFIER.sub("", line))]
        members[label] = sorted({" ".join(words[start:]) for words in phrases for start in range(len(words))})
    return members


def score_lists(rows: pa.Table, data: Path) -> dict[str, dict[int, int]]:
    """By class, how many of a lexicon's first 50, 100 and 500 learned terms are listed. The lists are incomplete."""
    bands = density(rows, listed_members(data), max(DEPTHS))
    return {
        label: {depth: sum(b.members for b in bands if b.label == label and b.last <= depth) for depth in DEPTHS}
        for label in LIST_OF
    }


def published_words(rows: pa.Table, data: Path) -> dict[str, tuple[int, int]]:
    """By class, how many of the published words are among the first 500 terms, seeds included, and of how many."""
    found = {}
    for label, words in read_seeds(Location.parse(data / "muc4/published-lexicon.csv")).items():
        top = rows.filter(pc.field("class") == label).sort_by("rank")["term"][:500].to_pylist()
        found[label] = (len(set(words).intersection(top)), len(words))
    return found


def measure(data: Path, scratch: Path) -> dict[str, Any]:
    """Leaves the store in `scratch`/muc4, with a lexicon named after each method."""
    store, lexicons = scratch / "muc4", {}
    for method in METHODS:
        size = None if method == "riloff-shepherd" else max(DEPTHS)
        settings = Settings.load(bootstrap={"method": method, "size": size})
        api.run(data / "muc4/texts.jsonl.gz", store, data / "muc4/seeds.csv", settings=settings)
        lexicons[method] = read_lexicon(Store(store), method).rows
    return {
        "published_words": published_words(lexicons["riloff-shepherd"], data),
        "listed": {method: score_lists(rows, data) for method, rows in lexicons.items()},
    }
