"""`lexboot review` and `lexboot report`."""

import os
import sys
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lexboot.cli.evaluate import MapOption
from lexboot.cli.options import ConfigOption, LexiconOption, StoreOption, VersionOption
from lexboot.cli.quick import open_lexicon
from lexboot.errors import LexbootError

if TYPE_CHECKING:
    from lexboot.review.decisions import Choice
    from lexboot.review.session import Review
    from lexboot.review.view import Cursor

app = typer.Typer()


@app.command()
def review(
    store: StoreOption,
    name: LexiconOption = None,
    label: Annotated[str | None, typer.Option("--class", help="Start with this class, or write only its rows.")] = None,
    order: Annotated[
        Literal["rank", "useful"], typer.Option(help="Down the ranking, or first what can do the most harm.")
    ] = "rank",
    out: Annotated[
        str | None, typer.Option("--out", "--export", help="Write a sheet to fill in (.xlsx or .csv), not a page.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="With --out: undecided terms a class.")] = 200,
    force: Annotated[bool, typer.Option("--force", help="With --out: replace the file if it exists.")] = False,
    filled: Annotated[str | None, typer.Option("--in", "--import", help="Save the decisions in a sheet.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser, if there is a desktop.")] = True,
    version: VersionOption = None,
    config: ConfigOption = None,
) -> None:
    """Judge a lexicon's terms on a local page or in a spreadsheet. The next bootstrap learns from it."""
    opened, lexicon = open_lexicon(store, config, name, version)
    from lexboot.location import Location
    from lexboot.review import sheet
    from lexboot.review.session import Review
    from lexboot.review.view import Cursor

    session, classes = Review(opened, lexicon), [label.lower()] if label else []
    if filled:
        imported = sheet.read_review_sheet(session, Location.parse(filled, opened.s3))
        typer.echo(
            f"Saved: {_tally(imported.changes)}. {imported.unchanged:,} known already, {imported.blank:,} blank."
        )
    if out:
        location = Location.parse(out, opened.s3)
        if location.exists() and not force:
            raise LexbootError(f"{location} exists, and may hold decisions. Name a new file, or add --force.")
        count = sheet.write_review_sheet(session, location, classes, order, top)
        typer.echo(f"Wrote {count:,} terms to {location}. Under `decision` put y, n or another class, then use --in.")
    if not (filled or out):
        _serve(session, Cursor((classes or session.classes)[0], order), port, browser)


def _serve(session: "Review", start: "Cursor", port: int, browser: bool) -> None:
    import webbrowser

    from lexboot.review.server import ReviewServer

    has_desktop = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    with ReviewServer(session, start, port) as server, suppress(KeyboardInterrupt):
        typer.echo(f"Review at {server.url}\nEach decision is saved at once. Ctrl-C ends the review.")
        if browser and has_desktop and sys.stdout.isatty():
            webbrowser.open(server.url)
        server.serve_forever()
    decided = [session.choice(*key) for key in session.log.latest]
    typer.echo(f"\nIn the store: {_tally(decided)}. The next bootstrap follows them.")


def _tally(choices: "list[Choice]") -> str:
    counts = Counter(choice.verdict for choice in choices)
    cleared = f", {counts['undecided']:,} cleared" if counts["undecided"] else ""
    return f"{counts['accept']:,} accepted, {counts['reject']:,} rejected, {counts['move']:,} moved{cleared}"


@app.command()
def report(
    store: StoreOption,
    out: Annotated[str, typer.Option(help="The HTML file to write: a path or an s3a:// URI.")],
    name: LexiconOption = None,
    gold: Annotated[list[str] | None, typer.Option(help="Gold annotations, for F1 by size; repeatable.")] = None,
    mapping: MapOption = None,
    version: VersionOption = None,
    config: ConfigOption = None,
) -> None:
    """Write one HTML file about a lexicon, which works offline."""
    opened, lexicon = open_lexicon(store, config, name, version)
    from lexboot.lexicon.gold import parse_mapping, read_gold, relabel
    from lexboot.lexicon.sheets import write_bytes
    from lexboot.location import Location
    from lexboot.review.report import report

    golds = [read_gold(Location.parse(path, opened.s3)) for path in gold or []]
    golds = relabel(golds, parse_mapping(mapping or [])) if golds else []
    location = Location.parse(out, opened.s3)
    write_bytes(location, report(opened, lexicon, golds).encode())
    typer.echo(f"Wrote the report on {lexicon.name}, version {lexicon.version}, to {location}.")
