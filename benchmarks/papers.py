"""The tables of Ziering et al. (2013) and of Riloff and Shepherd (1999), rebuilt on public data, as Markdown.

python -m benchmarks.papers DATA SCRATCH
"""

import gzip
import json
import logging
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import muc4
from lexboot import Annotator, Settings, Store, api, read_lexicon
from lexboot.lexicon.evaluate import Counts, evaluate, p_value
from lexboot.lexicon.gold import read_gold
from lexboot.lexicon.seed_files import read_seeds
from lexboot.lexicon.wordnet import WordNet
from lexboot.location import Location
from lexboot.names import FAMILY_OF

SIZES = [5_000, 10_000, 20_000, 40_000, 400_000]  # seeds included, as the published sizes appear to be
SMALL_SENTENCES, COMPARED_SIZE = 25_000, 20_000
METHODS = {"LS-head": "basilisk-ls-head", "LS-MWE": "basilisk-ls-mwe", "G": "basilisk-g", "C": "basilisk-c"}
GOLDS = {"substance": ["patents-chem", "bc5cdr"], "disease": ["bc5cdr", "ncbi-disease"]}
IN_WORDNET = {"substance": "noun.substance", "disease": "disease"}

PUBLISHED_BY_SIZE = {
    "substance": [".539", ".542 / .540", ".549 / .549", ".555 / .568", ".559 / .582", "too slow / .611"],
    "disease": [".360", ".578 / .629", ".548 / .622", ".487 / .604", ".409 / .571", ""],
}
PUBLISHED_BY_METHOD = [".467", ".541", ".542", ".592"]
PUBLISHED_TOP_50 = {"weapon": 29, "vehicle": 15, "location": 37, "official": 19}


class Experiment:
    """One corpus. Each class is learned on its own."""

    def __init__(self, data: Path, corpus: Sequence[Path], store: Path) -> None:
        self.data, self.store = data, store
        api.ingest(corpus, store)
        api.annotate(store)
        api.extract(store, [FAMILY_OF[method] for method in METHODS.values()])

    def curves(self, method: str, label: str, seeds: list[str], name: str, sizes: list[int]) -> dict[str, list[Counts]]:
        """By gold file: the scores of the seeds alone, and of the lexicon at each size."""
        name = f"{method}-{label}-{name.lower()}"
        size = max(SIZES) if method in ("basilisk-g", "basilisk-c") else COMPARED_SIZE
        api.bootstrap(self.store, {label: seeds}, name, Settings.load(bootstrap={"method": method, "size": size}))
        rows = read_lexicon(Store(self.store), name).rows
        learned = [0, *(max(size - rows["is_seed"].to_numpy().sum(), 0) for size in sizes)]
        curves = {}
        for gold in GOLDS[label]:
            scores = evaluate({name: rows}, read_gold(Location.parse(self.data / f"gold/{gold}.jsonl.gz")), learned)
            by_size = {score.size: score.exact for score in scores}
            curves[gold] = [by_size[size] for size in learned]
        return curves


