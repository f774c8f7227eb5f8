"""A lexicon as one HTML file that needs no network."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.lexicon.evaluate import Score, evaluate
from lexboot.lexicon.gold import Gold
from lexboot.review.charts import Chart, chart, short
from lexboot.review.drift import PatternFooting, VectorFooting
from lexboot.review.pages import render
from lexboot.store.lexicons import Lexicon
from lexboot.store.store import Store

CORE = 50  # learned terms that, with the seeds, stand for what a class set out to be
POINTS = 25  # on a chart by rank
STRETCHES = 5
STRETCH_TERMS = 10
PATTERNS = 8


def report(store: Store, lexicon: Lexicon, golds: Sequence[Gold] = ()) -> str:
    """The page's HTML. With gold annotations it also shows F1 by size."""
    rows, provenance = lexicon.rows, lexicon.provenance
    family = provenance["family"]
    footing = VectorFooting(store, rows) if family == "features" else PatternFooting(store, family, rows)
    scores = [(gold.name, evaluate({lexicon.name: rows}, gold)) for gold in golds]
    ranks, classes = rows["rank"].to_numpy(), []
    for label in rows["class"].unique().to_pylist():
        members = pc.equal(rows["class"], label).to_numpy()
        learned = rows.filter(members & (ranks > 0))
        charts = _by_rank(learned)
        if len(learned):
            core = min(CORE, len(learned) // 5)
            likeness = footing.likeness(members & (ranks <= core))[members & (ranks > 0)]
            charts += _means("Drift", f"{footing.measure.format(core)} A fall is drift.", "likeness", likeness)
        classes.append(
            {
                "name": label,
                "learned": len(learned),
                "seeds": rows.filter(members & (ranks == 0))["term"].to_pylist(),
                "rejected": len(provenance["rejected"].get(label, [])),
                "charts": charts,
                "stretches": _stretches(learned),
                "patterns": footing.strongest(members, PATTERNS),
                "scores": [_by_size(name, own) for name, found in scores if (own := _of(found, label))],
            }
        )
    return render(
        "report",
        lexicon=lexicon,
        corpus=_corpus(store, lexicon),
        classes=classes,
        strength=footing.strength,
        terms=_terms(rows),
    )


def _corpus(store: Store, lexicon: Lexicon) -> dict[str, Any]:
    documents, sentences = (getattr(store.result(f"delta/{n}"), "facts", {}) for n in ("documents", "sentences"))
    tables = lexicon.provenance["tables"]
    figures = {
        "documents": documents.get("documents"),
        "sentences": sentences.get("sentences"),
        "tokens": sentences.get("tokens"),
        "candidate terms": tables.get("terms"),
        "patterns": tables.get("patterns"),
        "learned terms": sum(lexicon.provenance["learned"].values()),
    }
    dates = pc.min_max(store.table("documents", ["date"])["date"]).as_py()
    return {
        "figures": {name: value for name, value in figures.items() if value},
        "dates": dates["min"] and f"{dates['min']} to {dates['max']}",
        "left_out": documents.get("skipped", {}) | {"broken": documents.get("quarantined", 0)},
        "changed": documents.get("corpus_version") != lexicon.provenance["corpus_version"],
    }


def _bounds(length: int, parts: int) -> list[int]:
    return sorted({round(length * part / parts) for part in range(parts + 1)})


def _by_rank(learned: pa.Table) -> list[Chart]:
    if not len(learned):
        return []
    bounds = _bounds(len(learned), POINTS)
    totals = np.append(0, np.cumsum(learned["frequency"].fill_null(0).to_numpy()))[bounds].tolist()
    growth = chart(
        "Growth", "Mentions in the corpus that the terms up to each rank account for.", bounds, {"mentions": totals}
    )
    if learned["confidence"].null_count < len(learned):
        note = "The method's mean confidence in the terms at each rank."
        return [growth, *_means("Confidence", note, "confidence", learned["confidence"].to_numpy(), 1)]
    note = "The mean score with which the terms at each rank joined. This method gives no confidence."
    return [growth, *_means("Score", note, "score", learned["score"].to_numpy())]


def _means(title: str, note: str, name: str, values: NDArray, highest: float | None = None) -> list[Chart]:
    parts = {end: values[start:end] for start, end in pairwise(_bounds(len(values), POINTS))}
    means = {end: float(np.nanmean(part)) for end, part in parts.items() if not np.isnan(part).all()}
    return [chart(title, note, list(means), {name: list(means.values())}, highest=highest)] if means else []


def _stretches(learned: pa.Table) -> list[tuple[int, int, list[str]]]:
    """The most frequent terms of each part of the list, which show drift at a glance."""
    found = []
    for start, end in pairwise(_bounds(len(learned), STRETCHES)):
        part = learned.select(["term", "frequency"])[start:end].sort_by([("frequency", "descending")])
        found.append((start + 1, end, part["term"][:STRETCH_TERMS].to_pylist()))
    return found


def _of(scores: list[Score], label: str) -> list[Score]:
    return [score for score in scores if score.label == label]


def _by_size(gold: str, scores: list[Score]) -> Chart:
    sizes = [score.terms - scores[0].terms for score in scores]
    names = [short(size) if size else "seeds" for size in sizes]
    best = max(range(len(scores)), key=lambda index: scores[index].exact.f1)
    lines = {
        "F1": [score.exact.f1 for score in scores],
        "precision": [score.exact.precision for score in scores],
        "recall": [score.exact.recall for score in scores],
    }
    note = f"Exact spans, by learned terms. The best F1 is {lines['F1'][best]:.3f}, with {sizes[best]:,}."
    return chart(f"F1 by size: {gold.rpartition('/')[2]}", note, range(len(scores)), lines, names, highest=1)


def _terms(rows: pa.Table) -> dict[str, Any]:
    """Column by column. Many terms share their evidence, so each text is there once."""
    evidence = rows["evidence"].fill_null("").combine_chunks().dictionary_encode()
    forms = zip(rows["term"].to_pylist(), rows["forms"].to_pylist(), strict=True)
    return rows.select(["class", "term", "rank", "frequency"]).to_pydict() | {
        "forms": ["; ".join(form for form in own if form != term) for term, own in forms],
        "score": pc.round(pc.coalesce(rows["confidence"], rows["score"]), 3).to_pylist(),
        "evidence": evidence.indices.to_pylist(),
        "texts": evidence.dictionary.to_pylist(),
    }
