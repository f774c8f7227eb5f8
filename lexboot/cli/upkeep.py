"""The commands that look after a store."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexboot.cli.options import ConfigOption, LexiconOption, StoreOption, VersionOption, open_store
from lexboot.cli.stages import job_command
from lexboot.errors import LexbootError

if TYPE_CHECKING:
    from lexboot.settings import Settings

app = typer.Typer()

JsonOption = Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")]
S3Option = Annotated[bool, typer.Option("--s3", help="Add the connector for s3a://, which is large.")]


@app.command()
def status(store: StoreOption, as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """Show what a store holds, and what was skipped."""
    from lexboot.cli.terminal import describe
    from lexboot.store.status import status

    found = status(open_store(store, config))
    if as_json:
        print(json.dumps(found, indent=1, ensure_ascii=False))
        return
    corpus = found["corpus_version"] or "unfinished: run `lexboot ingest`"
    print(f"{found['store']}  (store format {found['format_version']}, corpus {corpus})")
    width = max(map(len, found["results"]), default=0)
    for name, facts in found["results"].items():
        notes = [describe({key: facts[key] for key in facts if key not in ("files_read", "documents_annotated")})]
        notes += [f"{key} {facts[key]}" for key in ("method", "version") if name.startswith("lexicons/")]
        notes += [f"tagger {facts['annotator']}"] if name == "delta/sentences" else []
        print(f"  {name:{width}}  {', '.join(notes)}{'' if facts['current'] else '  [of an earlier corpus]'}")
    for row in found["quarantine_examples"]:
        print(f"In tables/quarantine: {', '.join(filter(None, (row['file'], row['position'])))}: {row['cause']}")
    if job := found["last_job"]:
        print(f"Last job: {job['job']}, started {job['started'][:19]} UTC: {job['status']}")


@app.command()
def diff(
    store: StoreOption,
    name: LexiconOption = None,
    version: VersionOption = None,
    against: Annotated[
        str | None, typer.Option(help="NAME or NAME@VERSION to compare with. By default the version before.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="Terms to list for each class and change.")] = 20,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show the terms that entered and left a lexicon."""
    import itertools

    from lexboot.lexicon.diff import diff
    from lexboot.store.lexicons import read_lexicon

    opened = open_store(store, config)
    new = read_lexicon(opened, name, version)
    if against is None and new.version == 1:
        raise LexbootError(f"{new.name} has no earlier version. Name another lexicon with --against.")
    other, _, number = (against or f"@{new.version - 1}").partition("@")
    if number and not number.isdecimal():
        raise LexbootError(f"--against {against}: the version after @ must be a number.")
    old = read_lexicon(opened, other or new.name, int(number) if number else None)
    rows = diff(old, new).to_pylist()
    if as_json:
        print(json.dumps(rows, indent=1, ensure_ascii=False))
        return
    print(f"From {old.name}@{old.version} to {new.name}@{new.version}" + ("" if rows else ": the same terms"))
    for (label, change), group in itertools.groupby(rows, lambda row: (row["class"], row["change"])):
        changed = list(group)
        print(f"{label}: {len(changed):,} {change}")
        for row in changed[:top]:
            print(f"  {'+' if change == 'entered' else '-'} {row['term']}  (rank {row['rank']:,})")


@app.command()
@job_command()
def compact(settings: "Settings", store: StoreOption) -> None:
    """Drop what nothing reads any more, and merge small files."""
    from lexboot import api

    api.compact(store, settings)


@app.command()
@job_command()
def vacuum(
    settings: "Settings",
    store: StoreOption,
    keep_hours: Annotated[float, typer.Option(min=0, help="Spare files that were in use this recently.")] = 24,
) -> None:
    """Delete the files that compaction and killed jobs left behind."""
    from lexboot import api

    api.vacuum(store, keep_hours, settings)


@app.command()
def jars(
    folder: Annotated[Path, typer.Argument(help="Where to put them.")],
    s3: S3Option = False,
) -> None:
    """Fetch Delta Lake's jars, for use with --jars on machines that cannot reach Maven Central."""
    from lexboot.spark.jars import copy_jars

    print(f"{len(copy_jars(folder, s3))} jars in {folder}")


@app.command()
def pack(
    folder: Annotated[Path, typer.Argument(help="Where to put environment.tar.gz and jars/.")],
    s3: S3Option = False,
    stanza: Annotated[bool, typer.Option("--stanza", help="Add Stanza and PyTorch, which must be installed.")] = False,
) -> None:
    """Pack lexboot, its libraries and Delta Lake's jars, for a cluster with no internet."""
    from importlib.metadata import PackageNotFoundError

    from lexboot.spark import packed
    from lexboot.spark.jars import copy_jars

    count = len(copy_jars(folder / "jars", s3))
    try:
        packed.pack(folder / "environment.tar.gz", ["stanza"] if stanza else [])
    except PackageNotFoundError as error:
        raise LexbootError(f"{error.name} is not installed here, so it cannot be packed.") from error
    print(f"environment.tar.gz and {count} jars in {folder}")
