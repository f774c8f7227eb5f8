"""The syntactic-mwe family (Ziering, van der Plas and Schütze 2013): AutoSlog's patterns extract whole terms."""

from lexboot.annotate.tokens import Tokens
from lexboot.patterns.corpus import Corpus
from lexboot.patterns.pairs import Extractions
from lexboot.patterns.syntactic_templates import extractions, whole_phrases
from lexboot.patterns.tables import Counts, Limits
from lexboot.patterns.tally import tally


def limits(token_count: int) -> Limits:
    """These patterns are broad, and AvgLog favours a rare term that only the broadest extract.

    The best threshold was about 3 at half a million tokens, 5 at 3 million and 10 at 26 million.
    """
    return Limits(min_term_frequency=max(1, round((token_count / 25_000) ** (1 / 3))), min_pattern_terms=2)


def count(corpus: Corpus, limits: Limits) -> Counts:
    return tally(corpus, limits, find)


def find(tokens: Tokens) -> Extractions:
    return extractions(whole_phrases(tokens))
