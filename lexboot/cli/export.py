"""`lexboot export`."""

import sys
from pathlib import PurePath
from typing import Annotated, Literal

import typer

from lexboot.cli.options import ConfigOption, LexiconOption, StoreOption, VersionOption
from lexboot.cli.quick import open_lexicon
from lexboot.errors import LexbootError

app = typer.Typer()

FORMAT_OF = {".csv": "csv", ".xlsx": "xlsx", ".jsonl": "jsonl", ".ttl": "skos"}


@app.command()
def export(
    store: StoreOption,
    out: Annotated[str, typer.Option(help="The file to write: a path, an s3a:// URI, or - for the terminal.")],
    name: LexiconOption = None,
    format: Annotated[
        Literal["csv", "xlsx", "jsonl", "spacy", "skos"] | None,
        typer.Option(case_sensitive=False, help="By default, what the ending of --out implies."),
    ] = None,
    top: Annotated[int | None, typer.Option(min=0, help="Only the seeds and this many terms a class.")] = None,
    base: Annotated[str | None, typer.Option(help="For skos: what every IRI starts with.")] = None,
    version: VersionOption = None,
    config: ConfigOption = None,
) -> None:
    """Write a lexicon for a spreadsheet, a script, spaCy or a thesaurus tool."""
    from lexboot.lexicon import export as formats
    from lexboot.lexicon.sheets import write_bytes
    from lexboot.location import Location

    chosen = format or FORMAT_OF.get(PurePath(out).suffix.lower())
    if not chosen:
        raise LexbootError(f"--out {out} implies no format. Add --format csv, xlsx, jsonl, spacy or skos.")
    opened, lexicon = open_lexicon(store, config, name, version)
    data = formats.export(lexicon, chosen, top, base)
    if out == "-":
        sys.stdout.buffer.write(data)
        return
    location = Location.parse(out, opened.s3)
    write_bytes(location, data)
    typer.echo(f"Wrote {lexicon.name}, version {lexicon.version}, to {location} as {chosen}.", err=True)
