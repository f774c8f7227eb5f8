"""`lexboot tagger`: train and score the fast tagger."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Train and score the fast part-of-speech tagger.", no_args_is_help=True)


@app.command()
def train(
    treebanks: Annotated[list[Path], typer.Argument(help="CoNLL-U files with Penn tags, one per treebank.")],
    out: Annotated[Path, typer.Option(help="Where to write the weights.")] = Path("tagger.npz"),
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the sentences.")] = 10,
) -> None:
    """Learn the tagger's weights from treebanks."""
    from rich.console import Console
    from rich.progress import track

    from lexboot.annotate import conllu, training

    with conllu.writing(out) as stream:
        console = Console(stderr=True)
        stream.write(training.train(treebanks, epochs, lambda passes: track(passes, "Training", console=console)))
    typer.echo(f"Wrote {out}")


@app.command()
def score(
    treebank: Annotated[Path, typer.Argument(help="A CoNLL-U file with Penn tags, compressed or not.")],
    model: Annotated[Path | None, typer.Option(help="Weights to score in place of the shipped ones.")] = None,
) -> None:
    """Print the Penn tag accuracy on a treebank's own tokens."""
    from lexboot.annotate import training

    right, total = training.score(treebank, model)
    typer.echo(f"{right:,} of {total:,} tags are right\n{right / total:.4f}")
