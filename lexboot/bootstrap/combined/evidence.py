"""Why each term is in, for a person to read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.bootstrap.combined.classifier import Classifier
from lexboot.bootstrap.combined.features import Features
from lexboot.patterns.features.schema import head_word

KNOWN = 1000  # the most widespread members, to compare others with
SHOWN = 2
SHORTEST_ENDING, LONGEST_ENDING = 4, 8
BATCH = 10_000


def describe(features: Features, classifier: Classifier, rows: pa.Table, seeds: pa.Table) -> list[str]:
    members = rows.filter(pc.field("score") > 0).sort_by([("doc_frequency", "descending"), ("unit", "ascending")])
    known = pa.concat_tables([table.select(seeds.column_names)[:KNOWN] for table in (seeds, members)])
    names, known_vectors = known["unit"].to_pylist(), features.vectors(known)
    endings: dict[str, list[str]] = {}
    for name, word in zip(names, head_word(known["unit"]).to_pylist(), strict=True):
        for ending in _endings(word):
            endings.setdefault(ending, []).append(name)
    telling = features.space.basis @ classifier.weights[0][1 : 1 + known_vectors.shape[1]]
    patterns = features.contexts["pattern"].to_pylist()

    texts = []
    for start in range(0, len(rows), BATCH):
        batch = rows.slice(start, BATCH)
        contexts, nearest = features.space.weighted(batch), _highest(features.vectors(batch) @ known_vectors.T)
        pulls = contexts.data * telling[contexts.indices]
        columns = [column.to_pylist() for column in (batch["unit"], head_word(batch["unit"]), batch["long_form"])]
        for row, (unit, head, long_form) in enumerate(zip(*columns, strict=True)):
            span = slice(*contexts.indptr[row : row + 2])
            strongest = sorted(zip(pulls[span].tolist(), contexts.indices[span].tolist(), strict=True))[::-1][:SHOWN]
            reasons = {
                "stands for": [long_form] if long_form else [],
                "found in": list({f"“{patterns[context]}”": 0 for pull, context in strongest if pull > 0}),
                "used like": [names[other] for other in nearest[row] if strongest and names[other] != unit][:SHOWN],
                "ends like": [n for e in _endings(head) for n in endings.get(e, [])[:2] if n != unit][:1],
            }
            given = [f"{reason} {', '.join(items)}" for reason, items in reasons.items() if items]
            texts.append("; ".join(given) or "by its spelling and its head word")
    return texts


def _endings(word: str) -> list[str]:
    """The whole word first, then ever shorter endings."""
    sizes = range(min(len(word), LONGEST_ENDING), SHORTEST_ENDING - 1, -1)
    return [f" {word}", *(word[-size:] for size in sizes)]


def _highest(likeness: NDArray[np.float32]) -> list[list[int]]:
    """The columns of each row's few highest values. One more than is shown, since one may be the term itself."""
    columns = []
    for _ in range(min(SHOWN + 1, likeness.shape[1])):
        columns.append(likeness.argmax(1))
        likeness[np.arange(len(likeness)), columns[-1]] = -np.inf
    return np.column_stack(columns).tolist()
