"""What entered and what left a lexicon."""

import pyarrow as pa

from lexboot.store.lexicons import Lexicon


def diff(old: Lexicon, new: Lexicon) -> pa.Table:
    """Rows of `class`, `change` (entered or left), `term`, and `rank` in the lexicon that has the term."""
    before, after = (lexicon.rows.select(["class", "term", "rank"]) for lexicon in (old, new))
    changes = []
    for change, has, lacks in (("entered", after, before), ("left", before, after)):
        rows = has.join(lacks.drop_columns("rank"), ["class", "term"], join_type="left anti")
        changes.append(rows.add_column(1, "change", pa.repeat(change, len(rows))))
    return pa.concat_tables(changes).sort_by([(name, "ascending") for name in ("class", "change", "rank", "term")])
