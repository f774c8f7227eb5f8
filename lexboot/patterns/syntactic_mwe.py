"""The syntactic-mwe family (Ziering, van der Plas and Schütze 2013): AutoSlog's patterns extract whole terms."""

from lexboot.annotate.tokens import Tokens
from lexboot.patterns.corpus import Corpus
from lexboot.patterns.pairs import Extractions
from lexboot.patterns.syntactic_templates import extractions, whole_phrases
from lexboot.patterns.tables import Counts, Limits, stepped
from lexboot.patterns.tally import tally


def limits(token_count: int) -> Limits:
    return Limits(min_term_frequency=stepped(token_count, 10**6), min_pattern_terms=2)


def count(corpus: Corpus, limits: Limits) -> Counts:
    return tally(corpus, limits, find)


def find(tokens: Tokens) -> Extractions:
    return extractions(whole_phrases(tokens))
