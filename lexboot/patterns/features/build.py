"""Write the features family. Only tables of a fixed greatest size come to the driver."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from lexboot.errors import LexbootError
from lexboot.location import Location
from lexboot.patterns.corpus import Corpus
from lexboot.patterns.counts import partial_counts, term_table
from lexboot.patterns.features import merging
from lexboot.patterns.features.contexts import NUMBER, name_of, word_ids
from lexboot.patterns.features.profiles import profile
from lexboot.patterns.features.schema import PARTIAL, UNITS
from lexboot.patterns.features.space import Space, to_column
from lexboot.settings import Thresholds
from lexboot.store.store import count_rows, write_parquet

FREQUENT = 30_000  # units that the space is fitted to
RARE = 35_000  # a sample of the others, since most terms are rare
WORDS = 250_000
BATCH = 20_000


def write(corpus: Corpus, given: Thresholds, folder: Location) -> dict[str, Any]:
    """A term seen once is usually right in a small corpus, and usually a misprint in a very large one."""
    least = given.min_term_frequency or 1 + corpus.token_count // 1_000_000_000
    partial = corpus.map(lambda batches: merging.merged(profile(tokens) for tokens, _ in batches), PARTIAL)
    ordered = partial.repartition("term").sortWithinPartitions("unit")
    units = ordered.mapInArrow(merging.finished, from_arrow_schema(UNITS))
    units.filter(F.greatest("frequency", "written") >= least).write.parquet((folder / "units").uri)
    units = corpus.spark.read.schema(units.schema).parquet((folder / "units").uri)
    term_table(partial_counts(units)).write.parquet((folder / "terms").uri)

    sample, words = _sample(units), _words(units)
    if not pc.sum(pc.binary_length(sample["contexts"])).as_py():
        raise LexbootError("The corpus has no noun phrase to learn from. Add documents in English.")
    for name, table in summarise(sample, words).items():
        write_parquet(table, folder / name / "part.parquet")
    facts = {name: count_rows(folder / name) for name in ("terms", "units")}
    return facts | {"thresholds": {"min_term_frequency": least}}


def _sample(units: DataFrame) -> pa.Table:
    """The most widespread units in order, then a sample of the rest that favours single words."""
    spread = F.least("doc_frequency", F.col("whole") + F.col("modifier"))
    keys = units.filter(spread > 0).select("unit", "whole", spread.alias("spread"))
    frequent = keys.orderBy(F.desc("spread"), F.desc("whole"), F.xxhash64("unit")).limit(FREQUENT).select("unit")
    lot = F.pmod(F.xxhash64("unit"), F.lit(1 << 40)) * F.when(F.col("unit").contains(" "), 10).otherwise(1)
    rare = keys.filter("whole > 0").orderBy(lot, "unit").limit(RARE).select("unit")
    chosen = pc.unique(pa.chunked_array([*frequent.toArrow()["unit"].chunks, *rare.toArrow()["unit"].chunks], "string"))
    return _rows(units, chosen)


def _words(units: DataFrame) -> pa.Table:
    """The most frequent single words, each with how many phrases it opens and how many of those are in lists."""
    single = units.filter(~F.col("unit").contains(" "))
    top = single.select("unit", "written").orderBy(F.desc("written"), "unit").limit(WORDS)
    phrases = units.filter(F.col("unit").contains(" ") & (F.col("whole") > 0))
    opened = phrases.groupBy(F.substring_index("unit", " ", 1).alias("unit")).agg(
        F.count("*").alias("opens"), F.count_if(F.col("listed") > 0).alias("opens_listed")
    )
    chosen = (
        top.join(opened, "unit", "left").fillna(0).toArrow().sort_by([("written", "descending"), ("unit", "ascending")])
    )
    words = _rows(
        single.select("unit", "frequency", "written", "graded", "contexts", "counts"), chosen["unit"].combine_chunks()
    )
    return words.append_column("opens", chosen["opens"]).append_column("opens_listed", chosen["opens_listed"])


def _rows(units: DataFrame, wanted: pa.Array) -> pa.Table:
    keys = units.sparkSession.createDataFrame(pa.table({"unit": wanted}))
    rows = units.join(F.broadcast(keys), "unit", "left_semi").toArrow()
    return rows.take(pc.index_in(wanted, rows["unit"].combine_chunks()))


def summarise(sample: pa.Table, words: pa.Table) -> dict[str, pa.Table]:
    """The space, and the sample and the words with vectors in place of their contexts."""
    space = Space.fit(sample.slice(0, FREQUENT))
    spelt = pa.array([*reversed(words["unit"].to_pylist()), NUMBER])
    by_id = dict(zip(word_ids(spelt).tolist(), spelt.to_pylist(), strict=True))
    names = [name_of(context, by_id) for context in space.context_ids.tolist()]
    heads = np.vstack([space.head_vectors(words.slice(start, BATCH)) for start in range(0, len(words), BATCH)])
    return {
        "contexts": space.to_table().append_column("pattern", pa.array(names)),
        "sample": sample.drop_columns(["contexts", "counts"]).append_column("vector", to_column(space.vectors(sample))),
        "words": words.drop_columns(["contexts", "counts"]).append_column("vector", to_column(heads)),
    }
