"""The stages in order. Each works out what its result depends on, and does nothing if that has not changed.

Work is imported only when there is some, so a run with nothing new never loads Spark.
"""

from collections.abc import Callable, Iterable
from importlib.metadata import version
from typing import Any

from lexboot.bootstrap.seeds import Seeds
from lexboot.corpus import ledger
from lexboot.corpus.listing import CorpusFile
from lexboot.errors import LexbootError
from lexboot.job import Job
from lexboot.location import Location
from lexboot.names import FAMILY_OF, Family
from lexboot.review.feedback import with_decisions
from lexboot.settings import AnnotateSettings, Thresholds
from lexboot.store.store import Result, fingerprint

COMPRESSION = 5  # bytes of text in a byte of a zipped dump, about
TABLES_VERSION = 2  # raised when the code that builds any of tables/ changes its result


def ingest(job: Job, files: list[CorpusFile], passed_over: int) -> None:
    with job.stage("ingest") as stage:
        settings, result = job.settings.corpus, job.store.result("delta/documents")
        chosen = settings.model_dump(mode="json", include={"add", "codes", "since", "until"})
        key = fingerprint(chosen)
        if result and result.key == key and not ledger.unread(job.store, files, settings):
            stage.up_to_date, stage.facts = True, result.facts | {"files_read": 0}
        else:
            from lexboot.corpus.ingest import ingest

            if result and (changed := [name for name in chosen if chosen[name] != result.facts["settings"][name]]):
                job.warn(
                    f"The settings differ from the last ingest's in {', '.join(changed)}: the corpus follows them."
                )
            job.corpus_bytes = COMPRESSION * sum(file.size for file in files) + (result.facts["bytes"] if result else 0)
            stage.facts = ingest(job, files) | {"settings": settings.model_dump(mode="json")}
            job.store.record("delta/documents", Result(key=key, facts=stage.facts))
        stage.facts = stage.facts | {"hidden_or_unfinished_files": passed_over}
        job.damage += ledger.damage(job.store, files, settings.max_broken_share)
        if not stage.facts["documents"]:
            reasons = [f"{count:,} skipped: {reason}" for reason, count in stage.facts["skipped"].items()]
            raise LexbootError(f"No document was found in {len(files):,} file(s). " + "; ".join(job.damage + reasons))


def annotate(job: Job) -> None:
    """The store keeps to its tagger until the settings name another."""
    from lexboot.annotate.annotator import Annotator

    with job.stage("annotate") as stage:
        corpus_version = require_documents(job).facts["corpus_version"]
        settings, before = job.settings.annotate, job.store.result("delta/sentences")
        if before and not settings.model_fields_set:
            settings = AnnotateSettings.model_validate(before.facts["settings"])
        annotator = Annotator(settings.tagger, settings.model).fingerprint
        key = fingerprint(corpus_version, annotator)
        if before and before.key == key:
            stage.up_to_date, stage.facts = True, before.facts | {"documents_annotated": 0}
            return
        if before and before.facts["annotator"] != annotator:
            job.warn(f"The tagger changed from {before.facts['annotator']} to {annotator}, so all text is tagged anew.")
        from lexboot.annotate.stage import annotate

        stage.facts = annotate(job, settings, annotator) | {
            "annotator": annotator,
            "corpus_version": corpus_version,
            "settings": {
                "tagger": settings.tagger,
                "model": settings.model and str(settings.model.absolute()),
            },
        }
        job.store.record("delta/sentences", Result(key=key, facts=stage.facts))


def extract(job: Job, families: Iterable[Family]) -> None:
    sentences = job.store.result("delta/sentences")
    if sentences is None or sentences.facts["corpus_version"] != require_documents(job).facts["corpus_version"]:
        raise LexbootError(f"{job.store.root} has documents that are not annotated. Run `lexboot annotate`.")

    def publish(name: str, given: Thresholds | None, write: Callable[[Location], dict[str, Any]]) -> None:
        key = fingerprint(TABLES_VERSION, sentences.key, given)
        with job.stage(f"extract {name}") as stage:
            stage.up_to_date = job.store.is_current(f"tables/{name}", key)
            if not stage.up_to_date:
                with job.store.publishing(f"tables/{name}", key) as (folder, facts):
                    facts.update(write(folder), corpus_version=sentences.facts["corpus_version"])
                    facts.update(annotator=sentences.facts["annotator"])
            stage.facts = job.store.manifest.results[f"tables/{name}"].facts

    def write_phrases(folder: Location) -> dict[str, Any]:
        from lexboot.patterns import extract

        return extract.write_phrases(extract.open_corpus(job), folder)

    def write_family(folder: Location) -> dict[str, Any]:
        from lexboot.patterns import extract

        return extract.write_family(extract.open_corpus(job), family, given, folder)

    publish("phrases", None, write_phrases)
    for family in dict.fromkeys(families):
        given = job.settings.extract.get(family, Thresholds())
        publish(family, given, write_family)


def bootstrap(job: Job, seeds: Seeds, name: str) -> None:
    """Builds the method's family if the store has never had it."""
    settings, family = job.settings.bootstrap, FAMILY_OF[job.settings.bootstrap.method]
    seeds = with_decisions(job, seeds, family)
    tables, sentences = job.store.result(f"tables/{family}"), job.store.result("delta/sentences")
    if tables is None:
        extract(job, [family])
    elif (tables.facts["corpus_version"], tables.facts["annotator"]) != (
        require_documents(job).facts["corpus_version"],
        sentences and sentences.facts["annotator"],
    ):
        job.warn(f"tables/{family} is older than the corpus. `lexboot annotate` and `extract` bring it up to date.")
    with job.stage("bootstrap") as stage:
        tables_key = job.store.manifest.results[f"tables/{family}"].key
        key = fingerprint(version("lexboot"), tables_key, vars(seeds), settings.model_dump())
        stage.up_to_date = job.store.is_current(f"lexicons/{name}", key)
        if not stage.up_to_date:
            from lexboot.bootstrap.stage import bootstrap

            stage.facts = bootstrap(job, seeds, name, key)
        result = job.store.manifest.results[f"lexicons/{name}"]
        stage.facts = result.facts | stage.facts | {"name": name, "version": result.version}


def require_documents(job: Job) -> Result:
    result = job.store.result("delta/documents")
    if result is None or not result.facts["documents"]:
        raise LexbootError(f"{job.store.root} has no documents, or its ingest was cut short. Run `lexboot ingest`.")
    return result
