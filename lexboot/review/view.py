"""What the review page shows: fifty terms around a cursor, the hit rates, and advice."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc

from lexboot.lexicon.judgements import BAND
from lexboot.review.order import Order, advise, bands
from lexboot.review.session import Review

Listing = Literal["rank", "useful", "decided"]
SHOWN = ("term", "forms", "rank", "score", "confidence", "frequency", "evidence")


@dataclass(frozen=True)
class Cursor:
    label: str
    listing: Listing = "rank"
    at: int = 0


class Viewer:
    def __init__(self, review: Review) -> None:
        self.review = review
        self._positions: dict[tuple[str, Order], dict[str, int]] = {}

    def positions(self, cursor: Cursor) -> dict[str, int]:
        """Each term's place in the list. `decided` also has the terms that reruns made seeds or dropped."""
        if cursor.listing == "decided":
            terms = sorted(term for label, term in self.review.log.latest if label == cursor.label)
            return {term: place for place, term in enumerate(terms)}
        key = (cursor.label, cursor.listing)
        if key not in self._positions:
            terms = self.review.queue(*key)["term"].to_pylist()
            self._positions[key] = {term: place for place, term in enumerate(terms)}
        return self._positions[key]

    def next_open(self, cursor: Cursor) -> Cursor:
        """The first undecided term from the cursor on. If there is none, the cursor stays."""
        judged, at, length = self._verdicts(cursor), cursor.at, len(self.positions(cursor))
        while at in judged:
            at += 1
        return replace(cursor, at=at) if at < length and cursor.listing != "decided" else cursor

    def search(self, cursor: Cursor, text: str) -> Cursor | None:
        """The term itself, or else the next after the cursor that contains the text."""
        positions, text = self.positions(cursor), " ".join(text.lower().split())
        if positions.get(text, cursor.at) != cursor.at:
            return replace(cursor, at=positions[text])
        places = pc.indices_nonzero(pc.match_substring(pa.array(positions, pa.string()), text)).to_pylist()
        return replace(cursor, at=min(places, key=lambda at: at <= cursor.at)) if places else None

    def view(self, cursor: Cursor) -> dict[str, Any]:
        review, length = self.review, len(self.positions(cursor))
        at = max(0, min(cursor.at, length - 1))
        first, verdicts = at - at % BAND, self._verdicts(cursor)
        rows = self.rows(cursor, first, BAND)
        for row in rows:
            _, _, row["verdict"], row["to"] = review.choice(cursor.label, row["term"])
        judged = bands(verdicts, length, at) if cursor.listing != "decided" else []
        return {
            "lexicon": {"name": review.lexicon.name, "version": review.lexicon.version},
            "classes": review.classes,
            "targets": [label for label in review.targets if label != cursor.label],
            "cursor": asdict(replace(cursor, at=at)),
            "first": first,
            "length": length,
            "rows": rows,
            "judged": len(verdicts),
            "bands": list(map(asdict, judged)),
            "advice": None if cursor.listing == "decided" else asdict(advise(judged, length, cursor.listing)),
        }

    def rows(self, cursor: Cursor, first: int, count: int) -> list[dict[str, Any]]:
        if cursor.listing != "decided":
            return list(self.review.queue(cursor.label, cursor.listing).select(SHOWN)[first:][:count].to_pylist())
        rows = []
        for term in list(self.positions(cursor))[first : first + count]:
            row = self.review.row(term) or {"term": term, "forms": [self.review.log.latest[cursor.label, term].typed]}
            rows.append({name: row.get(name) for name in SHOWN})
        return rows

    def _verdicts(self, cursor: Cursor) -> dict[int, Any]:
        positions = self.positions(cursor)
        return {
            positions[decision.term]: decision.verdict
            for decision in self.review.log.in_force()
            if decision.label == cursor.label and decision.term in positions
        }
