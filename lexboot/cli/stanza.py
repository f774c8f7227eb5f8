"""`lexboot stanza`: fetch Stanza's models, and tag CoNLL-U with them."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Fetch Stanza's models, and tag CoNLL-U with them.", no_args_is_help=True)

SENTENCES_PER_STEP = 1000


@app.command()
def download(
    folder: Annotated[Path | None, typer.Argument(help="Where to put them. By default, where Stanza would.")] = None,
    package: Annotated[str, typer.Option(help="One of Stanza's English packages, such as craft or genia.")] = "default",
) -> None:
    """Download the tagger and the lemmatiser to a folder that can be copied to a cluster."""
    from lexboot.annotate import stanza_models

    folder = stanza_models.download(folder, package)
    typer.echo(f"The models are in {folder}. Use them with --tagger stanza --model {folder}")


@app.command()
def tag(
    file: Annotated[Path, typer.Argument(help="A CoNLL-U file, such as `lexboot sentences` writes.")],
    out: Annotated[Path, typer.Option(help="The file to write, compressed if it ends in .gz.")],
    model: Annotated[Path | None, typer.Option(help="The folder of Stanza's models.")] = None,
) -> None:
    """Give a file's words Stanza's tags and lemmas, for `lexboot tagger train` to learn from."""
    from rich.console import Console
    from rich.progress import track

    from lexboot.annotate import conllu
    from lexboot.annotate.stanza_tagger import StanzaTagger
    from lexboot.annotate.tokens import TAGS

    tagger, sentences = StanzaTagger(model), conllu.read_conllu(file, tagged=False)
    with conllu.writing(out) as stream:
        labels: list[tuple[str, str]] = []
        for start in track(range(0, len(sentences), SENTENCES_PER_STEP), "Tagging", console=Console(stderr=True)):
            tags, lemmas = tagger.tag(conllu.segments_of(sentences[start : start + SENTENCES_PER_STEP]))
            labels += zip((TAGS[tag] for tag in tags), lemmas.to_pylist(), strict=True)
        stream.write(conllu.relabelled(file, labels).encode())
    typer.echo(f"Wrote {len(sentences):,} sentences to {out}.")
