"""`lexboot seeds`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from lexboot.cli.options import ConfigOption, open_store
from lexboot.cli.quick import start_arrow
from lexboot.errors import LexbootError

app = typer.Typer()


@app.command()
def seeds(
    sources: Annotated[
        list[str],
        typer.Argument(help="Supersenses (noun.substance) or synsets (disease, cancer.n.01), for one class."),
    ],
    out: Annotated[
        str | None, typer.Option(help="The file to write, CLASS.txt. By default the terms are printed.")
    ] = None,
    senses: Annotated[
        Literal["first", "only", "any"],
        typer.Option(help="Keep a word if its first sense is in the class, only such senses, or any one."),
    ] = "first",
    store: Annotated[str | None, typer.Option(help="Keep only terms that occur in this store.")] = None,
    min_frequency: Annotated[int, typer.Option(min=1, help="With --store: at least this often.")] = 1,
    top: Annotated[int | None, typer.Option(min=1, help="With --store: only the most frequent.")] = None,
    wordnet: Annotated[Path, typer.Option(envvar="WNSEARCHDIR", help="The folder of WordNet's data.noun.")] = Path(
        "/usr/share/wordnet"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    config: ConfigOption = None,
) -> None:
    """Make a seed list from WordNet."""
    start_arrow()
    from lexboot.lexicon.seed_files import write_seeds
    from lexboot.lexicon.wordnet import WordNet, in_store
    from lexboot.location import Location
    from lexboot.settings import Settings

    if not store and (top or min_frequency > 1):
        raise LexbootError("--top and --min-frequency go by frequency in a corpus. Add --store.")
    location = Location.parse(out, Settings.load(config).s3) if out else None
    if location and location.exists() and not force:
        raise LexbootError(f"{location} exists. Name a new file, or add --force to replace it.")
    selection = WordNet(wordnet).terms(sources, senses)
    if store:
        selection = in_store(selection, open_store(store, config), min_frequency)
    terms = selection.terms[:top]
    selection.left_out["past --top"] = len(selection.terms) - len(terms)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in selection.left_out.items() if count)
    if not terms:
        raise LexbootError(f"No term is left ({reasons}). Try --senses any, or a broader synset.")
    if location:
        write_seeds(location, terms, f"From WordNet (Princeton University): {' '.join(sources)}")
    else:
        typer.echo("\n".join(terms))
    typer.echo(f"{len(terms):,} terms. Left out: {reasons or 'none'}.", err=True)
