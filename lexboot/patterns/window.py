"""The window family (Riloff and Shepherd 1999): a pattern is a head noun, and extracts the nouns beside it."""

from dataclasses import replace

from lexboot.patterns.corpus import Corpus
from lexboot.patterns.tables import Counts, Limits
from lexboot.patterns.tally import tally
from lexboot.patterns.window_nouns import every_word, neighbours


def limits(token_count: int) -> Limits:
    """None, since the method has its own, and a rare word may still be a seed."""
    return Limits()


def count(corpus: Corpus, limits: Limits) -> Counts:
    """Every word is listed as a term, since a seed need never stand in another's window."""
    return replace(tally(corpus, limits, neighbours, every_word), every_term=True)
