"""Why a term is in a lexicon, or why it is not."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal

import pyarrow.compute as pc

from lexboot.bootstrap.seeds import nearest
from lexboot.lexicon.forms import choose_forms
from lexboot.review.decisions import Decision
from lexboot.review.examples import Example, Examples
from lexboot.review.session import Review
from lexboot.review.support import Pattern, Support, stop_terms, windows
from lexboot.review.terms import spellings
from lexboot.store.lexicons import Lexicon
from lexboot.store.store import Store

Status = Literal["seed", "learned", "rejected", "other class", "ranked too low", "under a threshold", "never seen"]

LONGER_SHOWN = 5
HEADS_SHOWN = 8


@dataclass
class Explanation:
    term: str  # as the lexicon spells it
    lexicon: str  # as NAME@VERSION
    status: Status = "never seen"
    reason: str = ""
    label: str | None = None  # the class that has the term, or else the one that it came nearest to
    rank: int | None = None
    score: float | None = None
    confidence: float | None = None
    evidence: str | None = None
    frequency: int = 0
    doc_frequency: int = 0
    forms: list[str] = field(default_factory=list)
    patterns: list[Pattern] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def explain(
    store: Store, lexicon: Lexicon, term: str, label: str | None = None, examples: int = 3, patterns: int = 5
) -> Explanation:
    """`term` is any spelling. With `label`, the question is whether the term is in that class."""
    review, choices = Review(store, lexicon), spellings(term, lexicon.provenance["family"])
    if label is not None:
        review.check_class(label)
    tabled = _seen(store, f"{review.family}/terms", choices)
    seen = tabled or _seen(store, "phrases", choices)
    rows = lexicon.rows.filter(pc.field("term").isin(choices)).to_pylist()
    held = {row["term"] for row in rows} or set(seen)
    term = next((choice for choice in choices if choice in held), choices[-1])
    row = min((row for row in rows if row["term"] == term), key=lambda row: row["class"] != label, default=None)

    result = Explanation(term, f"{lexicon.name}@{lexicon.version}", label=label, forms=choices)
    if term in seen:
        result.frequency, result.doc_frequency = seen[term]["frequency"], seen[term]["doc_frequency"]
        result.forms = choose_forms(seen[term]["spellings"])
    result.forms = row["forms"] if row else result.forms
    with ThreadPoolExecutor(1) as meanwhile:
        sentences = meanwhile.submit(lambda: Examples(store).find({term: result.forms}, examples))
        if row:
            _describe_member(result, row, lexicon)
        elif not _describe_barred(result, lexicon) and term not in tabled:
            _describe_absent(result, store, lexicon, term in seen)
        # What is left without a reason was a candidate. Each kind of method says why it fell short.
        if term in tabled and review.family == "window":
            _by_windows(result, windows(store, lexicon, term), lexicon)
        elif term in tabled and review.family != "features":
            _by_patterns(result, Support(store, lexicon, term, row), lexicon, patterns)
        elif not result.reason:
            _by_classifier(result, store, lexicon)
    result.examples = sentences.result()[term]
    result.notes += [_note(decision) for decision in review.log.in_force() if decision.term == term]
    if store.manifest.results[f"tables/{review.family}"].facts != lexicon.provenance["tables"]:
        result.notes.append("The tables have changed since this lexicon was learned. Counts and patterns are today's.")
    return result


def _seen(store: Store, table: str, terms: list[str]) -> dict[str, dict[str, Any]]:
    found = store.table(table, ["term", "frequency", "doc_frequency", "spellings"], pc.field("term").isin(terms))
    return {row["term"]: row for row in found.to_pylist()}


def _describe_member(result: Explanation, row: dict[str, Any], lexicon: Lexicon) -> None:
    asked, label = result.label, row["class"]
    result.label, result.rank = label, row["rank"]
    if row["is_seed"]:
        result.status, result.reason = "seed", f"It is a seed of {label}."
    else:
        result.score, result.confidence, result.evidence = row["score"], row["confidence"], row["evidence"]
        figures = [f"rank {row['rank']:,} of {lexicon.provenance['learned'][label]:,}"]
        shown = {"score": ".3f"} | ({"iteration": ","} if row["confidence"] is None else {"confidence": ".3f"})
        figures += [f"{name} {row[name]:{style}}" for name, style in shown.items() if row[name] is not None]
        result.status, result.reason = "learned", f"It is in {label}: {', '.join(figures)}."
    if result.term in lexicon.provenance["rejected"].get(asked, []):
        result.status, result.reason = "rejected", f"A review rejected it from {asked}. {result.reason}"
    elif asked not in (None, label):
        result.status, result.reason = "other class", f"It is not in {asked}: another class took it. {result.reason}"


def _describe_barred(result: Explanation, lexicon: Lexicon) -> bool:
    rejected = [label for label, terms in lexicon.provenance["rejected"].items() if result.term in terms]
    stopped = [label for label, terms in stop_terms(lexicon).items() if result.term in terms]
    if rejected and result.label in (None, *rejected):
        result.status, result.label = "rejected", result.label or rejected[0]
        result.reason = f"It is out: a review rejected it from {' and '.join(rejected)}."
    elif stopped:
        result.status, result.label = "other class", stopped[0]
        result.reason = f"It is out: the stop class {stopped[0]} took it, and stop classes are not published."
    return bool(result.reason)


def _by_classifier(result: Explanation, store: Store, lexicon: Lexicon) -> None:
    from lexboot.bootstrap.combined.verdicts import verdict

    reason = verdict(store, lexicon, result.term)
    result.status = "ranked too low" if reason else "under a threshold"
    result.reason = f"It is out. {reason or 'The method never took it for a candidate.'}"


def _by_windows(result: Explanation, beside: dict[str, list[tuple[str, int]]], lexicon: Lexicon) -> None:
    totals = {label: sum(count for _, count in heads) for label, heads in beside.items()}
    label = result.label = result.label or max(totals, key=totals.__getitem__)
    if totals.get(label):
        heads = ", ".join(f"{head} ({count:,})" for head, count in beside[label][:HEADS_SHOWN])
        result.evidence = f"In {totals[label]:,} windows of {label}'s seeds and added words, most of all: {heads}."
    if result.reason:
        return
    if not totals.get(label):
        result.status, result.reason = "ranked too low", f"It is out: it is never the noun beside a seed of {label}."
        return
    from lexboot.bootstrap.riloff_shepherd import RARE

    if result.frequency <= RARE:
        result.status, result.reason = "under a threshold", f"It is out: words seen {RARE} times or fewer are dropped."
    else:
        _ranked_too_low(result, lexicon, label, totals[label] / result.frequency)


def _by_patterns(result: Explanation, support: Support, lexicon: Lexicon, count: int) -> None:
    avglogs = support.avglogs()
    label = result.label = result.label or max(lexicon.provenance["learned"], key=lambda name: avglogs.get(name, 0))
    result.patterns = support.patterns(label, count)
    if result.reason:
        return
    if label not in avglogs:
        result.status = "ranked too low"
        result.reason = f"It is out: no pattern extracts both it and a term of {label}."
        return
    rival = max((name for name in avglogs if name != label), key=avglogs.__getitem__, default="")
    score = avglogs[label] - avglogs.get(rival, 0)
    is_higher = _ranked_too_low(result, lexicon, label, score)
    if score < 0:
        result.reason += f" Its patterns favour {rival}."
    elif is_higher:
        result.reason += " Basilisk takes terms only from its best patterns, and had not come to this term's."


def _ranked_too_low(result: Explanation, lexicon: Lexicon, label: str, score: float) -> bool:
    """Returns whether it would outscore the last term all the same."""
    scores = lexicon.rows.filter(pc.field("class") == label)["score"].drop_null()
    result.status, result.score = "ranked too low", score
    result.reason = f"It is out: it ranked too low for the {len(scores):,} places of {label}."
    if not len(scores):
        return False
    result.reason += f" It would now score {score:.3f}, and the last term in the list scored {scores[-1].as_py():.3f}."
    return bool(score > scores[-1].as_py())


def _describe_absent(result: Explanation, store: Store, lexicon: Lexicon, is_phrase: bool) -> None:
    family = lexicon.provenance["family"]
    limits = store.manifest.results[f"tables/{family}"].facts.get("thresholds", {})
    if is_phrase:
        result.status, least = "under a threshold", limits.get("min_term_frequency", 1)
        if result.frequency < least:
            result.reason = f"It is out: its frequency is {result.frequency:,}, and min_term_frequency is {least:,}."
        else:
            named = ", ".join(f"{name} {value}" for name, value in limits.items() if value != 1)
            passing = f" that passes the thresholds ({named})" if named else ""
            result.reason = f"It is out: it occurs, but in no {family} pattern{passing}."
        return
    result.reason = "It is out: it was never seen as a term of its own."
    longer = store.table("phrases", ["term", "frequency"], pc.match_substring(pc.field("term"), result.term))
    whole_words = pc.match_substring(pc.binary_join_element_wise("", longer["term"], "", " "), f" {result.term} ")
    longer = longer.filter(whole_words).sort_by([("frequency", "descending"), ("term", "ascending")])
    if len(longer):
        result.notes.append(f"It is part of: {'; '.join(longer['term'][:LONGER_SHOWN].to_pylist())}.")
    elif near := nearest(store, f"{family}/terms", [result.term])[result.term]:
        result.notes.append(f"Nearest in spelling: {'; '.join(near)}.")


def _note(decision: Decision) -> str:
    done = {"accept": "accepted in", "reject": "rejected from", "move": f"moved to {decision.to} from"}
    return f"In a review on {decision.time:%Y-%m-%d} it was {done[decision.verdict]} {decision.label}."
