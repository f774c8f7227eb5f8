"""From what a person types to the terms of a lexicon or a family."""

import pyarrow.compute as pc

from lexboot.bootstrap.seeds import as_terms
from lexboot.errors import LexbootError
from lexboot.lexicon.seed_files import MAX_TERM
from lexboot.names import Family
from lexboot.store.lexicons import Lexicon


def spellings(typed: str, family: Family) -> list[str]:
    """The terms that a phrase may stand for, the likeliest first: as typed, then as the family spells it."""
    if len(typed) > MAX_TERM:
        raise LexbootError(f"A term has at most {MAX_TERM} characters: {typed[:40]!r}…")
    (term,) = as_terms([typed.encode(errors="replace").decode()], family)
    if not term:
        raise LexbootError("The term is empty.")
    return list(dict.fromkeys([" ".join(typed.encode(errors="replace").decode().split()), term]))


def resolve(lexicon: Lexicon, typed: str) -> str:
    choices = spellings(typed, lexicon.provenance["family"])
    return next((term for term in choices if pc.index(lexicon.rows["term"], term).as_py() >= 0), choices[-1])
