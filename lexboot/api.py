"""The jobs, for Python, the command line and spark-submit alike. Each returns its summary.

Arguments are checked before the store is touched, so a mistyped path costs no time and leaves nothing behind.
"""

import os
from collections.abc import Iterable, Mapping, Sequence

from lexboot import stages
from lexboot.bootstrap.seeds import Seeds, prepare
from lexboot.corpus.listing import CorpusFile, list_corpus
from lexboot.job import Job, Summary
from lexboot.location import Location
from lexboot.names import FAMILY_OF, Family
from lexboot.settings import Settings
from lexboot.store.lexicons import check_name

Place = str | os.PathLike[str]
SeedSource = Place | Mapping[str, Sequence[str]]


def run(
    corpus: Place | Iterable[Place],
    store: Place,
    seeds: SeedSource,
    name: str | None = None,
    settings: Settings | None = None,
) -> Summary:
    """All the stages, each doing only what is new."""
    job = Job("run", store, settings)
    with job.reporting():
        files, name, prepared = _list(job, corpus), _name(job, name), _seeds(job, seeds)
        with job.writing():
            stages.ingest(job, *files)
            stages.annotate(job)
            stages.extract(job, [FAMILY_OF[job.settings.bootstrap.method]])
            stages.bootstrap(job, prepared, name)
    return job.summary


def ingest(corpus: Place | Iterable[Place], store: Place, settings: Settings | None = None) -> Summary:
    """Add files, folders, globs and URIs to a store, making it if need be."""
    job = Job("ingest", store, settings)
    with job.reporting():
        files = _list(job, corpus)
        with job.writing():
            stages.ingest(job, *files)
    return job.summary


def annotate(store: Place, settings: Settings | None = None) -> Summary:
    """Tag and chunk the documents that are new."""
    job = Job("annotate", store, settings)
    with job.reporting(), job.writing():
        stages.annotate(job)
    return job.summary


def extract(store: Place, families: Sequence[Family] = (), settings: Settings | None = None) -> Summary:
    """Build term–pattern tables: by default `coordination`, and every family that the store has."""
    job = Job("extract", store, settings)
    with job.reporting(), job.writing():
        held = [family for family in FAMILY_OF.values() if job.store.result(f"tables/{family}")]
        stages.extract(job, families or ["coordination", *held])
    return job.summary


def bootstrap(store: Place, seeds: SeedSource, name: str | None = None, settings: Settings | None = None) -> Summary:
    """Learn a lexicon. `seeds` is a file or folder, or a mapping from class to terms."""
    job = Job("bootstrap", store, settings)
    with job.reporting():
        name, prepared = _name(job, name), _seeds(job, seeds)
        with job.writing():
            stages.bootstrap(job, prepared, name)
    return job.summary


def compact(store: Place, settings: Settings | None = None) -> Summary:
    """Drop what nothing reads any more and merge small files. `vacuum` then frees the space."""
    from lexboot.store import upkeep

    job = Job("compact", store, settings)
    with job.reporting(), job.writing(), job.stage("compact") as stage:
        stages.require_documents(job)
        stage.facts = upkeep.compact(job)
    return job.summary


def vacuum(store: Place, keep_hours: float = 24, settings: Settings | None = None) -> Summary:
    """Delete Delta files that have been out of use for `keep_hours`. No query may run longer than that."""
    from lexboot.store import upkeep

    job = Job("vacuum", store, settings)
    with job.reporting(), job.writing(), job.stage("vacuum") as stage:
        stage.facts = upkeep.vacuum(job, keep_hours)
    return job.summary


def _list(job: Job, corpus: Place | Iterable[Place]) -> tuple[list[CorpusFile], int]:
    sources = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    return list_corpus(sources, job.settings.s3, job.store.root)


def _name(job: Job, name: str | None) -> str:
    return check_name(job.settings.bootstrap.method if name is None else name)


def _seeds(job: Job, source: SeedSource) -> Seeds:
    from lexboot.lexicon.seed_files import read_seeds

    typed = source if isinstance(source, Mapping) else read_seeds(Location.parse(source, job.settings.s3))
    settings = job.settings.bootstrap
    return prepare(typed, FAMILY_OF[settings.method], settings.stop_classes)
