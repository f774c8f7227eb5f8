"""What a review means for the next bootstrap."""

from dataclasses import replace

from lexboot.bootstrap.seeds import Seeds, as_terms
from lexboot.job import Job
from lexboot.names import Family
from lexboot.review.decisions import Decision, Log


def with_decisions(job: Job, seeds: Seeds, family: Family) -> Seeds:
    """Accepted and moved terms join the seeds. Rejected and moved ones are barred from the class that they left.

    The latest decision on a term stands, and the typed seeds outrank them all. Other classes' decisions wait.
    """
    decisions = Log(job.store).in_force() if job.settings.bootstrap.decisions else []
    typed = {term: label for label, terms in seeds.terms.items() for term in terms}
    homes: dict[str, str] = {}
    written: dict[str, str] = {}
    forms: dict[str, list[str]] = {}
    barred: set[tuple[str, str]] = set()
    for decision, term in zip(decisions, _terms(decisions, family), strict=True):
        # That `acid catalyst` is no substance says nothing of its head word.
        if decision.verdict != "accept" and len(term.split()) == len(decision.term.split()):
            barred.add((decision.label, term))
            if homes.get(term) == decision.label:
                del homes[term]
        if decision.home in seeds.terms:
            homes[term] = decision.home
            written[term] = " ".join(decision.typed.split()[-len(term.split()) :])
            forms[term] = decision.forms if term == decision.term else []  # `AS` was accepted, and not `as`
            barred.discard((decision.home, term))
    for term, label in typed.items():
        if (label, term) in barred or homes.get(term, label) != label:
            job.warn(f"{term!r} stays a seed of {label}, against a review. To drop it, take it out of the seeds.")
        barred.discard((label, term))
        homes.pop(term, None)
    rejected = {label: sorted(term for name, term in barred if name == label) for label in seeds.terms}
    return replace(
        seeds,
        terms={
            label: sorted([*terms, *(term for term, home in homes.items() if home == label)])
            for label, terms in seeds.terms.items()
        },
        typed={term: written[term] for term in homes} | seeds.typed,
        accepted={term: forms[term] for term in sorted(homes)},
        rejected={label: terms for label, terms in rejected.items() if terms},
    )


def _terms(decisions: list[Decision], family: Family) -> list[str]:
    """Each decision's term, as this family spells it."""
    other = [decision.term for decision in decisions if decision.family != family]
    respelt = iter(as_terms(other, family) if other else [])
    return [decision.term if decision.family == family else next(respelt) for decision in decisions]
