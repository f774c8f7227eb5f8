"""An abbreviation belongs where its long forms do."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import special

ENOUGH = 0.25  # of the documents that define an abbreviation must give it a member's name
OWN_SHARE = 0.25  # of its score comes from its own contexts
FLOOR = -2.0  # the least that counts from them, since other meanings blur them


def definitions(rows: pa.Table) -> pa.Table:
    """A row for each `abbreviation` of these units: `long_form`, its `score`, and the `documents` that say so."""
    lists = rows["abbreviations"].combine_chunks()
    pairs, long = lists.flatten(), rows.select(["unit", "score"]).take(pc.list_parent_indices(lists))
    columns = {"abbreviation": pairs.field("form"), "documents": pairs.field("count")}
    return pa.table(columns | {"long_form": long["unit"], "score": long["score"]})


def with_long_forms(rows: pa.Table) -> pa.Table:
    """Rescore the abbreviations among these units, and add the `long_form` that speaks most for each."""
    defined, scores = definitions(rows), rows["score"].to_numpy()
    short = pc.index_in(defined["abbreviation"], rows["unit"].combine_chunks()).fill_null(-1).to_numpy()
    defined, short = defined.filter(short >= 0), short[short >= 0]
    votes = defined["documents"].to_numpy() * special.expit(2 * defined["score"].to_numpy() + 1)
    total = rows["defined"].to_numpy()
    share = (np.bincount(short, votes, len(rows)) / total.clip(1)).clip(0.01, 0.99)
    by_long_forms = special.logit(share) - special.logit(ENOUGH)
    scores = np.where(total > 0, OWN_SHARE * scores.clip(FLOOR) + (1 - OWN_SHARE) * by_long_forms, scores)
    long_forms = np.full(len(rows), None)
    order = np.argsort(votes, kind="stable")
    long_forms[short[order]] = defined["long_form"].to_numpy()[order]
    rows = rows.drop_columns("score").append_column("score", pa.array(scores))
    return rows.append_column("long_form", pa.array(long_forms, pa.string()))
