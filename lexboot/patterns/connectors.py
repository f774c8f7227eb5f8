"""Find coordinations: noun phrases joined by commas, semicolons and conjunctions. No Spark here."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import Tokens, tag_set
from lexboot.compiled import kernel
from lexboot.patterns.mentions import Mentions

SEPARATOR = " | "  # between the terms in a pattern's name
CONJUNCTIONS = ["and", "or", "and/or", "nor", "&", "and-or"]
SUBORDINATORS = ["although", "because", "if", "that", "whereas", "wherein", "whether", "while"]

OTHER, COMMA, CONJUNCTION, MODIFIER, NUMBER, OPEN, CLOSE, PREPOSITION, VERB, SUBORDINATOR = range(10)
MAX_DEPTH = 8  # of brackets that are followed


def coordinations(tokens: Tokens, first: NDArray[np.int64], end: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each of these phrases, the index of the phrase that opens its coordination, or -1 if it is in none."""
    roles = np.full(len(tokens.tags), OTHER, np.uint8)
    roles[tag_set("DT", "PRP$", "JJ", "JJR")[tokens.tags]] = MODIFIER
    roles[tag_set("CD", "LS")[tokens.tags]] = NUMBER
    roles[tag_set("IN", "TO")[tokens.tags]] = PREPOSITION
    roles[tag_set("VBZ", "VBP", "VBD", "MD")[tokens.tags]] = VERB
    roles[tag_set("WDT", "WP", "WRB")[tokens.tags]] = SUBORDINATOR
    by_spelling = {COMMA: ",;", CONJUNCTION: CONJUNCTIONS, SUBORDINATOR: SUBORDINATORS, OPEN: "([", CLOSE: ")]"}
    for role, words in by_spelling.items():
        roles[pc.is_in(tokens.spellings, pa.array(list(words))).to_numpy(zero_copy_only=False)] = role
    return _link(roles[tokens.entries], tokens.sentence_bounds, first, end)


@kernel
def _link(roles: NDArray, sentences: NDArray, first: NDArray, end: NDArray) -> NDArray:
    """Between two members stand connectors, and at most brackets, numerals, determiners and adjectives.

    A list needs a conjunction or a third member, since a lone comma mostly ends a clause. The member
    after the conjunction is the last, unless another conjunction follows it at once.

    Two connectors join no terms: the comma after a sentence's opening (`In one embodiment, water and ...`),
    and one before the subject of a further clause (`was added to water and the mixture was stirred`).
    """
    opener = np.full(len(first), -1, np.int64)
    sound = np.zeros(len(first), np.bool_)
    # For each depth of brackets: the last member, the list's size, and the connectors seen since.
    last, size = np.empty(MAX_DEPTH, np.int64), np.empty(MAX_DEPTH, np.int64)
    comma, conjunction, closed = (
        np.zeros(MAX_DEPTH, np.bool_),
        np.zeros(MAX_DEPTH, np.bool_),
        np.zeros(MAX_DEPTH, np.bool_),
    )
    phrase = 0
    for sentence in range(len(sentences) - 1):
        token, depth = sentences[sentence], 0
        last[0] = -1
        opening, has_verb = roles[token] == PREPOSITION, False
        while token < sentences[sentence + 1]:
            if phrase < len(first) and first[phrase] == token:
                connected = comma[depth] or conjunction[depth]
                joins = connected and not (closed[depth] and comma[depth])
                is_subject = end[phrase] < sentences[sentence + 1] and roles[end[phrase]] == VERB
                if last[depth] >= 0 and joins and not (has_verb and is_subject):
                    opener[phrase] = opener[last[depth]]
                    size[depth] += 1
                    closed[depth] = conjunction[depth]
                    sound[opener[phrase]] |= conjunction[depth] or size[depth] > 2
                else:
                    opener[phrase], size[depth], closed[depth] = phrase, 1, False
                    has_verb &= not connected  # it may open a clause's subject
                last[depth], comma[depth], conjunction[depth] = phrase, False, False
                token = end[phrase]
                phrase += 1
                continue
            role = roles[token]
            token += 1
            if role in (VERB, SUBORDINATOR):
                opening, has_verb = False, role == VERB
            if role == COMMA and opening and depth == 0:
                opening, last[depth] = False, -1
            elif role == COMMA:
                comma[depth] = True
            elif role == CONJUNCTION:
                conjunction[depth] = True
            elif role == OPEN and depth + 1 < MAX_DEPTH:
                depth += 1
                last[depth] = -1
            elif role == CLOSE and depth > 0:
                depth -= 1
            elif role != NUMBER and not (role == MODIFIER and (comma[depth] or conjunction[depth])):
                last[depth], comma[depth], conjunction[depth] = -1, False, False
    for phrase in range(len(first)):
        if not sound[opener[phrase]]:
            opener[phrase] = -1
    return opener


def coordination_names(phrases: Mentions) -> pa.StringArray:
    """Each coordination of two or more different terms, as its terms in sorted order."""
    opener = coordinations(phrases.tokens, phrases.first, phrases.end)
    inside = opener >= 0
    used, numbers = np.unique(phrases.numbers[inside], return_inverse=True)
    terms = phrases.terms.dictionary.take(used)
    order = pc.sort_indices(terms).to_numpy()
    groups, places = np.divmod(np.unique(opener[inside] * len(used) + np.argsort(order)[numbers]), len(used))
    bounds = np.append(np.flatnonzero(np.diff(groups, prepend=-1)), len(groups))
    lists = pa.ListArray.from_arrays(pa.array(bounds, pa.int32()), terms.take(order[places]))
    return pc.binary_join(lists.filter(np.diff(bounds) > 1), SEPARATOR)
