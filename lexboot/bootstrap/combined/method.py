"""The `combined` method: learn a classifier for each class, score every unit, and keep the likely names."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import special
from threadpoolctl import threadpool_limits

from lexboot.bootstrap.combined import candidates, classifier
from lexboot.bootstrap.combined.candidates import Scorer
from lexboot.bootstrap.combined.doubts import doubtful
from lexboot.bootstrap.combined.evidence import describe
from lexboot.bootstrap.combined.features import Features
from lexboot.bootstrap.combined.selection import select
from lexboot.bootstrap.combined.views import Views
from lexboot.bootstrap.request import Request
from lexboot.bootstrap.seeds import Seeds
from lexboot.errors import LexbootError
from lexboot.patterns.features.space import to_column

MAX_REASONS = 5000  # kept with the lexicon, for `lexboot explain`


@threadpool_limits.wrap(1)  # the order of a sum must not depend on the machine's cores
def learn(request: Request) -> pa.Table:
    job, seeds, size = request.job, request.seeds, request.job.settings.bootstrap.size
    features = Features(job.store)
    given = _given_units(features, seeds)
    scorer = _train(request, features, given)

    def batches() -> Iterator[pa.Table]:
        done = 0
        for batch in features.stream():
            job.progress = (done := done + len(batch), request.tables.facts["units"])
            yield batch

    best = scorer.best(batches(), size)
    for label, rows in best.items():
        if not size and len(rows) == candidates.MAX_CANDIDATES and rows["score"][-1].as_py() > 0:
            job.warn(f"{label} was cut at its best {len(rows):,} candidates. Ask for more with --size.")
    chosen, reasons = select(scorer, best, seeds, size)
    request.notes["left_out"] = dict(list(reasons.items())[:MAX_REASONS])
    terms = []
    for label, rows in chosen.items():
        rows, spellings = _one_row_a_term(rows, size)
        own_seeds = given.filter(pc.field("term").isin(seeds.terms[label]))
        columns = {
            "class": pa.repeat(label, len(rows)),
            "spellings": pa.array(spellings, rows["spellings"].type),
            "frequency": pa.array([sum(s["count"] for s in spelt) for spelt in spellings], pa.int64()),
            "confidence": special.expit(rows["score"].to_numpy()),
            "evidence": pa.array(describe(features, scorer.classifiers[label], rows, own_seeds), pa.string()),
            "iteration": np.zeros(len(rows), np.int32),
        }
        terms.append(pa.table({"term": rows["term"], "score": rows["score"]} | columns))
    found = pa.concat_tables(terms)
    if not pc.any(pc.is_in(found["class"], pa.array(seeds.published))).as_py():
        raise LexbootError(
            "No term is enough like the seeds to be trusted.\n"
            "Give more seeds or more frequent ones, add documents, or ask for the likeliest terms with --size."
        )
    return found


def _given_units(features: Features, seeds: Seeds) -> pa.Table:
    """The units of the rejected terms, and for each seed the one that was typed, or else its most frequent."""
    rejected = {term for terms in seeds.rejected.values() for term in terms}
    units = features.find("term", rejected | set(seeds.typed)).filter(pc.field("frequency") > 0)
    best: dict[str, tuple[bool, int, int]] = {}
    for row, unit in enumerate(units.select(["term", "unit", "frequency"]).to_pylist()):
        as_typed = unit["unit"] != unit["term"] and unit["unit"] == seeds.typed.get(unit["term"])
        best[unit["term"]] = max(best.get(unit["term"], (False, 0, 0)), (as_typed, unit["frequency"], row))
    return units.take(pa.array(sorted(row for *_, row in best.values()), pa.int64()))


def _train(request: Request, features: Features, given: pa.Table) -> Scorer:
    seeds = request.seeds
    added = given.filter(~pc.field("unit").isin(features.sample["unit"]))
    added = added.append_column("vector", to_column(features.vectors(added))).select(features.sample.column_names)
    sample = pa.concat_tables([features.sample, added.cast(features.sample.schema)])
    views = Views.of(features, sample)
    designed = classifier.designs(views)

    def among(terms: list[str]) -> np.ndarray:
        units = given.filter(pc.field("term").isin(pa.array(terms, pa.string())))["unit"]
        return pc.is_in(sample["unit"], units).to_numpy()

    classifiers = {}
    for label, terms in seeds.terms.items():
        if not (own := among(terms)).any():
            continue  # the user has been told that its seeds are absent
        rivals = among([*seeds.typed, *seeds.rejected.get(label, [])]) & ~own
        # A review's terms lie at the class's edge, and growing from them would move it. They only refine it.
        reviewed = among([*seeds.accepted, *seeds.rejected.get(label, [])])
        typed = own & ~reviewed if (own & ~reviewed).any() else own
        doubted = doubtful(sample, views, classifier.Examples(typed, rivals & ~reviewed), given)
        start = classifier.Examples(typed & ~doubted, rivals & ~reviewed)
        classifiers[label] = classifier.learn(views, designed, start, classifier.Examples(own & ~doubted, rivals))
        for row in np.flatnonzero(doubted & (classifiers[label].sample_scores <= 0)):
            _point_out(request, label, sample["term"][row].as_py())
    return Scorer(features, sample["unit"].combine_chunks(), classifiers)


def _point_out(request: Request, label: str, seed: str) -> None:
    request.facts.setdefault("doubtful_seeds", {}).setdefault(label, []).append(seed)
    request.job.warn(
        f"The seed {seed!r} is not used like the other {label} seeds, so it is not learned from or tagged. "
        "If it is wrong, remove it. If it is right, add a few more of its kind."
    )


def _one_row_a_term(rows: pa.Table, size: int | None) -> tuple[pa.Table, list[list[dict[str, Any]]]]:
    """Each term's best unit, and the spellings of that and of its other units that are members, whatever the size."""
    firsts: dict[str, int] = {}
    spellings: dict[str, list[dict[str, Any]]] = {}
    wanted = rows if size else rows.filter(pc.field("score") > 0)
    for row, unit in enumerate(wanted.select(["term", "spellings", "score"]).to_pylist()):
        if len(firsts) == size and unit["term"] not in firsts:
            break
        if firsts.setdefault(unit["term"], row) == row or unit["score"] > 0:
            spellings.setdefault(unit["term"], []).extend(unit["spellings"])
    return wanted.take(pa.array(list(firsts.values()), pa.int64())), list(spellings.values())
