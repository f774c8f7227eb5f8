"""Large ranked semantic lexicons from a patent corpus and a few seed terms."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexboot.annotate.annotator import Annotator
    from lexboot.api import run
    from lexboot.errors import LexbootError
    from lexboot.settings import Settings
    from lexboot.store.lexicons import read_lexicon
    from lexboot.store.store import Store

__all__ = ["Annotator", "LexbootError", "Settings", "Store", "read_lexicon", "run"]

# Imported on first use, so that the command starts at once.
_MODULES = {
    "Annotator": "annotate.annotator",
    "LexbootError": "errors",
    "Settings": "settings",
    "Store": "store.store",
    "read_lexicon": "store.lexicons",
    "run": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'lexboot' has no attribute {name!r}")
    return getattr(importlib.import_module(f"lexboot.{_MODULES[name]}"), name)
