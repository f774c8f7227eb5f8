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
from lexboot.store.store import count_rows

TOKENS_PER_PARTITION = 15_000_000


def open_corpus(job: Job) -> Corpus:
    facts = job.store.manifest.results["delta/sentences"].facts
    job.expect_shuffle(1 + facts["tokens"] // TOKENS_PER_PARTITION)
    return Corpus(job, facts["annotator"], facts["tokens"])


def write_phrases(corpus: Corpus, folder: Location) -> dict[str, Any]:
    """Every noun phrase of the corpus, before any threshold."""
    store = corpus.job.store
    phrases, before = store.result("tables/phrases"), store.result("delta/counts")
    added = counts.update(corpus)
    after = store.manifest.results["delta/counts"]
    in_step = phrases and before and phrases.facts.get("counts") == before.key and before.facts == after.facts
    if in_step and added is not None:  # the last phrases are the totals without what was just added
        terms = counts.amended(corpus.table("phrases"), added.filter("kind = 'term'"))
    else:
        terms = counts.term_table(counts.counted(corpus, "term"))
    terms.write.parquet(folder.uri)
    return {"terms": count_rows(folder), "counts": after.key}


def write_family(corpus: Corpus, family: Family, given: Thresholds, folder: Location) -> dict[str, Any]:
    counts.update(corpus)  # a job that was cut short may have left them at another corpus
    if family == "features":  # it has profiles of terms in place of patterns
        from lexboot.patterns.features import build

        return build.write(corpus, given, folder)
    module = importlib.import_module(f"lexboot.patterns.{family.replace('-', '_')}")
    limits = module.limits(corpus.token_count).overridden(given)
    return write_tables(module.count(corpus, limits), limits, folder)
