"""The general family (Ziering, van der Plas and Schütze 2013): up to three lemmas on each side of a term."""

from lexboot.patterns.corpus import Corpus
from lexboot.patterns.general_windows import ROUNDS, Windows
from lexboot.patterns.tables import Counts, Limits, stepped
from lexboot.patterns.tally import tally


def limits(token_count: int) -> Limits:
    """Chosen by measuring up to 26 million tokens (docs/methods.md), and continued a step for each power of ten."""
    return Limits(
        min_term_frequency=stepped(token_count, 10**5, 10**8, 10**9),
        min_pattern_terms=1 + stepped(token_count, 10**6, 10**8, 10**9),
    )


def count(corpus: Corpus, limits: Limits) -> Counts:
    return tally(corpus, limits, Windows.of, rounds=len(ROUNDS))
