"""What 100 decisions gain in F1, asked for in rank order and most useful first.

The reviewer is simulated from two thirds of the gold documents, and F1 is measured on the other third. STORE must
hold the quality corpus, and is copied.
"""

import shutil
from collections import Counter
from pathlib import Path
from statistics import mean

import numpy as np
import pyarrow as pa

from lexboot import Matcher, Review, Settings, Store, api, evaluate, read_gold, read_lexicon
from lexboot.lexicon.gold import Gold
from lexboot.review.decisions import Choice
from lexboot.review.order import Order

DECISIONS = 100  # shared equally among the classes
ORDERS: tuple[Order, ...] = ("rank", "useful")


def part(gold: Gold, held_out: bool) -> Gold:
    return Gold(gold.name, [d for index, d in enumerate(gold.documents) if (index % 3 == 2) == held_out])


def votes(rows: pa.Table, golds: list[Gold]) -> Counter[tuple[str, str, str | None]]:
    """By class and term, the class that the gold gives each tagged mention. One that is partly right has no vote."""
    matcher, counted = Matcher(rows), Counter[tuple[str, str, str | None]]()
    for gold in golds:
        labels = gold.labels
        for mention in matcher.find([document.text for document in gold.documents]).to_pylist():
            label, start, end = mention["class"], mention["start"], mention["end"]
            spans = [s for s in gold.documents[mention["text_index"]].spans if s.start < end and start < s.end]
            exact = [span.label for span in spans if (span.start, span.end) == (start, end)]
            if label in labels and (exact or all(span.label != label for span in spans)):
                counted[label, mention["term"], label if label in exact else next(iter(exact), None)] += 1
    return counted


def simulate(review: Review, order: Order, counted: Counter[tuple[str, str, str | None]]) -> tuple[list[Choice], int]:
    """The majority's verdicts, and how many terms were passed over because the gold says nothing of them."""
    choices, skipped = [], 0
    for label in review.classes:
        made: list[Choice] = []
        for term in review.queue(label, order)["term"].to_pylist():
            if len(made) == DECISIONS // len(review.classes):
                break
            homes = list(dict.fromkeys([label, None, *review.classes]))
            counts = [counted[label, term, home] for home in homes]
            if not any(counts):
                skipped += 1
            elif (home := homes[np.argmax(counts)]) in (label, None):
                made.append(Choice(label, term, "accept" if home else "reject"))
            else:
                made.append(Choice(label, term, "move", home))
        choices += made
    return choices, skipped


def f1s(rows: pa.Table, golds: list[Gold]) -> dict[str, float]:
    return {
        f"{Path(gold.name).name.partition('.')[0]}_{score.label}": score.exact.f1
        for gold in golds
        for score in evaluate({"lexicon": rows}, gold, [0])
        if score.size is None
    }


def measure(
    data: Path, scratch: Path, store: Path | None = None, method: str = "combined", size: int | None = None
) -> dict[str, float]:
    """`store` is a store of the quality corpus. By default one is built."""
    files, root = sorted((data / "gold").glob("*.jsonl.gz")), scratch / f"review-{method}"
    settings = Settings.load(bootstrap={"method": method, "size": size})
    if store:
        shutil.copytree(store, root, symlinks=True)
    else:
        api.ingest([data / "patents", *files], root)
        api.annotate(root)

    def learn(name: str) -> pa.Table:
        api.bootstrap(root, data / "seeds", name, settings)
        return read_lexicon(Store(root), name).rows

    golds = [read_gold(file) for file in files]
    held_out, first = [part(gold, True) for gold in golds], learn("before")
    before, counted = f1s(first, held_out), votes(first, [part(gold, False) for gold in golds])
    figures = {"review_f1_before": mean(before.values())}
    for order in ORDERS:
        review = Review(Store(root), read_lexicon(Store(root), "before"))
        choices, skipped = simulate(review, order, counted)
        review.record(choices)
        gains = {name: f1 - before[name] for name, f1 in f1s(learn(order), held_out).items()}
        review.undo()
        figures |= {
            f"review_{order}_f1_gain": mean(gains.values()),
            f"review_{order}_decisions": len(choices),
            f"review_{order}_corrections": sum(choice.verdict != "accept" for choice in choices),
            f"review_{order}_skipped": skipped,
        } | {f"review_{order}_gain_{name}": gain for name, gain in gains.items()}
    return figures
