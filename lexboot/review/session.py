"""A review of one lexicon, for the page, the spreadsheet and Python alike."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, get_args

import pyarrow as pa
import pyarrow.compute as pc

from lexboot.annotate.terms import forms_of
from lexboot.errors import LexbootError
from lexboot.names import Family
from lexboot.review.decisions import TICK, Choice, Decision, Log, Verdict
from lexboot.review.order import Order, ordered
from lexboot.review.terms import resolve
from lexboot.store.lexicons import Lexicon
from lexboot.store.store import Store


class Review:
    """Each decision is in the store when its call returns. The next bootstrap follows it."""

    def __init__(self, store: Store, lexicon: Lexicon) -> None:
        self.store, self.lexicon, self.log = store, lexicon, Log(store)
        self.family: Family = lexicon.provenance["family"]
        self.classes: list[str] = lexicon.rows["class"].unique().to_pylist()
        self.targets: list[str] = list(lexicon.provenance["seeds"])  # stop classes too
        self._queues: dict[tuple[str, Order], pa.Table] = {}
        self._typed: dict[str, str] = {}  # a form for terms that the lexicon lacks
        self._undo: list[list[Choice]] = []

    def queue(self, label: str, order: Order = "rank") -> pa.Table:
        """A class's learned rows, in the order of asking."""
        if (label, order) not in self._queues:
            self.check_class(label)
            rows = self.lexicon.rows.filter((pc.field("class") == label) & ~pc.field("is_seed"))
            self._queues[label, order] = rows.take(ordered(rows, order))
        return self._queues[label, order]

    def pending(self, label: str, order: Order = "rank", count: int = 50) -> list[dict[str, Any]]:
        """The first rows of the queue that have no decision yet."""
        rows = self.queue(label, order).slice(0, count + len(self.log.latest)).to_pylist()
        return [row for row in rows if self.choice(label, row["term"]).verdict == "undecided"][:count]

    def choice(self, label: str, term: str) -> Choice:
        decision = self.log.latest.get((label, term))
        return Choice(label, term, decision.verdict, decision.to) if decision else Choice(label, term, "undecided")

    def decide(self, label: str, term: str, verdict: Verdict, to: str | None = None) -> None:
        """`term` may be any spelling, and need not be in the lexicon. `to` is the class to move it to."""
        self.record([Choice(label, self.term_for(label, term), verdict, to)])

    def term_for(self, label: str, typed: str) -> str:
        """The term that a typed phrase stands for."""
        if (label, typed) in self.log.latest or typed in self._row_numbers:
            return typed
        term = resolve(self.lexicon, typed)
        self._typed[term] = forms_of([typed])[0]
        return term

    def record(self, choices: Iterable[Choice]) -> list[Choice]:
        """Save those that change something, all or none, as one step to undo. Returns them."""
        changes = [self.checked(choice) for choice in choices if choice != self.choice(choice.label, choice.term)]
        before = [self.choice(choice.label, choice.term) for choice in changes]
        if changes:
            self._save(changes)
            self._undo.append(before)
        return changes

    def undo(self) -> list[Choice]:
        """Take back the last step made through this object. Returns what holds again."""
        if not self._undo:
            return []
        self._save(self._undo[-1])
        return self._undo.pop()

    def row(self, term: str) -> dict[str, Any] | None:
        number = self._row_numbers.get(term)
        return None if number is None else self.lexicon.rows.slice(number, 1).to_pylist()[0]

    def check_class(self, label: str | None) -> None:
        if label not in self.targets:
            raise LexbootError(f"{self.lexicon.name} has no class {label!r}. It has {', '.join(self.targets)}.")

    def checked(self, choice: Choice) -> Choice:
        self.check_class(choice.label)
        if not choice.term.strip():
            raise LexbootError("The term is empty.")
        if choice.verdict not in get_args(Verdict):
            raise LexbootError(f"{choice.verdict!r} is no verdict. Choose from {', '.join(get_args(Verdict))}.")
        if (choice.verdict == "move") != (choice.to is not None) or choice.to == choice.label:
            raise LexbootError("A move, and only a move, names another class to go to.")
        if choice.to is not None:
            self.check_class(choice.to)
        return choice

    @cached_property
    def _row_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.lexicon.rows["term"].to_pylist())}

    def _save(self, choices: list[Choice]) -> None:
        now, decisions = self.log.now(), []
        for index, choice in enumerate(choices):
            row, earlier = self.row(choice.term), self.log.latest.get(choice[:2])
            forms = row["forms"] if row else earlier.forms if earlier else []
            typed = forms[0] if forms else earlier.typed if earlier else self._typed.get(choice.term, choice.term)
            source: dict[str, Any] = {"family": self.family, "lexicon": f"{self.lexicon.name}@{self.lexicon.version}"}
            decisions.append(Decision(**choice._asdict(), **source, forms=forms, typed=typed, time=now + index * TICK))
        self.log.add(decisions)
