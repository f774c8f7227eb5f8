"""The nearest noun on each side of every head noun. No Spark here."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexboot.annotate.tokens import OUTSIDE, Tokens, tag_set
from lexboot.annotate.words import matches
from lexboot.patterns.mentions import Mentions, content_ids
from lexboot.patterns.pairs import Extractions

PREFIX = "<X> beside "  # a pattern's name is this and a head noun

NOUNS = tag_set("NN", "NNS", "NNP", "NNPS")
# Function words and numbers that a tagger takes for nouns, always or now and then.
STOP_WORDS = """a an the this that these those each every either neither some any all both no none other others another
    such same i me my we our you your he him his she her it its they them their who whom whose which what
    anybody anyone anything everybody everyone everything nobody nothing somebody someone something
    and or nor but not of in on at to for from by with as if than be is are was were been has have had
    one ones two three four five six seven eight nine ten eleven twelve twenty dozen dozens hundred hundreds
    thousand thousands million millions billion billions"""


def every_word(tokens: Tokens) -> Mentions:
    """Each token as a term: as written, apart from case."""
    words = pc.utf8_lower(tokens.words).dictionary_encode().take(tokens.entries)
    return Mentions(tokens, np.arange(len(tokens)), np.arange(len(tokens)) + 1, words, words)


def neighbours(tokens: Tokens) -> Extractions:
    """A stop word or a number takes its place in a window, but is not extracted."""
    words = pc.utf8_lower(tokens.words).dictionary_encode()
    numbers = words.indices.to_numpy()[tokens.entries]
    is_noun = NOUNS[tokens.tags][tokens.entries]
    goes_on = np.append(is_noun[1:], False)[: len(tokens)]
    goes_on[tokens.sentence_bounds[1:] - 1] = False
    is_head = is_noun & ~goes_on & (tokens.chunks == OUTSIDE)  # of a noun phrase that is no term: `2 days`
    is_head[tokens.phrases()[1] - 1] = True

    nouns = np.flatnonzero(is_noun | is_head)
    together = np.diff(np.searchsorted(tokens.sentence_bounds, nouns, "right")) == 0
    left, right = nouns[:-1][together], nouns[1:][together]
    heads, found = np.append(left, right), numbers[np.append(right, left)]
    stopped = pc.is_in(words.dictionary, pa.array(STOP_WORDS.split())).to_numpy(zero_copy_only=False)
    kept = is_head[heads] & ~(stopped | ~matches(words.dictionary, r"\pL"))[found]
    patterns = pa.array(numbers[heads[kept]]).dictionary_encode()
    names = pc.binary_join_element_wise(PREFIX, words.dictionary.take(patterns.dictionary), "")
    return Extractions(names, patterns.indices.to_numpy(), content_ids(words.dictionary)[found[kept]])
