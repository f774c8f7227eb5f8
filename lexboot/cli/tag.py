"""`lexboot tag`."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from lexboot.cli.options import LexiconOption, StoreOption
from lexboot.cli.quick import start_arrow
from lexboot.cli.stages import job_command
from lexboot.errors import DamagedInputError, LexbootError

if TYPE_CHECKING:
    import pyarrow as pa

    from lexboot.settings import Settings

app = typer.Typer()


@app.command()
@job_command()
def tag(
    settings: "Settings",
    store: StoreOption,
    files: Annotated[
        list[str] | None, typer.Argument(help="Files, folders, globs and URIs in any corpus format, or - for stdin.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="A string to tag.")] = None,
    name: LexiconOption = None,
    version: Annotated[int | None, typer.Option(help="Pin this version of the lexicon.")] = None,
    top: Annotated[int | None, typer.Option(min=0, help="Use only the seeds and this many terms a class.")] = None,
    out: Annotated[str | None, typer.Option(help="Write a .parquet, .jsonl, .csv or .xlsx file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, not tab-separated lines.")] = False,
    id_column: Annotated[str | None, typer.Option(help="The column or key that holds a document's id.")] = None,
    text_column: Annotated[str | None, typer.Option(help="The column or key that holds its text.")] = None,
) -> None:
    """Find a lexicon's terms in a string or in files. Given neither, tag the store's new documents on Spark."""
    if text is None and not files:
        from lexboot.lexicon.tag_store import tag_store

        if out or as_json:
            raise LexbootError("--out and --json go with --text or files. A store's mentions go to its tables/.")
        facts = tag_store(store, name, version, top, settings).stages[-1].facts
        typer.echo(f"Tagged {facts['documents_tagged']:,} documents. The mentions are in {facts['table']}.")
        return

    start_arrow()
    from itertools import chain

    from lexboot.corpus.columns import Columns
    from lexboot.corpus.listing import list_corpus
    from lexboot.lexicon import tag_files
    from lexboot.lexicon.lookup import Matcher
    from lexboot.location import Location
    from lexboot.store.lexicons import read_lexicon
    from lexboot.store.store import Store
    from lexboot.text import decode

    opened, tally = Store(store, settings.s3), tag_files.Tally()
    lexicon, paths = read_lexicon(opened, name, version), [path for path in files or [] if path != "-"]
    try:
        listed, tally.skipped["hidden or unfinished files"] = list_corpus(paths, settings.s3, opened.root)
    except (LexbootError, OSError) as error:
        raise LexbootError(f"{error}. To tag a string, give it with --text.") from error
    target = Location.parse(out, settings.s3) if out else None
    if target and any(str(file.location) == str(target) for file in listed):
        raise LexbootError(f"{target} is also an input. Name another file with --out.")
    given = [("text", text)] if text is not None else []
    given += [("stdin", decode(sys.stdin.buffer.read()))] if "-" in (files or []) else []
    columns = Columns(id_column or settings.corpus.id_column, text_column or settings.corpus.text_column)
    documents = chain(given, tag_files.read_texts(listed, columns, tally) if listed else [])
    tables = tag_files.tag_texts(Matcher(lexicon.rows, top), documents, tally)
    if target:
        tag_files.write_mentions(tables, target)
    else:
        _print(tables, as_json)
    skipped = "".join(f" Skipped {count:,}: {reason}." for reason, count in tally.skipped.items() if count)
    source = f"{lexicon.name}@{lexicon.version}"
    typer.echo(f"Mentions: {tally.mentions:,}. Documents: {tally.documents:,}. Lexicon: {source}.{skipped}", err=True)
    if tally.broken:
        raise DamagedInputError("\n".join([f"{tally.broken:,} record(s) could not be read:", *tally.damage]))


def _print(tables: "Iterable[pa.Table]", as_json: bool) -> None:
    import pyarrow.compute as pc

    from lexboot.lexicon.tag_files import SCHEMA, json_lines

    if not as_json:
        print(*SCHEMA.names, sep="\t")
    for table in tables:
        if as_json:
            sys.stdout.write(json_lines(table))
        else:
            cells = [pc.replace_substring_regex(column.cast("string"), "[\t\r\n]+", " ") for column in table.columns]
            sys.stdout.writelines(f"{line}\n" for line in pc.binary_join_element_wise(*cells, "\t").to_pylist())