def seed_sets(data: Path) -> dict[str, dict[str, list[str]]]:
    wordnet = WordNet(Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet")))
    return {
        "ten": read_seeds(Location.parse(data / "seeds")),
        "WordNet": {label: wordnet.terms([source]).terms for label, source in IN_WORDNET.items()},
    }


def small_corpus(data: Path, file: Path) -> Path:
    """The gold documents, since the published gold is in the published corpus, then patents up to 25,000 sentences."""
    lines = []
    for part in [*sorted((data / "gold").glob("*.jsonl.gz")), min((data / "patents").glob("*.jsonl.gz"))]:
        with gzip.open(part, "rt", encoding="utf-8") as text:
            lines += text
    text_index = Annotator()([json.loads(line)["text"] for line in lines])["text_index"].to_numpy()
    wanted = "".join(lines[: np.append(text_index, len(lines))[min(SMALL_SENTENCES, len(text_index))] + 1])
    if not file.exists() or file.read_text("utf-8") != wanted:
        file.write_text(wanted, "utf-8")
    return file


def measure(data: Path, scratch: Path) -> dict[str, Any]:
    """Leaves the stores in `scratch`, so that a second run does only what has changed."""
    seeds = seed_sets(data)
    scratch.mkdir(parents=True, exist_ok=True)
    whole = Experiment(data, [data / "patents", data / "gold"], scratch / "quality")
    small = Experiment(data, [small_corpus(data, scratch / "small.jsonl")], scratch / "small")
    by_size, by_method = [], []
    for label in GOLDS:
        for name, terms in seeds.items():
            g, c = (whole.curves(METHODS[method], label, terms[label], name, SIZES) for method in ("G", "C"))
            for gold in GOLDS[label]:
                cells = [{"G": a.f1, "C": b.f1, "p": p_value(a, b)} for a, b in zip(g[gold], c[gold], strict=True)]
                by_size.append({"class": label, "seeds": name, "gold": gold, "cells": cells})
    for corpus, experiment in (("25,000 sentences", small), ("whole", whole)):
        for name, terms in seeds.items():
            curves = [
                experiment.curves(method, "substance", terms["substance"], name, [COMPARED_SIZE])
                for method in METHODS.values()
            ]
            for gold in GOLDS["substance"]:
                f1 = [curve[gold][-1].f1 for curve in curves]
                by_method.append({"corpus": corpus, "seeds": name, "gold": gold, "f1": f1})
    return {
        "wordnet_seeds": {label: len(terms) for label, terms in seeds["WordNet"].items()},
        "by_size": by_size,
        "by_method": by_method,
        "muc4": muc4.measure(data, scratch),
    }


def markdown(results: dict[str, Any]) -> str:
    by_size = []
    for label, published in PUBLISHED_BY_SIZE.items():
        by_size.append([f"**{label}**", "**published**", "theirs", *published])
        for row in (row for row in results["by_size"] if row["class"] == label):
            alone, *cells = row["cells"]
            pairs = [f"{_f1(cell['G'])} / {_f1(cell['C'])}{'*' * (cell['p'] < 0.05)}" for cell in cells]
            by_size.append([label, row["seeds"], row["gold"], _f1(alone["C"]), *pairs])
    by_method = [["25,000 sentences", "**published**", "theirs", *PUBLISHED_BY_METHOD]]
    by_method += [[row["corpus"], row["seeds"], row["gold"], *map(_f1, row["f1"])] for row in results["by_method"]]
    words = results["muc4"]["published_words"]
    listed = [["**published**, judged by people", *PUBLISHED_TOP_50.values()]]
    for method, classes in results["muc4"]["listed"].items():
        listed.append([f"`{method}`", *(" / ".join(map(str, classes[name].values())) for name in PUBLISHED_TOP_50)])
    sections = {
        "F1 by size, Basilisk-G / Basilisk-C (* p < .05)": _table(
            ["class", "seeds", "gold", "seeds alone", *(f"{size:,}" for size in SIZES)], by_size
        ),
        "WordNet seeds": _table(["class", "terms"], results["wordnet_seeds"].items()),
        "F1 of 20,000 substances, by kind of pattern": _table(["corpus", "seeds", "gold", *METHODS], by_method),
        "MUC-4: published words in the top 500": _table(
            ["class", "found", "published"],
            [*([label, *counts] for label, counts in words.items()), ["all", *np.sum(list(words.values()), axis=0)]],
        ),
        "MUC-4: listed terms in the top 50 / 100 / 500": _table(["method", *PUBLISHED_TOP_50], listed),
    }
    return "\n\n".join(f"## {title}\n\n{table}" for title, table in sections.items())


def _f1(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head, *body = ("| " + " | ".join(map(str, row)) + " |" for row in (header, *rows))
    return "\n".join([head, "|" + "---|" * len(header), *body])


if __name__ == "__main__":
    logging.getLogger("lexboot").setLevel(logging.ERROR)  # most of WordNet is absent from any corpus
    print(markdown(measure(Path(sys.argv[1]), Path(sys.argv[2]))))
