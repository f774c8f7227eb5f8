"""Basilisk as joins and aggregations, for tables of any size. Only the lexicon and the pools reach the driver.

Every iteration starts from the cached table and the lexicon, so no lineage builds up.
"""

import functools
import itertools
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
from pyspark.sql import SparkSession

from lexboot.bootstrap import scores
from lexboot.bootstrap.basilisk import Pick, Start, Step
from lexboot.location import Location

PAIRS_PER_TASK = 4_000_000


@dataclass(frozen=True)
class Sql:
    """An integer expression, on which the functions of `scores` write their SQL."""

    text: str

    def __str__(self) -> str:
        return self.text

    def __mul__(self, other: object) -> "Sql":
        return Sql(f"({self} * {other})")

    def __floordiv__(self, other: object) -> "Sql":
        return Sql(f"({self} div {other})")


SQL_MATHS = SimpleNamespace(log2=lambda k: Sql(f"log2({k})"), rint=lambda x: Sql(f"bigint(rint({x}))"))
log = functools.partial(scores.scaled_log, maths=SQL_MATHS)


def iterate(spark: SparkSession, tables: Location, pair_count: int, start: Start) -> Generator[Step]:
    lexicon = {term: label for label, members in enumerate(start.members) for term in members}
    labels = range(len(start.members))
    with _prepared(spark, tables, pair_count) as session:
        _view(session, "barred", [(term, c) for c in labels for term in start.barred[c]], "term_id", "label")
        for iteration in itertools.count(start.iteration):
            _view(session, "lexicon", list(lexicon.items()), "term_id", "label")
            pool_size = start.pool_size + iteration
            pools: list[list[int]] = [[] for _ in labels]
            found = session.sql(_pools_query(labels, pool_size + 1)).toArrow()
            order = [("rlogf", "descending"), ("f", "descending"), ("pattern_id", "ascending")]
            for row in found.sort_by(order).to_pylist():
                pools[row["label"]].append(row["pattern_id"])
            entries = [(c, place, p) for c in labels for place, p in enumerate(pools[c][:pool_size])]
            _view(session, "pools", entries, "label", "place", "pattern_id")
            # A class's own picks are among these, however many of them the other classes take first.
            rows = session.sql(_candidates_query(labels, start.per_iteration * len(labels))).collect()
            picks, counts = [], [0 for _ in labels]
            for row in sorted(rows, key=lambda row: (-row.score, -row.frequency, row.term.encode(), row.label)):
                if row.term_id not in lexicon and counts[row.label] < start.per_iteration:
                    lexicon[row.term_id] = row.label
                    counts[row.label] += 1
                    picks.append(Pick(row.label, row.term_id, row.score, iteration, pools[row.label][row.place]))
            offered = {row.label for row in rows}
            picks.sort(key=lambda pick: pick.label)
            yield Step(picks, [c not in offered and len(pools[c]) <= pool_size for c in labels])


def _hits(labels: range) -> str:
    """F for each class, of the patterns where any has one."""
    return f"""WITH hits AS (
        SELECT /*+ BROADCAST(lexicon) */ pattern_id, max(n) n,
               {", ".join(f"count_if(label = {c}) f{c}" for c in labels)}
        FROM pairs JOIN lexicon USING (term_id) GROUP BY pattern_id)"""


def _pools_query(labels: range, size: int) -> str:
    pools = (
        f"""(SELECT {c} label, pattern_id, f{c} f, {scores.rlogf(Sql(f"f{c}"), log(f"f{c}"), "n")} rlogf
             FROM hits WHERE f{c} > 0 AND f{c} < n ORDER BY rlogf DESC, f DESC, pattern_id LIMIT {size})"""
        for c in labels
    )
    return _hits(labels) + " UNION ALL ".join(pools)


def _candidates_query(labels: range, count: int) -> str:
    """A pattern with F = 0 adds L(1) = 0 to a sum, so only patterns with hits are joined."""

    def best(c: int) -> str:
        own, *rivals = (scores.avglog(Sql(f"sum{k}"), "p") for k in sorted(labels, key=lambda k: k != c))
        return f"""(SELECT {c} label, term_id, term, frequency, place{c} place,
                           {own} - greatest(0, 0{"".join(f", {rival}" for rival in rivals)}) score
                    FROM sums JOIN terms USING (term_id)
                    ANTI JOIN (SELECT /*+ BROADCAST */ term_id FROM barred WHERE label = {c}) USING (term_id)
                    WHERE place{c} IS NOT NULL
                    ORDER BY score DESC, frequency DESC, term LIMIT {count})"""

    join_pools = (
        f"LEFT JOIN pools pool{c} ON pool{c}.label = {c} AND pool{c}.pattern_id = hits.pattern_id" for c in labels
    )
    return f"""{_hits(labels)},
        places AS (SELECT /*+ BROADCAST({", ".join(f"pool{c}" for c in labels)}) */ hits.pattern_id,
                          {", ".join(f"{log(f'f{c} + 1')} log{c}, pool{c}.place place{c}" for c in labels)}
                   FROM hits {" ".join(join_pools)}),
        sums AS (SELECT /*+ SHUFFLE_HASH(places), BROADCAST(lexicon) */ term_id,
                        {", ".join(f"sum(log{c}) sum{c}, min(place{c}) place{c}" for c in labels)}
                 FROM pairs JOIN places USING (pattern_id) ANTI JOIN lexicon USING (term_id) GROUP BY term_id)
        {" UNION ALL ".join(map(best, labels))}"""


def _view(session: SparkSession, name: str, rows: Sequence[tuple[int, ...]], *columns: str) -> None:
    values = np.array(rows, np.int64).reshape(-1, len(columns)).T
    session.createDataFrame(pa.table(list(values), names=columns)).createOrReplaceTempView(name)


@contextmanager
def _prepared(spark: SparkSession, tables: Location, pair_count: int) -> Iterator[SparkSession]:
    """Cache `pairs` by pattern and `terms` by term, so that an iteration shuffles only its partial sums."""
    session, tasks = (
        spark.newSession(),
        max(spark.sparkContext.defaultParallelism, pair_count // PAIRS_PER_TASK),
    )
    for key, value in {
        "spark.sql.shuffle.partitions": str(tasks),
        "spark.sql.adaptive.enabled": "false",  # its planning costs more than a whole iteration
        "spark.sql.autoBroadcastJoinThreshold": "-1",
        "spark.sql.constraintPropagation.enabled": "false",
        "spark.sql.inMemoryColumnarStorage.compressed": "false",
        "spark.sql.optimizer.runtime.bloomFilter.enabled": "false",
    }.items():
        session.conf.set(key, value)
    pairs, terms = (session.read.parquet((tables / name).uri) for name in ("cooccurrences", "terms"))
    sizes = pairs.groupBy("term_id").count().withColumnRenamed("count", "p")
    cached = {
        "pairs": pairs.selectExpr("pattern_id", "term_id", "count(*) OVER (PARTITION BY pattern_id) n").persist(),
        "terms": terms.select("term_id", "term", "frequency").join(sizes, "term_id", "inner").persist(),
    }
    try:
        for name, rows in cached.items():
            rows.createOrReplaceTempView(name)
        yield session
    finally:
        for rows in cached.values():
            rows.unpersist()
