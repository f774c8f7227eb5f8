"""Large ranked semantic lexicons from a patent corpus and a few seed terms."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexboot.annotate.annotator import Annotator as Annotator
    from lexboot.api import run as run
    from lexboot.errors import LexbootError as LexbootError
    from lexboot.lexicon.evaluate import evaluate as evaluate
    from lexboot.lexicon.export import export as export
    from lexboot.lexicon.gold import read_gold as read_gold
    from lexboot.lexicon.lookup import Matcher as Matcher
    from lexboot.lexicon.tag_store import tag_store as tag_store
    from lexboot.review.explain import explain as explain
    from lexboot.review.report import report as report
    from lexboot.review.session import Review as Review
    from lexboot.review.similar import similar as similar
    from lexboot.settings import Settings as Settings
    from lexboot.store.lexicons import Lexicon as Lexicon
    from lexboot.store.lexicons import read_lexicon as read_lexicon
    from lexboot.store.store import Store as Store

# Imported on first use, so that the command starts at once.
_MODULES = {
    "Annotator": "annotate.annotator",
    "LexbootError": "errors",
    "Lexicon": "store.lexicons",
    "Matcher": "lexicon.lookup",
    "Review": "review.session",
    "Settings": "settings",
    "Store": "store.store",
    "evaluate": "lexicon.evaluate",
    "explain": "review.explain",
    "export": "lexicon.export",
    "read_gold": "lexicon.gold",
    "read_lexicon": "store.lexicons",
    "report": "review.report",
    "run": "api",
    "similar": "review.similar",
    "tag_store": "lexicon.tag_store",
}

if not TYPE_CHECKING:  # type checkers go by the imports above, and so catch a mistyped name
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'lexboot' has no attribute {name!r}")
        return getattr(importlib.import_module(f"lexboot.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})
