"""From scored units to each class's terms."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexboot.bootstrap.combined.abbreviations import definitions, with_long_forms
from lexboot.bootstrap.combined.boundaries import descriptions
from lexboot.bootstrap.combined.candidates import Scorer
from lexboot.bootstrap.seeds import Seeds

DEMOTED = -1.0  # the highest score of a description
FEW_DOCUMENTS = 3  # leave a member with half its score, since little was seen of it
ORDER = [("score", "descending"), ("unit", "ascending")]
Reasons = dict[str, str]  # by term, why one that scored as a member is out


def select(
    scorer: Scorer, candidates: Mapping[str, pa.Table], seeds: Seeds, size: int | None
) -> tuple[dict[str, pa.Table], Reasons]:
    """Each class's units with their final scores, best first. No term is in two classes."""
    shorts = {short for rows in candidates.values() for short in definitions(rows)["abbreviation"].to_pylist()}
    scored_shorts = scorer.scored(scorer.features.find("unit", shorts)) if shorts else candidates
    chosen, reasons = {}, {}
    for label, rows in candidates.items():
        rows = pa.concat_tables([rows, _without(scored_shorts[label], "unit", rows["unit"])])
        rows = _rescored(rows, pc.is_in(rows["term"], pa.array(seeds.terms[label])).to_numpy(), 10)
        rows = _without(rows, "term", pa.array(seeds.rejected.get(label, []), pa.string()))
        before, rows = rows["score"].to_numpy(), with_long_forms(rows)
        for term in rows["term"].filter((before > 0) & (rows["score"].to_numpy() <= 0)).to_pylist():
            reasons[term] = f"It is used like a {label} term, but where it is spelt out it mostly means something else."
        members = set(rows.filter(pc.field("score") > 0)["term"].to_pylist())
        described = descriptions(scorer.features, rows, members)
        reasons |= {
            u: f"It reads as a description of {part!r}, not as a name." for u, part in described.items() if u in members
        }
        demoted = pc.is_in(rows["unit"], pa.array(list(described), pa.string())).to_numpy()
        rows = _rescored(rows, demoted, rows["score"].to_numpy().clip(max=0) + DEMOTED)
        scores, documents = rows["score"].to_numpy(), rows["doc_frequency"].to_numpy()
        rows = _rescored(rows, scores > 0, scores * documents / (documents + FEW_DOCUMENTS))
        chosen[label] = _without(rows, "term", pa.array(list(seeds.typed))).sort_by(ORDER)
    return _shared_out(chosen, dict.fromkeys(seeds.published, size or 0)), reasons


def _without(rows: pa.Table, column: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return rows.filter(pc.invert(pc.is_in(rows[column], values)))


def _rescored(rows: pa.Table, where: np.ndarray, scores: np.ndarray | float) -> pa.Table:
    column = pa.array(np.where(where, scores, rows["score"].to_numpy()))
    return rows.set_column(rows.column_names.index("score"), "score", column)


def _shared_out(chosen: Mapping[str, pa.Table], sizes: Mapping[str, int]) -> dict[str, pa.Table]:
    """A term goes to the class that scores it highest. One that is no member goes only where a size is unfilled."""
    claims = sorted((-score, label, term) for label, rows in chosen.items() for term, score in _pairs(rows))
    owners, room = dict[str, str](), Counter(sizes)
    for doubt, label, term in claims:
        if term not in owners and (doubt < 0 or room[label] > 0):
            owners[term] = label
            room[label] -= 1
    return {
        label: rows.filter(pa.array([owners.get(term) == label for term, _ in _pairs(rows)], pa.bool_()))
        for label, rows in chosen.items()
    }


def _pairs(rows: pa.Table) -> "zip[tuple[str, float]]":
    return zip(rows["term"].to_pylist(), rows["score"].to_pylist(), strict=True)
