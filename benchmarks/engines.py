"""The two Basilisk engines beside their peers. Every comparison also checks that the output is identical."""

import itertools
import multiprocessing
import re
import runpy
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from benchmarks import synthetic_table
from lexboot import api
from lexboot.bootstrap import memory_engine, spark_engine
from lexboot.bootstrap.basilisk import Pick, Start, grow
from lexboot.bootstrap.matrix import Matrix, bytes_needed
from lexboot.bootstrap.scores import SCALE
from lexboot.bootstrap.seeds import prepare
from lexboot.bootstrap.spark_queries import SETTINGS
from lexboot.lexicon.seed_files import read_seeds
from lexboot.location import Location
from lexboot.names import Family
from lexboot.patterns.mentions import content_ids
from lexboot.settings import Settings
from lexboot.spark import session
from lexboot.store.store import Store

POOL, PER_ITERATION = 20, 5
WARM_UP, SAMPLE = 5, 10  # iterations of the plain version


def measure(data: Path, scratch: Path, store: Path | None = None) -> dict[str, float]:
    """`store` is a store of DATA/patents that has the coordination and general tables. By default one is built."""
    if store is None:
        store = scratch / "engines"
        api.ingest(data / "patents", store)
        api.annotate(store)
        api.extract(store, ["coordination", "general"])
    return {
        **measure_memory(data, store, "coordination"),
        **measure_memory(data, store, "general"),
        **measure_spark(data, store),
        **measure_scale(scratch),
    }


def _seeds(data: Path, family: Family) -> tuple[list[str], Start]:
    (terms,) = prepare(read_seeds(Location.parse(data / "seeds/substance.txt")), family, []).terms.values()
    return terms, Start([content_ids(pa.array(terms)).tolist()], [[]], 0, POOL, PER_ITERATION)


def measure_memory(data: Path, store: Path, family: Family, size: int = 20_000) -> dict[str, float]:
    """CPU seconds from a loaded table to `size` substances. Each side's time includes transposing the table."""
    seeds, start = _seeds(data, family)
    next(memory_engine.iterate(Matrix.load(Store(store), family), start))  # compiles, or loads the compiled code
    matrix, picks = Matrix.load(Store(store), family), list[Pick]()
    began = time.process_time()
    list(grow(memory_engine.iterate(matrix, start), picks, [0], size))
    seconds = time.process_time() - began

    reference = runpy.run_path(str(data.parent / "tools/reference_basilisk.py"))
    table = reference["Table"](store / "tables" / family)
    began = time.process_time()
    expected = list(itertools.islice(reference["basilisk"](table, set(seeds)), size))
    reference_seconds = time.process_time() - began
    assert [pick.term_id for pick in picks[:size]] == content_ids(pa.array(expected)).tolist()
    return {
        f"memory_{family}_speedup_over_reference": reference_seconds / seconds,
        f"memory_{family}_seconds": seconds,
        f"reference_{family}_seconds": reference_seconds,
        f"memory_{family}_terms": len(expected),
    }


def measure_spark(data: Path, store: Path, family: Family = "coordination", iterations: int = 500) -> dict[str, float]:
    """Wall seconds an iteration, once the tables are cached. The plain version is timed at the start and at the end."""
    spark, opened, (_, start) = session.start(Settings()), Store(store), _seeds(data, family)
    tables, facts = opened.folder(f"tables/{family}"), opened.manifest.results[f"tables/{family}"].facts
    expected = list(itertools.islice(memory_engine.iterate(Matrix.load(opened, family), start), iterations + 1))

    with closing(spark_engine.iterate(spark, tables, facts["cooccurrences"], start)) as steps:
        times = []
        for want in expected:
            assert next(steps) == want
            times.append(time.perf_counter())
    seconds = np.diff(times)

    learned = [[pick.term_id for pick in step.picks] for step in expected]
    pairs, terms = _plain_tables(spark, tables)
    plain_seconds = []
    for first in (0, iterations - WARM_UP - SAMPLE):
        plain = _plain(pairs, terms, start.members[0] + list(itertools.chain(*learned[:first])), first)
        times = []
        for want_terms in learned[first : first + WARM_UP + SAMPLE]:
            assert next(plain) == want_terms
            times.append(time.perf_counter())
        plain_seconds.append((times[-1] - times[WARM_UP - 1]) / SAMPLE)
    pairs.unpersist()
    terms.unpersist()
    early, late = (half.mean() for half in np.array_split(seconds, 2))
    return {
        "spark_speedup_over_plain": float(np.mean(plain_seconds) / seconds.mean()),
        "spark_seconds_per_iteration": float(seconds.mean()),
        "spark_second_half_over_first": float(late / early),
        "plain_seconds_per_iteration_at_start": plain_seconds[0],
        "plain_seconds_per_iteration_at_end": plain_seconds[1],
    }


