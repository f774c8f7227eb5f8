"""F1 of `combined` on the quality corpus: with defaults, at other sizes, from other seeds, and without each part.

other_seeds.csv holds five model-chosen sets of ten seeds.
"""

import csv
import statistics
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pyarrow as pa

from benchmarks.review import f1s, part
from lexboot import Settings, Store, api, evaluate, read_gold, read_lexicon
from lexboot.bootstrap.combined import classifier, selection
from lexboot.bootstrap.combined.views import Views
from lexboot.lexicon.seed_files import read_seeds
from lexboot.location import Location

SIZES = [500, 1000, 2000, 3000, 5000, 7000, 10_000, 15_000, 20_000, 25_000, 30_000, 40_000, 60_000]
WRONG = [("asthma", "aspirin"), ("table", "hospital"), ("solution", "patient"), ("antibody", "liver")]


def _blind_to(view: str, blank: Callable[[Any], Any] = lambda values: values * 0) -> AbstractContextManager:
    whole = Views.of

    def blinded(*arguments: Any) -> Views:
        views = whole(*arguments)
        return replace(views, **{view: blank(getattr(views, view))})

    return patch.object(Views, "of", blinded)


def _ablations() -> dict[str, AbstractContextManager]:
    def unchanged(rows: pa.Table) -> pa.Table:
        return rows.append_column("long_form", pa.nulls(len(rows), pa.string()))

    return {
        "growth over rounds": patch.object(classifier, "ROUNDS", 1),
        "refinement": patch.object(classifier, "TRUST", 0),
        "head word": _blind_to("head"),
        "spelling": _blind_to("spelling"),
        "habits": _blind_to("habits"),
        "generality": _blind_to("generality"),
        "names only": _blind_to("is_name", np.ones_like),
        "abbreviations": patch.object(selection, "with_long_forms", unchanged),
        "boundaries": patch.object(selection, "descriptions", lambda *_: {}),
    }


def measure(data: Path, scratch: Path, store: Path | None = None) -> dict[str, Any]:
    """`store` is a store of the quality corpus. By default one is built."""
    if store is None:
        store = scratch / "combined"
        api.run([data / "patents", data / "gold"], store, data / "seeds")
    golds = [read_gold(file) for file in sorted((data / "gold").glob("*.jsonl.gz"))]
    usual = read_seeds(Location.parse(data / "seeds"))

    def learn(name: str, seeds: Mapping[str, Sequence[str]] = usual, size: int | None = None) -> pa.Table:
        api.bootstrap(store, seeds, name.replace(" ", "-"), Settings.load(bootstrap={"size": size}))
        return read_lexicon(Store(store), name.replace(" ", "-")).rows

    rows, long = learn("default"), learn("long", size=max(SIZES))
    figures: dict[str, Any] = {
        "all": f1s(rows, golds),
        "tuning": f1s(rows, [part(gold, False) for gold in golds]),
        "held out": f1s(rows, [part(gold, True) for gold in golds]),
        "best size": {},
    }
    for gold in golds:
        for score in sorted(evaluate({"long": long}, gold, SIZES), key=lambda score: score.exact.f1):
            figures["best size"][f"{Path(gold.name).name} {score.label}"] = (score.size, score.exact.f1)

    sets: dict[str, dict[str, list[str]]] = {}
    for row in csv.DictReader(Path(__file__).with_name("other_seeds.csv").read_text().splitlines()):
        sets.setdefault(row["set"], {}).setdefault(row["class"], []).append(row["term"])
    others = [f1s(learn(f"set {name}", seeds), golds) for name, seeds in sets.items()]
    for summary in (statistics.mean, statistics.stdev):
        figures[f"other seeds {summary.__name__}"] = {key: summary(f1[key] for f1 in others) for key in others[0]}

    for substance, disease in WRONG:
        right = {
            label: [seed for seed in seeds if seed not in (substance, disease)][:9] for label, seeds in usual.items()
        }
        name = f"wrong-{substance}-{disease}"
        mixed = learn(name, {"substance": [*right["substance"], substance], "disease": [*right["disease"], disease]})
        figures[name] = f1s(mixed, golds) | {
            "doubted": read_lexicon(Store(store), name).provenance.get("doubtful_seeds")
        }

    for name, ablation in _ablations().items():
        with ablation:
            figures[f"without {name}"] = f1s(learn(f"without {name}"), golds)
    return figures
