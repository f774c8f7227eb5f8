"""A person's decisions on terms, kept in the store under review/.

They are about a class and not about one lexicon, so they outlive every rerun. Each process adds to a file of
its own, which it replaces in one step. That needs no lock, so neither a running job nor a second reviewer
stands in the way, on a disk or on an object store.
"""

import datetime
import uuid
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from lexboot.errors import LexbootError
from lexboot.location import Location
from lexboot.names import Family
from lexboot.store.store import Store

FOLDER = "review"
FILE_ENTRIES = 500  # then a new file starts, so that saving stays quick
TICK = datetime.timedelta(microseconds=1)

Verdict = Literal["accept", "reject", "move", "undecided"]


class Choice(NamedTuple):
    label: str  # the class in which the term was offered
    term: str
    verdict: Verdict
    to: str | None = None  # the class that it was moved to


class Decision(BaseModel):
    """One line of the log. The latest for a class and term is in force."""

    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    label: str = Field(alias="class")
    term: str
    verdict: Verdict
    to: str | None
    forms: list[str]  # as the lexicon had them; none if it lacked the term
    typed: str  # one way in which the term is written
    family: Family  # whose rules spelt the term
    lexicon: str  # as NAME@VERSION
    time: AwareDatetime

    @property
    def home(self) -> str | None:
        """The class that the term belongs to, by this decision."""
        return self.label if self.verdict == "accept" else self.to


class Log:
    def __init__(self, store: Store) -> None:
        self._folder = store.root / FOLDER
        self._file: Location | None = None
        self._lines: list[str] = []  # of that file
        self.refresh()

    def refresh(self) -> None:
        """Take in what other processes have saved."""
        names = [entry.base_name for entry in self._folder.entries() if entry.extension == "jsonl"]
        with ThreadPoolExecutor(16) as pool:
            files = pool.map(_read, [self._folder / name for name in names if not name.startswith(".")])
        self.latest: dict[tuple[str, str], Decision] = {}  # by class and term, the oldest first
        self._take(sorted((decision for file in files for decision in file), key=lambda decision: decision.time))

    def in_force(self) -> list[Decision]:
        return [decision for decision in self.latest.values() if decision.verdict != "undecided"]

    def now(self) -> datetime.datetime:
        """Later than every decision so far, even if another machine's clock is ahead."""
        now = datetime.datetime.now(datetime.UTC)
        return max(now, next(reversed(self.latest.values())).time + TICK) if self.latest else now

    def add(self, decisions: list[Decision]) -> None:
        """All of them are on disk when this returns, or none is."""
        if self._file is None or len(self._lines) >= FILE_ENTRIES:
            self._file, self._lines = self._folder / f"{self.now():%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:12]}.jsonl", []
        lines = self._lines + [decision.model_dump_json() + "\n" for decision in decisions]
        try:
            self._file.write("".join(lines).encode())
        except OSError as error:
            raise LexbootError(f"Not saved: {self._folder} cannot be written: {error}") from error
        self._lines = lines
        self._take(decisions)

    def _take(self, decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            self.latest.pop((decision.label, decision.term), None)
            self.latest[decision.label, decision.term] = decision


def _read(file: Location) -> list[Decision]:
    decisions = []
    for number, line in enumerate(file.read().splitlines(), 1):
        try:
            decisions += [Decision.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise LexbootError(
                f"{file}, line {number} is not a decision ({error.errors()[0]['msg']}). Mend or delete the line."
            ) from error
    return decisions
