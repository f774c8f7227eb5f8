"""The job that tags a whole store with one version of a lexicon."""

import os

from lexboot.job import Job, Summary
from lexboot.settings import Settings
from lexboot.stages import require_documents
from lexboot.store.lexicons import read_lexicon
from lexboot.store.store import fingerprint

RULES_VERSION = 1  # of look-up and of these tables; raising it tags everything anew


def tag_store(
    store: str | os.PathLike[str],
    name: str | None = None,
    version: int | None = None,
    top: int | None = None,
    settings: Settings | None = None,
) -> Summary:
    """Publish tables/mentions-NAME. Only new documents are tagged, as long as the lexicon's version stays the same."""
    job = Job("tag", store, settings)
    with job.reporting(), job.writing(), job.stage("tag") as stage:
        corpus_version = require_documents(job).facts["corpus_version"]
        lexicon = read_lexicon(job.store, name, version)
        table, recipe = f"tables/mentions-{lexicon.name}", fingerprint(RULES_VERSION, lexicon.version, top)
        key = fingerprint(recipe, corpus_version, job.store.manifest.results["tables/documents"].version)
        before, tagged = job.store.result(table), 0
        stage.up_to_date = job.store.is_current(table, key)
        if not stage.up_to_date:
            from lexboot.lexicon.mention_tables import write_tables

            if before and (earlier := before.facts["lexicon_version"]) != lexicon.version:
                job.warn(
                    f"{table} was of {lexicon.name} version {earlier}, so every document is tagged anew with version "
                    f"{lexicon.version}. For trends over time, keep to one with --version."
                )
            previous = job.store.folder(table) if before and before.facts["recipe"] == recipe else None
            with job.store.publishing(table, key) as (folder, facts):
                tagged, totals = write_tables(job, lexicon, top, previous, folder)
                facts.update(totals, recipe=recipe, top=top)
                facts.update(lexicon_version=lexicon.version, corpus_version=corpus_version)
        stage.facts = job.store.manifest.results[table].facts | {"documents_tagged": tagged, "table": table}
    return job.summary
