"""Seed terms from the nouns of WordNet, read from its database files (see wndb(5) and cntlist(5))."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import pyarrow.compute as pc

from lexboot.errors import LexbootError
from lexboot.store.store import Store

Senses = Literal["first", "only", "any"]

SHORTEST = 3  # letters; `As`, `In` and `He` are element symbols, but hardly ever mean that
NUMBERED = re.compile(r"(.+?)(?:\.n\.|#(?:n#)?)(\d{1,3})")  # cancer.n.01, cancer#1

# The lexicographer files of nouns, by their numbers in lexnames(5).
FIRST_NOUN_FILE = 3
NOUN_FILES = (
    "tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication", "event",
    "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon", "plant",
    "possession", "process", "quantity", "relation", "shape", "state", "substance", "time",
)  # fmt: skip
SUPERSENSES = {f"noun.{name}": f"{number:02d}" for number, name in enumerate(NOUN_FILES, FIRST_NOUN_FILE)}


class Synset(NamedTuple):
    words: list[str]  # with _ for a space
    hyponyms: list[str]  # offsets, those of instances included
    gloss: str


class Selection(NamedTuple):
    terms: list[str]
    left_out: Counter[str]  # by reason


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "dict" if (folder / "dict").is_dir() else folder
        self._data = self._records("data.noun")
        self._index = self._records("index.noun")

    def _records(self, name: str) -> dict[str, str]:
        """Lines by their first field. Those of the licence start with a space."""
        try:
            lines = (self.folder / name).read_text("utf-8").splitlines()
            return dict(line.split(" ", 1) for line in lines if line[:1].strip())
        except (OSError, ValueError) as error:
            raise LexbootError(
                f"{self.folder} has no readable {name}. Install WordNet (`apt install wordnet-base`), "
                "or give its dict folder with --wordnet."
            ) from error

    def terms(self, sources: Iterable[str], senses: Senses = "first") -> Selection:
        """The words of supersenses (`noun.substance`) and of synsets with all beneath them (`disease`)."""
        try:
            members = {offset for source in sources for offset in self._members(source)}
            words = {word for offset in members for word in self._synset(offset).words}
            rarely_nouns = self._rarely_nouns() if senses != "any" else set()
            selection = Selection([], Counter())
            for word in sorted(words, key=lambda word: (word.lower(), word)):
                inside = [offset in members for offset in self._senses(word)]
                if senses != "any" and len(word) < SHORTEST:
                    selection.left_out["too short"] += 1
                elif word.lower() in rarely_nouns:
                    selection.left_out["mostly not a noun"] += 1
                elif not {"first": inside[0], "only": all(inside), "any": True}[senses]:
                    selection.left_out["with another sense"] += 1
                else:
                    selection.terms.append(word.replace("_", " "))
        except (LookupError, ValueError) as error:
            raise LexbootError(f"{self.folder}: the WordNet files are damaged. Install them again.") from error
        return selection

    def _members(self, source: str) -> Iterable[str]:
        source = "_".join(source.lower().split())
        if source in SUPERSENSES:
            return [offset for offset, record in self._data.items() if record[:2] == SUPERSENSES[source]]
        if source.startswith(("noun.", "verb.", "adj.", "adv.")):
            raise LexbootError(f"{source} is not a supersense of nouns. They are {', '.join(SUPERSENSES)}.")
        numbered = NUMBERED.fullmatch(source)
        word = numbered[1] if numbered else source
        offsets = self._senses(word)
        if not offsets:
            raise LexbootError(f"WordNet has no noun {word!r}. Give its singular, or a broader word.")
        if numbered and 1 <= int(numbered[2]) <= len(offsets):
            return self._beneath(offsets[int(numbered[2]) - 1])
        if not numbered and len(offsets) == 1:
            return self._beneath(offsets[0])
        choices = "\n".join(self._describe(word, offsets))
        raise LexbootError(f"Name one of the senses of {word!r} in WordNet:\n{choices}")

    def _describe(self, word: str, offsets: list[str]) -> Iterator[str]:
        for number, offset in enumerate(offsets, 1):
            meaning = self._synset(offset).gloss.partition(";")[0]
            yield f"  {word}.n.{number:02d}  {meaning} ({len(self._beneath(offset)) - 1:,} beneath)"

    def _beneath(self, root: str) -> set[str]:
        found, waiting = set(), [root]
        while waiting:
            if (offset := waiting.pop()) not in found:
                found.add(offset)
                waiting += self._synset(offset).hyponyms
        return found

    def _senses(self, word: str) -> list[str]:
        """The offsets of a word's synsets, the most frequent first."""
        fields = self._index.get(word.lower(), "").split()
        return fields[-int(fields[1]) :] if fields else []

    def _synset(self, offset: str) -> Synset:
        head, _, gloss = self._data[offset].partition("|")
        _, _, count, *fields = head.split()
        end = 2 * int(count, 16)
        pointers = zip(fields[end + 1 :: 4], fields[end + 2 :: 4], strict=True)
        return Synset(fields[:end:2], [to for kind, to in pointers if kind in ("~", "~i")], gloss.strip())

    def _rarely_nouns(self) -> set[str]:
        """Words that WordNet's sense-tagged corpus has more often as a verb, adjective or adverb."""
        lead: Counter[str] = Counter()
        for key, record in self._records("cntlist.rev").items():
            word, _, sense = key.partition("%")
            lead[word] += int(record.split()[1]) * (1 if sense.startswith("1") else -1)
        return {word for word, count in lead.items() if count < 0}


def in_store(selection: Selection, store: Store, min_frequency: int = 1) -> Selection:
    """Those of the terms that the corpus has often enough, the most frequent first."""
    from lexboot.annotate.terms import normalise

    normal = dict(zip(selection.terms, normalise(selection.terms), strict=True))
    wanted = pc.field("term").isin(["", *normal.values()]) & (pc.field("frequency") >= min_frequency)
    found = store.table("phrases", ["term", "frequency"], wanted)
    frequency = dict(zip(found["term"].to_pylist(), found["frequency"].to_pylist(), strict=True))
    terms = sorted((term for term in normal if normal[term] in frequency), key=lambda t: -frequency[normal[t]])
    return Selection(terms, selection.left_out + Counter({"rare or absent in the store": len(normal) - len(terms)}))
