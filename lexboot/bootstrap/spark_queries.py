"""Basilisk's two queries, for patterns and for candidates. Each returns a bounded number of rows.

Both start from the cached table and a list of terms, so no lineage builds up, and there is one plan for any
number of classes.
"""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.sql import SparkSession

from lexboot.bootstrap import scores
from lexboot.location import Location

PAIRS_PER_TASK = 4_000_000
NEVER = np.iinfo(np.int64).max

SETTINGS = {
    "spark.sql.adaptive.enabled": "false",  # its planning costs more than a whole query
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.inMemoryColumnarStorage.compressed": "false",
    "spark.sql.optimizer.runtime.bloomFilter.enabled": "false",
    "spark.sql.optimizer.windowGroupLimitThreshold": str(2**31 - 1),  # each task passes on only its best rows
}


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


class Queries:
    """Caches `pairs` by pattern and `terms` by term, so that a query shuffles only its partial sums."""

    def __init__(self, spark: SparkSession, tables: Location, pair_count: int, barred: Sequence[Sequence[int]]) -> None:
        self.session, self.labels = spark.newSession(), range(len(barred))
        tasks = max(spark.sparkContext.defaultParallelism, pair_count // PAIRS_PER_TASK)
        for key, value in (SETTINGS | {"spark.sql.shuffle.partitions": str(tasks)}).items():
            self.session.conf.set(key, value)
        pairs = self.session.read.schema("pattern_id long, term_id long").parquet((tables / "cooccurrences").uri)
        terms = self.session.read.schema("term_id long, term string, frequency long").parquet((tables / "terms").uri)
        self.cached = {
            "pairs": pairs.selectExpr("*", "count(*) OVER (PARTITION BY pattern_id) n"),
            "terms": terms.join(pairs.groupBy("term_id").count().withColumnRenamed("count", "p"), "term_id", "inner"),
        }
        for name, rows in self.cached.items():
            rows.persist().createOrReplaceTempView(name)
        self._view("barred", [(term, c) for c in self.labels for term in barred[c]], "term_id", "label")

    def close(self) -> None:
        for rows in self.cached.values():
            rows.unpersist()

    def patterns(self, lexicon: Mapping[int, int], count: int, shortlist: Sequence[int] = ()) -> pa.Table:
        """All patterns of the shortlist's terms, and of the others each class's best `count` by RlogF.

        A row has N, F by class, and as `listed` the positions of its terms in the shortlist.
        """
        marks = [(term, label, -1) for term, label in lexicon.items()]
        marks += [(term, -1, position) for position, term in enumerate(shortlist)]
        self._view("marks", marks, "term_id", "label", "position")
        return self.session.sql(f"""
            WITH hits AS (
                SELECT /*+ BROADCAST(marks) */ pattern_id, max(n) n, array({self._each("count_if(label = #)")}) f,
                       collect_list(if(label < 0, position, NULL)) listed
                FROM pairs JOIN marks USING (term_id) GROUP BY pattern_id),
            ranked AS (
                SELECT *, row_number() OVER (
                    PARTITION BY label ORDER BY {scores.rlogf(Sql("own"), log("own"), "n")} DESC, own DESC, pattern_id
                ) place
                FROM hits LATERAL VIEW posexplode(f) AS label, own WHERE own > 0 AND own < n AND size(listed) = 0)
            SELECT * EXCEPT (own) FROM ranked WHERE place <= {count}
            {"UNION ALL SELECT *, -1, -1 FROM hits WHERE size(listed) > 0" if len(shortlist) else ""}
        """).toArrow()

    def candidates(
        self, lexicon: Mapping[int, int], drafted: Mapping[int, int], pools: NDArray, limit: int, count: int
    ) -> pa.Table:
        """Each class's best `count` candidates, and apart from them its best `count` that are `spare`.

        `pools` has rows of class, pattern_id and a number. A term's `entry` is the least number of its patterns,
        and it is spare if that is over `limit`. `drafted` terms count for a term's own class but not for its rivals,
        so `score` is the most that it reaches while they are being added. Without them it is exact.
        """
        marks = [(*mark, settled) for settled, terms in enumerate((drafted, lexicon)) for mark in terms.items()]
        self._view("marks", marks, "term_id", "label", "settled")
        pattern_ids, rows = np.unique(pools[:, 1], return_inverse=True)
        entries = np.full((len(pattern_ids), len(self.labels)), NEVER)
        entries[rows, pools[:, 0]] = pools[:, 2]
        self._view("pools", np.column_stack([pattern_ids, entries]), "pattern_id", *(f"entry{c}" for c in self.labels))
        # A pattern with F = 0 adds L(1) = 0 to a sum, so only patterns with hits are joined.
        return self.session.sql(f"""
            WITH hits AS (
                SELECT /*+ BROADCAST(marks) */ pattern_id,
                       {self._each(f"{log('count_if(label = # AND settled = 1) + 1')} least#")},
                       {self._each(f"{log('count_if(label = #) + 1')} most#")}
                FROM pairs JOIN marks USING (term_id) GROUP BY pattern_id),
            pooled AS (SELECT /*+ BROADCAST(pools) */ * FROM hits LEFT JOIN pools USING (pattern_id)),
            sums AS (
                SELECT /*+ SHUFFLE_HASH(pooled) */ term_id,
                       {self._each("sum(least#) least#, sum(most#) most#, min(entry#) entry#")}
                FROM pairs JOIN pooled USING (pattern_id) GROUP BY term_id
                HAVING least({NEVER}, {self._each("entry#")}) < {NEVER}),
            scored AS (
                SELECT /*+ SHUFFLE_HASH(sums) */ term_id, term, frequency, p,
                       inline(array({", ".join(map(self._scored, self.labels))}))
                FROM sums JOIN terms USING (term_id)),
            taken AS (
                SELECT term_id, -1 label FROM marks WHERE settled = 1 UNION ALL SELECT * FROM barred),
            ranked AS (
                SELECT /*+ BROADCAST(taken) */ *, entry > {limit} spare, row_number() OVER (
                    PARTITION BY label, entry > {limit} ORDER BY score DESC, frequency DESC, term
                ) place
                FROM scored ANTI JOIN taken ON taken.term_id = scored.term_id AND taken.label IN (-1, scored.label)
                WHERE entry < {NEVER})
            SELECT * FROM ranked WHERE place <= {count}
        """).toArrow()

    def _scored(self, label: int) -> str:
        rivals = "".join(f", {scores.avglog(Sql(f'least{c}'), 'p')}" for c in self.labels if c != label)
        score = f"{scores.avglog(Sql(f'most{label}'), 'p')} - greatest(0, 0{rivals})"
        return f"struct({label} label, entry{label} entry, {score} score)"

    def _each(self, columns: str) -> str:
        """The columns once for each class, whose number stands in for #."""
        return ", ".join(columns.replace("#", str(label)) for label in self.labels)

    def _view(self, name: str, rows: Sequence[tuple[int, ...]] | NDArray, *columns: str) -> None:
        values = np.array(rows, np.int64).reshape(-1, len(columns)).T
        self.session.createDataFrame(pa.table(list(values), names=columns)).createOrReplaceTempView(name)
