"""`lexboot sentences`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lexboot.cli.options import ConfigOption, StoreOption, open_store
from lexboot.errors import LexbootError

app = typer.Typer()


@app.command()
def sentences(
    store: StoreOption,
    out: Annotated[Path, typer.Option(help="The file to write, compressed if it ends in .gz, or - for the terminal.")],
    sample: Annotated[int | None, typer.Option(min=1, help="Only this many sentences, drawn at random.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another number draws another sample.")] = 0,
    config: ConfigOption = None,
) -> None:
    """Write the store's tagged sentences as CoNLL-U."""
    from contextlib import nullcontext

    from lexboot.annotate.characters import buffers
    from lexboot.annotate.conllu import writing
    from lexboot.annotate.sentences import export
    from lexboot.store.delta_files import delta_files

    opened = open_store(store, config)
    result, documents = opened.result("delta/sentences"), opened.result("delta/documents")
    if not result or not documents or result.facts["corpus_version"] != documents.facts["corpus_version"]:
        raise LexbootError(f"{opened.root} has documents that are not annotated. Run `lexboot annotate`.")
    tables, count = (delta_files(opened, "documents"), delta_files(opened, "sentences")), 0
    with nullcontext(sys.stdout.buffer) if str(out) == "-" else writing(out) as stream:
        for blocks in export(*tables, result.facts["annotator"], sample, seed):
            stream.write(buffers(blocks)[0].data)
            count += len(blocks)
    typer.echo(f"Wrote {count:,} of {result.facts['sentences']:,} sentences to {out}.", err=True)
