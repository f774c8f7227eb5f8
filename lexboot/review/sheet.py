"""A review through a spreadsheet: terms out, decisions back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from xxhash import xxh64_hexdigest

from lexboot.errors import LexbootError
from lexboot.lexicon.seed_files import class_name
from lexboot.lexicon.sheets import MISREAD, read_sheet, write_sheet
from lexboot.location import Location
from lexboot.review.decisions import Choice, Verdict
from lexboot.review.examples import Examples
from lexboot.review.order import Order
from lexboot.review.session import Review
from lexboot.store.lexicons import read_lexicon

HEADER = ["decision", "term", "class", "example", "patent", "rank", "frequency", "evidence", "id"]
SPELT: dict[Verdict, str] = {
    "accept": "y yes a accept accepted keep ok true 1 + ✓ ✔",
    "reject": "n no r reject rejected drop false 0 ✗ ✘",
    "undecided": "clear undo undecided",
}
VERDICTS = {word: verdict for verdict, words in SPELT.items() for word in words.split()}
NO_ANSWER = ("", "?", "skip", "maybe", "unsure")
ID = re.compile(r"(.+)@(\d{1,9}):([0-9a-f]{12})")


@dataclass(frozen=True)
class Imported:
    changes: list[Choice]
    unchanged: int  # decisions that the store had already
    blank: int


def write_review_sheet(
    review: Review, location: Location, classes: Sequence[str] = (), order: Order = "rank", top: int = 200
) -> int:
    """The first `top` undecided terms of each class. Returns how many rows that is."""
    rows = [row for label in classes or review.classes for row in review.pending(label, order, top)]
    examples = Examples(review.store).find({row["term"]: row["forms"] for row in rows}, 1)
    for row in rows:
        row["id"] = f"{review.lexicon.name}@{review.lexicon.version}:{_digest(row['class'], row['term'])}"
        for example in examples[row["term"]]:
            row |= {"example": example.sentence, "patent": example.doc_id}
    write_sheet(location, HEADER, [[row.get(name) for name in HEADER] for row in rows])
    return len(rows)


def read_review_sheet(review: Review, location: Location) -> Imported:
    """Save a sheet's decisions: all of them, or none if a row is unclear."""
    rows = read_sheet(location, ["decision", "term", "class"])
    ids = _Ids(review)
    choices: dict[tuple[str, str], tuple[int, Choice]] = {}
    blank = 0
    for line, cells, _ in rows:
        try:
            if (choice := _choice(review, ids, cells)) is None:
                blank += 1
            elif (first := choices.setdefault(choice[:2], (line, review.checked(choice))))[1] != choice:
                raise LexbootError(f"Row {first[0]} has another decision on {choice.term!r}. Keep one.")
        except LexbootError as error:
            raise LexbootError(f"{location}, row {line}: {error} Nothing was saved.") from error
    changes = review.record(choice for _, choice in choices.values())
    return Imported(changes, len(choices) - len(changes), blank)


def _digest(label: str, term: str) -> str:
    return xxh64_hexdigest(f"{label}\n{term}".encode())[:12]


class _Ids:
    """An id leads back to its term in the lexicon version that it names, whatever saving did to the term's cell."""

    def __init__(self, review: Review) -> None:
        self._store = review.store
        self._versions: dict[tuple[str, str], dict[str, tuple[str, str]]] = {}

    def __getitem__(self, text: str) -> tuple[str, str]:
        if match := ID.fullmatch(text):
            name, version, digest = match.groups()
            if (name, version) not in self._versions:
                rows = read_lexicon(self._store, name, int(version)).rows
                pairs = zip(rows["class"].to_pylist(), rows["term"].to_pylist(), strict=True)
                self._versions[name, version] = {_digest(*pair): pair for pair in pairs}
            if pair := self._versions[name, version].get(digest):
                return pair
        raise LexbootError(f"The id {text!r} is not of this store. Delete it, to go by the term alone.")


def _choice(review: Review, ids: _Ids, cells: dict[str, str]) -> Choice | None:
    typed, answer = cells["term"], class_name(cells["decision"]).lstrip("'")
    label, term = ids[cells["id"]] if cells.get("id") else (class_name(cells["class"]), "")
    # Typing another class over a term's own is a move.
    moved = None if _could_become(label, class_name(cells["class"]) or label) else class_name(cells["class"])
    if answer in NO_ANSWER and not (moved and not answer):
        return None
    if term and not _could_become(term, typed):
        raise LexbootError(
            f"The id is that of {term!r}, not of {typed!r}. Were the columns sorted apart? "
            "To decide on another term, delete the id."
        )
    if not term and re.search(r"[?\ufffd]|^#", typed) and not review.row(typed):
        raise LexbootError(f"Saving has damaged the term {typed!r}. Keep the id column, or save as .xlsx.")
    term = term or review.term_for(label, typed)
    target = re.sub(r"^(move(d)?( to)?\b|->|→|>)\s*:?\s*", "", answer)
    if moved:
        if VERDICTS.get(answer) != "accept" and target not in ("", moved):
            raise LexbootError(f"The class was changed to {moved}, but the decision is {cells['decision']!r}.")
        return Choice(label, term, "move", moved)
    if target in review.targets:
        return Choice(label, term, "accept") if target == label else Choice(label, term, "move", target)
    if answer not in VERDICTS:
        raise LexbootError(
            f"{cells['decision']!r} is no decision. Write y, n, or the class to move to ({', '.join(review.targets)})."
        )
    return Choice(label, term, VERDICTS[answer])


def _could_become(text: str, cell: str) -> bool:
    """Saving in a legacy encoding replaces Greek letters and the like, and a spreadsheet rewrites `=O` and `1-2`."""
    if text == cell or MISREAD.match(text):
        return True
    return re.findall("[a-z0-9]", text.lower()) == re.findall("[a-z0-9]", cell.lower()) or (
        not text.isascii() and _differs_outside_ascii(text.lower(), cell.lower())
    )


def _differs_outside_ascii(text: str, cell: str) -> bool:
    letters = iter(cell)
    return len(cell) <= len(text.encode()) and all(letter in letters for letter in text if letter.isascii())
