"""Score every unit of the corpus, and hold only each class's best."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexboot.bootstrap.combined.classifier import Classifier, designs
from lexboot.bootstrap.combined.features import Features
from lexboot.bootstrap.combined.views import Views

NEAR_MISS = -2.0  # a unit above this is kept in view, since its abbreviation or a --size may still bring it in
MAX_CANDIDATES = 1_000_000  # in a class, unless --size asks for more
SPARE = 2  # candidates for each term of a --size, and one more for each class that may claim it


@dataclass(frozen=True)
class Scorer:
    features: Features
    sample_units: pa.Array
    classifiers: Mapping[str, Classifier]

    def scored(self, units: pa.Table) -> dict[str, pa.Table]:
        """For each class, the units that are names, with their `score`."""
        views = Views.of(self.features, units)
        designed = designs(views)
        place = pc.index_in(units["unit"], self.sample_units).fill_null(-1).to_numpy()
        found = {}
        for label, classifier in self.classifiers.items():
            scores = np.where(place >= 0, classifier.sample_scores[place], classifier.scores(views, designed))
            found[label] = units.append_column("score", pa.array(scores, pa.float64())).filter(views.is_name)
        return found

    def best(self, batches: Iterable[pa.Table], size: int | None) -> dict[str, pa.Table]:
        """The near misses and better, and enough to fill `size`."""
        least = (SPARE + len(self.classifiers)) * (size or 0)
        held: dict[str, list[pa.Table]] = {label: [] for label in self.classifiers}
        for batch in batches:
            for label, rows in self.scored(batch).items():
                held[label].append(_best(rows, least))
                if sum(map(len, held[label])) > 2 * max(least, MAX_CANDIDATES):
                    held[label] = [_best(pa.concat_tables(held[label]), least)]
        return {label: _best(pa.concat_tables(tables), least) for label, tables in held.items()}


def _best(rows: pa.Table, least: int) -> pa.Table:
    count = max(least, min(int((rows["score"].to_numpy() > NEAR_MISS).sum()), MAX_CANDIDATES))
    return rows.take(pc.sort_indices(rows, [("score", "descending"), ("unit", "ascending")])[:count])
