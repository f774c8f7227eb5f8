"""A shallow parse: each sentence as a flat row of noun phrases, verb phrases and prepositions. No Spark here."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import OUTSIDE, Tokens, tag_set
from lexboot.compiled import kernel

# The kinds of phrase. NAMELESS stands where a noun phrase could, but has no term: `it`, `those`, `soluble`.
BREAK, NOUN, NAMELESS, PREPOSITION, RELATIVE, COMMA, CONJUNCTION, ACTIVE, PASSIVE, AUXILIARY, INFINITIVE = range(11)
# The further kinds of word that phrases are made of.
SKIPPED, MODIFIER, NUMBER, POSSESSIVE, OPEN, CLOSE, TO, MODAL, BASE, PRESENT, GERUND, PAST, PARTICIPLE = range(11, 24)
BE, HAVE, DO = 1, 2, 3

_BY_TAG = {
    SKIPPED: "RB RBR RBS RP `` '' HYPH", MODIFIER: "DT PDT PRP$ JJ JJR JJS AFX",
    NUMBER: "CD LS SYM $ FW NN NNS NNP NNPS",  # a noun outside the terms is a unit or a label
    POSSESSIVE: "POS", NAMELESS: "PRP EX", PREPOSITION: "IN", RELATIVE: "WDT WP", COMMA: ",", CONJUNCTION: "CC",
    MODAL: "MD", BASE: "VB", PRESENT: "VBP VBZ", GERUND: "VBG", PAST: "VBD", PARTICIPLE: "VBN",
}  # fmt: skip
_BY_LEMMA = {
    SKIPPED: "such", TO: "to", RELATIVE: "that", OPEN: "( [", CLOSE: ") ]",
    BREAK: "; although because if so though unless whereas whereby wherein whether while",
}  # fmt: skip


class Phrases(NamedTuple):
    """In the order of the text, with what stands in brackets moved out of the way and a BREAK between sentences."""

    kinds: NDArray[np.uint8]
    heads: NDArray[np.int64]  # the token of the head noun, the main verb or the preposition
    finite: NDArray[np.bool_]  # of a verb phrase: it is more than a bare participle or infinitive


def parse(tokens: Tokens, heads: NDArray[np.int64], listed: NDArray[np.bool_]) -> Phrases:
    """`heads` are the last tokens of the terms. One that is `listed` gives way to the last of its coordination."""

    def has_lemma(words: str) -> NDArray[np.bool_]:
        return pc.is_in(tokens.lemmas, pa.array(words.split())).to_numpy(zero_copy_only=False)

    kinds = np.full(len(tokens.tags), BREAK, np.uint8)
    for kind, tags in _BY_TAG.items():
        kinds[tag_set(*tags.split())[tokens.tags]] = kind
    for kind, lemmas in _BY_LEMMA.items():
        kinds[has_lemma(lemmas)] = kind
    helpers = np.select([has_lemma("be"), has_lemma("have"), has_lemma("do")], [BE, HAVE, DO])

    words = np.where(tokens.chunks == OUTSIDE, kinds[tokens.entries], SKIPPED)
    words[heads] = NOUN
    in_list = np.zeros(len(words), bool)
    in_list[heads] = listed
    order = np.argsort(_depths(words, tokens.sentence_bounds), kind="stable")
    order = order[words[order] != SKIPPED]
    sentences = np.repeat(np.arange(len(tokens.sentence_bounds) - 1), np.diff(tokens.sentence_bounds))[order]
    order = np.insert(order, np.append(np.flatnonzero(np.diff(sentences)) + 1, len(order)), -1)
    words, helpers, in_list = (np.append(row, 0)[order] for row in (words, helpers[tokens.entries], in_list))
    found, places, finite = _group(words, helpers, in_list)
    return Phrases(found, order[places], finite)


@kernel
def _depths(words: NDArray, sentences: NDArray) -> NDArray:
    """How deep in brackets each word is. A bracket counts as inside."""
    depths = np.zeros(len(words), np.uint8)
    for sentence in range(len(sentences) - 1):
        depth = 0
        for token in range(sentences[sentence], sentences[sentence + 1]):
            depth += words[token] == OPEN
            depths[token] = min(depth, 255)
            depth -= words[token] == CLOSE and depth > 0
    return depths


@kernel
def _group(words: NDArray, helpers: NDArray, in_list: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """`words` ends in a BREAK, so every other word has a next."""
    kinds, heads, finite = (
        np.empty(len(words), np.uint8),
        np.empty(len(words), np.int64),
        np.empty(len(words), np.bool_),
    )
    count, at, listing = 0, 0, False
    while at < len(words):
        word, after = words[at], words[min(at + 1, len(words) - 1)]
        kind, tensed = word, False
        if word == NOUN:
            listing = in_list[at] != 0
            kind = SKIPPED if listing or after == POSSESSIVE else NOUN
        elif word in (COMMA, CONJUNCTION):
            kind = SKIPPED if listing else word
        elif word in (MODIFIER, NUMBER, POSSESSIVE):
            label = word == NUMBER and words[at - 1] == NOUN  # the housing 12
            kind = SKIPPED if listing or label or after in (MODIFIER, NUMBER, NOUN) else NAMELESS
        else:
            listing = False
            if word == TO and after != BASE:
                kind = PREPOSITION
            elif word >= TO:
                kind, at, tensed = _verb_phrase(words, helpers, at)
            elif word in (OPEN, CLOSE):
                kind = BREAK
        if kind != SKIPPED:
            kinds[count], heads[count], finite[count] = kind, at, tensed
            count += 1
        at += 1
    return kinds[:count], heads[:count], finite[:count]


@kernel
def _verb_phrase(words: NDArray, helpers: NDArray, start: int) -> tuple[int, int, bool]:
    """The kind of the verb phrase that starts here, the place of its main verb, and whether it is finite."""
    main = start
    while words[main + 1] >= BASE and (
        words[main] in (TO, MODAL)
        or (helpers[main] == BE and words[main + 1] >= GERUND)
        or (helpers[main] == HAVE and words[main + 1] >= PAST)
        or (helpers[main] == DO and words[main + 1] == BASE)
    ):
        main += 1
    finite = words[start] in (MODAL, BASE, PRESENT, PAST)
    if main == start and words[main] == PARTICIPLE and not helpers[main]:
        takes_object = words[main + 1] in (NOUN, MODIFIER)
        return ACTIVE if takes_object else PASSIVE, main, False
    if main > start and helpers[main - 1] == BE and words[main] >= PAST:
        return PASSIVE, main, finite
    if words[start] == TO:
        return INFINITIVE, main, False
    return AUXILIARY if helpers[main] in (BE, HAVE) or words[main] == MODAL else ACTIVE, main, finite
