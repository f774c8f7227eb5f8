"""For the commands that answer at once: a quick start, and the lexicon that they are about."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from lexboot.cli.options import open_store

if TYPE_CHECKING:
    from lexboot.store.lexicons import Lexicon
    from lexboot.store.store import Store


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def start_arrow() -> None:
    """Arrow imports pandas just to ask whether a list is a Series, which takes longer than most commands.

    It asks once, and remembers a no. Code that needs pandas, `to_pandas` included, still gets it.
    """
    import pyarrow as pa

    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(finder)


def open_lexicon(store: str, config: Path | None, name: str | None, version: int | None) -> tuple["Store", "Lexicon"]:
    from lexboot.store.lexicons import read_lexicon

    start_arrow()
    opened = open_store(store, config)
    return opened, read_lexicon(opened, name, version)
