"""The syntactic-head family (Thelen and Riloff 2002): AutoSlog's patterns extract head nouns."""

from lexboot.annotate.tokens import Tokens
from lexboot.patterns.corpus import Corpus
from lexboot.patterns.pairs import Extractions
from lexboot.patterns.syntactic_mwe import limits
from lexboot.patterns.syntactic_templates import extractions, head_nouns
from lexboot.patterns.tables import Counts, Limits
from lexboot.patterns.tally import tally

__all__ = ["count", "limits"]


def count(corpus: Corpus, limits: Limits) -> Counts:
    return tally(corpus, limits, find, head_nouns)


def find(tokens: Tokens) -> Extractions:
    return extractions(head_nouns(tokens))