def _plain_tables(spark: SparkSession, tables: Location) -> tuple[DataFrame, DataFrame]:
    """The plain version gets the engine's Spark settings, and tables cached by key with N and P worked out."""
    tuned = spark.newSession()
    for key, value in (SETTINGS | {"spark.sql.shuffle.partitions": spark.sparkContext.defaultParallelism}).items():
        tuned.conf.set(key, str(value))
    pairs = tuned.read.parquet((tables / "cooccurrences").uri).select("pattern_id", "term_id")
    terms = tuned.read.parquet((tables / "terms").uri).select("term_id", "term", "frequency")
    return (
        pairs.withColumn("n", F.count("*").over(Window.partitionBy("pattern_id"))).cache(),
        terms.join(pairs.groupBy("term_id").agg(F.count("*").alias("p")), "term_id", "inner").cache(),
    )


def _plain(pairs: DataFrame, terms: DataFrame, lexicon: list[int], first: int) -> Iterator[list[int]]:
    """Basilisk for one class, as a query for the pool and one for its best terms. No lineage builds up."""
    rlogf = F.expr(f"f * bigint(rint(log2(f) * {SCALE})) div n")
    log, avglog = F.expr(f"bigint(rint(log2(f + 1) * {SCALE}))"), F.expr("total div p")
    for iteration in itertools.count(first):
        known = F.broadcast(pairs.sparkSession.createDataFrame(pa.table({"term_id": lexicon})))
        hits = pairs.join(known, "term_id", "inner").groupBy("pattern_id", "n").agg(F.count("*").alias("f"))
        live = hits.filter("f < n").orderBy(rlogf.desc(), F.desc("f"), "pattern_id")
        pool = ", ".join(str(row.pattern_id) for row in live.limit(POOL + iteration).collect())
        logs = hits.select("pattern_id", log.alias("log"), F.expr(f"pattern_id IN ({pool}) pooled"))
        by_term = pairs.join(logs.hint("shuffle_hash"), "pattern_id", "inner").groupBy("term_id")
        sums = by_term.agg(F.expr("sum(log) total"), F.expr("max(pooled) pooled")).filter("pooled")
        ranked = terms.join(sums.hint("shuffle_hash"), "term_id", "inner").join(known, "term_id", "anti")
        best = ranked.orderBy(avglog.desc(), F.desc("frequency"), "term").limit(PER_ITERATION)
        chosen = [row.term_id for row in best.collect()]
        lexicon += chosen
        yield chosen


def measure_scale(
    scratch: Path, coordinations: int = 10_000_000, size: int = 400_000, classes: int = 1
) -> dict[str, float]:
    """The whole bootstrap stage on the memory engine, in a new process: loading, iterations and the lexicon."""
    folder = scratch / f"synthetic-{coordinations}"
    store = Store(folder) if folder.exists() else synthetic_table.build(folder, coordinations)
    facts = store.manifest.results["tables/coordination"].facts
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        figures = process.submit(_bootstrap, folder, size, classes).result()
    return figures | {"scale_estimated_bytes": bytes_needed(facts, classes), "scale_pairs": facts["cooccurrences"]}


def _bootstrap(store: Path, size: int, classes: int) -> dict[str, Any]:
    def resident(field: str) -> int:
        """Linux's own count. That of getrusage carries over from the parent process."""
        return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    settings = Settings.load(bootstrap={"method": "basilisk-c", "engine": "memory", "size": size})
    before, began = resident("VmRSS"), time.process_time()
    summary = api.bootstrap(store, synthetic_table.seeds(classes), f"run-{time.time_ns()}", settings)
    return {
        "scale_seconds": summary.seconds,
        "scale_cpu_seconds": time.process_time() - began,
        "scale_peak_bytes": resident("VmHWM"),
        "scale_added_bytes": resident("VmHWM") - before,
        "scale_terms": sum(summary.stages[-1].facts["learned"].values()),
    }
