"""Seeds as typed, to the terms of a family."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexboot.annotate.terms import forms_of, normalise
from lexboot.errors import LexbootError
from lexboot.job import Job
from lexboot.names import Family
from lexboot.store.store import Store

MAX_LISTED = 10
NEAREST = 3
LEAST_LIKENESS = 60  # of 100


@dataclass(frozen=True)
class Seeds:
    """Normalised, with classes in order of name."""

    terms: dict[str, list[str]]
    typed: dict[str, str]  # a form for each term, from the way it was typed
    stop_classes: list[str]
    rejected: dict[str, list[str]] = field(default_factory=dict)  # by class, in a review
    accepted: dict[str, list[str]] = field(default_factory=dict)  # seeds from a review, with the forms it judged

    @property
    def published(self) -> list[str]:
        return [name for name in self.terms if name not in self.stop_classes]


def as_terms(phrases: Sequence[str], family: Family) -> list[str]:
    """What this family's extraction makes of each phrase."""
    if family == "window":
        return [" ".join(phrase.lower().split()) for phrase in phrases]
    terms = normalise(list(phrases))
    return [term.rpartition(" ")[2] for term in terms] if family == "syntactic-head" else terms


def prepare(typed: Mapping[str, Sequence[str]], family: Family, stop_classes: Sequence[str]) -> Seeds:
    terms: dict[str, list[str]] = {}
    forms: dict[str, str] = {}
    owners: dict[str, str] = {}
    for name, phrases in _by_class(typed):
        if not phrases:
            raise LexbootError(f"The class {name!r} has no seed.")
        normalised = as_terms(phrases, family)
        for term, form in zip(normalised, forms_of(phrases), strict=True):
            forms.setdefault(term, " ".join(form.split()[-len(term.split()) :]))
            if owners.setdefault(term, name) != name and family != "window":  # there each class runs alone
                raise LexbootError(f"{term!r} is a seed of both {owners[term]} and {name}. Keep it in one.")
        terms[name] = sorted(set(normalised))
    seeds = Seeds(terms, forms, sorted({name.strip().lower() for name in stop_classes}))
    if unknown := set(seeds.stop_classes) - set(terms):
        raise LexbootError(f"The stop class {min(unknown)!r} has no seeds. The classes are {', '.join(terms)}.")
    if not seeds.published:
        raise LexbootError("There is no class to learn: give seeds for one that is not a stop class.")
    return seeds


def _by_class(typed: Mapping[str, Sequence[str]]) -> list[tuple[str, list[str]]]:
    """Classes in lower case, as seed files give them, and without blank seeds."""
    classes: dict[str, list[str]] = {}
    for name, given in typed.items():
        phrases = list(given)
        if isinstance(given, str) or not all(isinstance(phrase, str) for phrase in phrases):
            raise LexbootError(f"The seeds of {name!r} must be a list of strings.")
        kept = [phrase for phrase, form in zip(phrases, forms_of(phrases), strict=True) if form]
        classes.setdefault(name.strip().lower(), []).extend(kept)
    return sorted(classes.items())


def look_up(store: Store, table: str, terms: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The rows of a table of terms that has these."""
    columns = ["term_id", "term", "frequency", "spellings"]
    found = store.table(table, columns, pc.field("term").isin(pa.array(terms, pa.string())))
    return {row["term"]: row for row in found.to_pylist()}


def report_absent(job: Job, seeds: Seeds, table: str, present: Mapping[str, Any]) -> dict[str, list[str]]:
    """Warn of seeds that can bring no term, and stop if there is no other. Returns them by class."""
    absent = {name: [t for t in terms if t not in present] for name, terms in seeds.terms.items()}
    absent = {name: terms for name, terms in absent.items() if terms}
    if not absent:
        return {}
    listed = [term for name in seeds.published + seeds.stop_classes for term in absent.get(name, [])][:MAX_LISTED]
    in_corpus, near = look_up(job.store, "phrases", listed), nearest(job.store, table, listed)
    notes = {
        term: f"{term!r} is {'in the corpus but in no pattern' if term in in_corpus else 'not in the corpus'}"
        + (f" (nearest: {', '.join(near[term])})" if near[term] else "")
        for term in listed
    }
    if all(absent.get(name) == seeds.terms[name] for name in seeds.published):
        raise LexbootError(
            f"No seed can be used: {'; '.join(list(notes.values())[:NEAREST])}.\n"
            "Choose seeds that are frequent in this corpus, or add documents."
        )
    for note in notes.values():
        job.warn(f"The seed {note}.")
    if more := sum(map(len, absent.values())) - len(listed):
        job.warn(f"{more:,} more seeds are absent. The job's summary lists them all.")
    return absent


def nearest(store: Store, table: str, wanted: Sequence[str]) -> dict[str, list[str]]:
    """The terms of a table that are spelt most like each of `wanted`, frequent ones first among equals."""
    from rapidfuzz import fuzz, process

    best: dict[str, list[tuple[float, int, str]]] = {term: [] for term in wanted}
    for batch in store.dataset(table).to_batches(columns=["term", "frequency"]):
        terms, frequencies = batch["term"].to_pylist(), batch["frequency"].to_numpy()
        for term, found in best.items():
            matches = process.extract(term, terms, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, limit=None)
            found += [(-score, -int(frequencies[index]), match) for match, score, index in matches]
            found[:] = sorted(found)[:NEAREST]
    return {term: [match for _, _, match in found] for term, found in best.items()}
