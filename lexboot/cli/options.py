"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lexboot.store.store import Store

StoreOption = Annotated[str, typer.Option("--store", help="The store: a folder or an s3a:// URI.")]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", envvar="LEXBOOT_CONFIG", help="A TOML file of settings.")
]
LexiconOption = Annotated[str | None, typer.Option("--name", help="The lexicon. Not needed if the store has only one.")]
VersionOption = Annotated[
    int | None, typer.Option("--version", help="A version of the lexicon other than the current.")
]


def open_store(store: str, config: Path | None) -> "Store":
    from lexboot.settings import Settings
    from lexboot.store.store import Store

    return Store(store, Settings.load(config).s3)
