"""`lexboot explain` and `lexboot similar`."""

import json
import shutil
import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from lexboot.cli.options import ConfigOption, LexiconOption, StoreOption, VersionOption, open_store
from lexboot.cli.quick import open_lexicon, start_arrow
from lexboot.names import Family

if TYPE_CHECKING:
    from lexboot.review.explain import Explanation

app = typer.Typer()

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def explain(
    term: Annotated[list[str], typer.Argument(help="In any spelling. Put -- before one that starts with a hyphen.")],
    store: StoreOption,
    name: LexiconOption = None,
    label: Annotated[str | None, typer.Option("--class", help="Ask about this class.")] = None,
    examples: Annotated[int, typer.Option(min=0, help="Sentences to show, at most.")] = 3,
    patterns: Annotated[int, typer.Option(min=0, help="Patterns to show, at most.")] = 5,
    as_json: JsonOption = False,
    version: VersionOption = None,
    config: ConfigOption = None,
) -> None:
    """Say why a term is in a lexicon, or why it is not."""
    opened, lexicon = open_lexicon(store, config, name, version)
    from lexboot.review.explain import explain

    result = explain(opened, lexicon, " ".join(term), label and label.lower(), examples, patterns)
    if as_json:
        fields = {"class" if key == "label" else key: value for key, value in asdict(result).items()}
        typer.echo(json.dumps(fields, indent=1, ensure_ascii=False))
    else:
        typer.echo("\n".join(_lines(result)))


def _lines(result: "Explanation") -> list[str]:
    width = min(shutil.get_terminal_size((120, 0)).columns, 120)

    def wrapped(text: str, indent: int = 0) -> str:
        return textwrap.indent(textwrap.fill(text, max(width - indent, 20), break_on_hyphens=False), " " * indent)

    def heading(text: str) -> str:
        return "\n" + typer.style(text, bold=True)

    lines = [f"{typer.style(result.term, bold=True)}  ({result.lexicon})", wrapped(result.reason)]
    if result.frequency:
        counts = (
            f"Frequency {result.frequency:,}, in {result.doc_frequency:,} document{'s' * (result.doc_frequency > 1)}"
        )
        lines.append(wrapped(f"{counts}. Forms: {'; '.join(result.forms)}."))
    lines += map(wrapped, result.notes)
    if result.patterns:
        lines.append(heading(f"Patterns, and the terms of {result.label} that they extract"))
    elif result.evidence:
        lines += [heading("Evidence"), wrapped(result.evidence, 2)]
    for pattern in result.patterns:
        lines.append("  " + textwrap.shorten(pattern.pattern, max(width - 2, 20), placeholder=" …"))
        more = "; …" * (pattern.known > len(pattern.known_terms))
        known = f"{pattern.known:,} of {pattern.extracts:,} known: {'; '.join(pattern.known_terms)}{more}"
        lines.append(wrapped("brought it, with " * pattern.brought_it + known, 6))
    if result.examples:
        lines.append(heading("Sentences"))
    for example in result.examples:
        source = textwrap.shorten(f"{example.doc_id} {example.title or ''}", max(width - 2, 60), placeholder=" …")
        lines += [f"  {source}", wrapped(f"{example.before}«{example.mention}»{example.after}", 6)]
    return lines


@app.command()
def similar(
    terms: Annotated[list[str], typer.Argument(help="One or more. Put quotes around a term of several words.")],
    store: StoreOption,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = 20,
    family: Annotated[
        Family | None, typer.Option(help="The tables to go by. By default features, or else the first that is built.")
    ] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """List terms that are used like the given ones, to help choose seeds."""
    start_arrow()
    from lexboot.review.similar import similar

    found = similar(open_store(store, config), terms, top, family)
    if as_json:
        typer.echo(json.dumps([asdict(near) for near in found], indent=1, ensure_ascii=False))
        return
    typer.echo("similarity  frequency  term")
    for near in found:
        typer.echo(f"{near.similarity:10.3f}  {near.frequency:9,}  {near.term}")
