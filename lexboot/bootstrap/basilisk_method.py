"""Run Basilisk over a family's tables, on the engine that suits them."""

import logging
from collections.abc import Generator
from contextlib import closing
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexboot import machine
from lexboot.bootstrap.basilisk import Start, Step, grow
from lexboot.bootstrap.checkpoint import Checkpoint, as_table
from lexboot.bootstrap.matrix import Matrix, bytes_needed
from lexboot.bootstrap.request import Request
from lexboot.bootstrap.scores import SCALE
from lexboot.errors import LexbootError
from lexboot.patterns.mentions import content_ids
from lexboot.store.store import fingerprint

log = logging.getLogger(__name__)

DEFAULT_SIZE = 1000
EVIDENCE_LENGTH = 200


def learn(request: Request) -> pa.Table:
    job, seeds, settings = request.job, request.seeds, request.job.settings.bootstrap
    size, classes = settings.size or DEFAULT_SIZE, list(seeds.terms)
    key = fingerprint(request.tables.key, seeds.terms, seeds.rejected, settings.pool_size, settings.per_iteration)
    checkpoint = Checkpoint(job, request.name, key)
    picks = checkpoint.load()
    members = [_ids(seeds.terms[name]) for name in classes]
    for pick in picks:
        members[pick.label].append(pick.term_id)
    barred = [_ids(seeds.rejected.get(name, [])) for name in classes]
    iteration = picks[-1].iteration + 1 if picks else 0
    if picks:
        log.info("Resuming from the checkpoint at iteration %d", iteration)
    published = [classes.index(name) for name in seeds.published]
    request.facts |= {"size": size, "resumed_at": iteration}
    # Settings beyond the size of the table mean "all", and would only overflow the engines' arrays.
    pool_size = min(settings.pool_size, request.tables.facts["patterns"])
    per_iteration = min(settings.per_iteration, request.tables.facts["terms"])
    with closing(_engine(request, Start(members, barred, iteration, pool_size, per_iteration))) as steps:
        for done in grow(steps, picks, published, size):
            job.progress = (done, size * len(published))
            checkpoint.save_if_due(picks)
    return _describe(request, as_table(picks), classes)


def _ids(terms: list[str]) -> list[int]:
    return list(content_ids(pa.array(terms, pa.string())).tolist())


def _engine(request: Request, start: Start) -> Generator[Step]:
    job, facts = request.job, request.tables.facts
    needed, free = bytes_needed(facts, len(start.members)), machine.free_memory()
    sizes = f"{facts['cooccurrences']:,} pairs need {needed / 1e9:.2f} GB in memory, and {free / 1e9:.1f} GB is free"
    engine = job.settings.bootstrap.engine
    if engine == "auto":
        engine = "memory" if needed < 0.8 * free else "spark"
        log.info("Picked the %s engine: %s", engine, sizes)
    elif engine == "memory" and needed > free:
        raise LexbootError(f"The table is too large for the memory engine: {sizes}. Use --engine spark.")
    request.facts["engine"] = engine
    if engine == "memory":
        from lexboot.bootstrap import memory_engine

        return memory_engine.iterate(Matrix.load(job.store, request.family), start)
    from lexboot.bootstrap import spark_engine

    tables = job.store.folder(f"tables/{request.family}")
    return spark_engine.iterate(job.spark, tables, facts["cooccurrences"], start)


def _describe(request: Request, picks: pa.Table, classes: list[str]) -> pa.Table:
    def column(table: str, key: str, *names: str) -> list[Any]:
        found = request.job.store.table(f"{request.family}/{table}", [key, *names], pc.field(key).isin(picks[key]))
        return list(found.take(pc.index_in(picks[key], found[key])).columns[1:])

    term, frequency, spellings = column("terms", "term_id", "term", "frequency", "spellings")
    (pattern,) = column("patterns", "pattern_id", "pattern")
    return pa.table(
        {
            "class": pa.array(classes).take(picks["label"]),
            "term": term,
            "spellings": spellings,
            "score": pc.divide(picks["score"], float(SCALE)),
            "iteration": picks["iteration"],
            "frequency": frequency,
            "evidence": pc.utf8_slice_codeunits(pattern, 0, EVIDENCE_LENGTH),
            "pattern_id": picks["pattern_id"],
        }
    )
