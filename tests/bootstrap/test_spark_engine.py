"""Real queries are slow, so the rounds meet many cases on plain stand-ins, and the stand-ins are held to Spark."""

import itertools
from contextlib import closing

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexboot.bootstrap import scores, spark_engine, spark_queries
from lexboot.bootstrap.spark_engine import Bounds, Rounds
from lexboot.bootstrap.spark_queries import Queries
from tests.bootstrap.basilisk_support import after, cases, definition, log, random_case, to_the_end

PATTERNS = pa.schema(
    {"pattern_id": "int64", "n": "int64", "f": pa.list_(pa.int64()), "listed": pa.list_(pa.int64())}
    | {"label": "int64", "place": "int64"}
)
CANDIDATES = pa.schema(
    {"term_id": "int64", "term": "string", "spare": "bool"}
    | dict.fromkeys(["frequency", "p", "label", "entry", "score", "place"], "int64")
)


class PlainQueries:
    def __init__(self, table, barred):
        self.table, self.barred, self.labels = table, barred, range(len(barred))
        self.fetched = []  # pairs, by round

    def patterns(self, lexicon, count, shortlist=()):
        table, hits = self.table, [self.table.hits(lexicon, label) for label in self.labels]
        listed = {p: [i for i, term in enumerate(shortlist) if term in terms] for p, terms in table.patterns.items()}
        found = [(p, -1, -1) for p in listed if listed[p]]
        for label in self.labels:
            others = [p for p in table.ranked(hits[label]) if not listed[p]]
            found += [(p, label, place) for place, p in enumerate(others[:count], 1)]
        self.fetched.append(sum(map(len, listed.values())))
        rows = [(p, len(table.patterns[p]), [f[p] for f in hits], listed[p], *rest) for p, *rest in found]
        return pa.Table.from_pylist([dict(zip(PATTERNS.names, row, strict=True)) for row in rows], PATTERNS)

    def candidates(self, lexicon, drafted, pools, limit, count):
        table, least, rows = self.table, [self.table.hits(lexicon, label) for label in self.labels], []
        for label in self.labels:
            most, entries = table.hits(lexicon | drafted, label), {}
            for _, pattern, entry in sorted(pools[pools[:, 0] == label].tolist(), key=lambda row: -row[2]):
                entries |= dict.fromkeys(table.patterns[pattern] - {*lexicon, *self.barred[label]}, entry)
            score = {
                term: table.avglog(most, term)
                - max((table.avglog(least[other], term) for other in self.labels if other != label), default=0)
                for term in entries
            }
            ranked = sorted(entries, key=lambda term: (-score[term], table.tie_break(term)))
            for spare in (False, True):
                for place, term in enumerate([t for t in ranked if (entries[t] > limit) == spare][:count], 1):
                    (name, frequency), p = table.terms[term], len(table.patterns_of(term))
                    rows.append((term, name, spare, frequency, p, label, entries[term], score[term], place))
        return pa.Table.from_pylist([dict(zip(CANDIDATES.names, row, strict=True)) for row in rows], CANDIDATES)


bounds = st.builds(
    Bounds,
    candidates=st.sampled_from([1, 4, 12, 100]),
    pairs=st.sampled_from([0, 5, 30, 100, 1000]),
    iterations=st.sampled_from([1, 2, 5, 64]),
    spare_patterns=st.sampled_from([0, 3, 100]),
)


@settings(max_examples=200)
@given(cases, bounds)
def test_bounds_hold_and_never_change_the_result(case, bounds):
    table, start = case
    queries = PlainQueries(table, start.barred)
    assert to_the_end(Rounds(queries, start, bounds)) == to_the_end(definition(table, start))
    assert max(queries.fetched) <= bounds.pairs


@pytest.mark.parametrize(("pairs", "most_rounds"), [(1000, 8), (0, 47)])
def test_drafts_save_rounds_and_cost_few_where_they_fail(pairs, most_rounds):
    table, start = random_case(1, 1, 100, 80, 5, 1)
    queries = PlainQueries(table, start.barred)
    steps = list(itertools.islice(Rounds(queries, start, Bounds(pairs=pairs)), 40))
    assert all(step.picks for step in steps)
    assert len(queries.fetched) <= most_rounds


def comparable(rows):
    rows = [row | {"listed": sorted(row.get("listed", []))} for row in rows.to_pylist()]
    return sorted(sorted(row.items()) for row in rows)


class ComparedQueries:
    def __init__(self, real, plain):
        self.real, self.plain = real, plain

    def __getattr__(self, name):
        def query(*arguments):
            rows = getattr(self.real, name)(*arguments)
            assert comparable(rows) == comparable(getattr(self.plain, name)(*arguments))
            return rows

        return query


@pytest.mark.parametrize(
    ("case", "bounds"),
    [
        (random_case(1, 1, 40, 30, 2, 3), Bounds(8, 40, 4, 3)),
        (random_case(2, 3, 50, 40, 1, 2), Bounds(12, 100, 3, 5)),
        (random_case(3, 2, 16, 12, 20, 3), Bounds(1, 0, 2, 0)),
        (random_case(4, 4, 100, 80, 5, 1), Bounds()),
    ],
)
def test_spark_follows_the_definition_and_answers_each_query_as_the_stand_in_does(spark, tmp_path, case, bounds):
    table, start = case
    with closing(Queries(spark, table.store(tmp_path).folder("tables/coordination"), 1, start.barred)) as real:
        queries = ComparedQueries(real, PlainQueries(table, start.barred))
        assert to_the_end(Rounds(queries, start, bounds)) == to_the_end(definition(table, start))


def test_resumes_and_leaves_the_session_as_it_was(spark, tmp_path):
    table, start = random_case(5, 2, 64, 64, 2, 2)
    expected = list(itertools.islice(definition(table, start), 5))
    cached, conf = spark.sparkContext._jsc.getPersistentRDDs, spark.conf.getAll
    tables, before = table.store(tmp_path).folder("tables/coordination"), cached().size()
    with closing(spark_engine.iterate(spark, tables, 1, after(start, expected[:4]))) as steps:
        assert next(steps) == expected[4]
        assert cached().size() == before + 2
    assert cached().size() == before
    assert spark.conf.getAll == conf


def test_the_scaled_logarithm_is_the_same_in_spark_numpy_and_python(spark):
    """Every k to 4 million, and beyond it those nearest to a half, where a last bit could tip the rounding."""
    dense, sparse = np.arange(1, 4_000_000), np.random.default_rng(0).integers(4_000_000, 2**31, 4_000_000)
    closest = sparse[np.argsort(np.abs(np.log2(sparse) * scores.SCALE % 1 - 0.5))[:1000]]
    ks = spark.range(1, 4_000_000).union(spark.createDataFrame(pa.table({"id": closest})))
    in_spark = ks.selectExpr(f"{spark_queries.log('id')} log").toArrow()["log"].to_numpy()
    assert np.array_equal(in_spark, scores.scaled_log(np.append(dense, closest), np))
    assert in_spark[:1000].tolist() + in_spark[-1000:].tolist() == [log(k) for k in [*range(1, 1001), *closest]]
