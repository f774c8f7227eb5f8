"""The `lexboot` command. Modules here import their work inside each command, so that --help is instant."""

import importlib
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from lexboot.errors import LexbootError

COMMAND_MODULES = ("stages", "upkeep", "explain", "review", "tag", "seeds", "evaluate", "export", "sentences")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"lexboot {version('lexboot')}")
        raise typer.Exit


def _top(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Learn large ranked lexicons from patents and a few seed terms."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_top,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in COMMAND_MODULES:
        app.add_typer(importlib.import_module(f"lexboot.cli.{name}").app)
    for name in ("tagger", "stanza"):
        app.add_typer(importlib.import_module(f"lexboot.cli.{name}").app, name=name)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        build_app()(arguments, prog_name="lexboot")
    except LexbootError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:
        print(f"error: {f'{error.filename}: {error.strerror}' if error.filename else error}", file=sys.stderr)
        sys.exit(1)
