"""The extract stage. A family is a module with `limits(token_count)` and `count(corpus, limits)`."""

import importlib
from typing import Any

from lexboot.job import Job
from lexboot.location import Location
from lexboot.names import Family
from lexboot.patterns import counts
from lexboot.patterns.corpus import Corpus
from lexboot.patterns.tables import write_tables
from lexboot.settings import Thresholds


def open_corpus(job: Job) -> Corpus:
    facts = job.store.manifest.results["delta/sentences"].facts
    return Corpus(job, facts["annotator"], facts["tokens"])


def write_phrases(corpus: Corpus, folder: Location) -> dict[str, Any]:
    """Every noun phrase of the corpus, before any threshold."""
    counts.update(corpus)
    counts.term_table(counts.counted(corpus, "term")).write.parquet(folder.uri)
    return {"terms": corpus.spark.read.parquet(folder.uri).count()}


def write_family(corpus: Corpus, family: Family, given: Thresholds, folder: Location) -> dict[str, Any]:
    module = importlib.import_module(f"lexboot.patterns.{family.replace('-', '_')}")
    limits = module.limits(corpus.token_count).overridden(given)
    return write_tables(module.count(corpus, limits), limits, folder)
