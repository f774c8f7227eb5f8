"""AutoSlog's templates (Riloff 1996; Thelen and Riloff 2002) over the shallow parse. No Spark here."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import Tokens
from lexboot.annotate.words import fold
from lexboot.compiled import kernel
from lexboot.patterns.connectors import coordinations
from lexboot.patterns.mentions import Mentions
from lexboot.patterns.pairs import Extractions
from lexboot.patterns.syntactic_phrases import (
    ACTIVE,
    AUXILIARY,
    BREAK,
    COMMA,
    CONJUNCTION,
    INFINITIVE,
    NAMELESS,
    NOUN,
    PASSIVE,
    PREPOSITION,
    RELATIVE,
    parse,
)

# A template is its pattern's name, and a row of phrases. X is the noun phrase that is extracted. In the name,
# {} takes the head of each of the other phrases in turn.
X = -1
SUBJECT_TEMPLATES = {  # the first phrase is the subject of the second, wherever it stands
    "<X> {}[passive]": (X, PASSIVE),
    "<X> {}[active]": (X, ACTIVE),
    "<X> {}[active] {}": (X, ACTIVE, NOUN),
    "<X> {}[active] to {}": (X, ACTIVE, INFINITIVE),
    "<X> {}[passive] to {}": (X, PASSIVE, INFINITIVE),
    "<X> {}[auxiliary] {}": (X, AUXILIARY, NOUN),
    "{} {}[auxiliary] <X>": (NOUN, AUXILIARY, X),
}
ADJACENT_TEMPLATES = {
    "{}[active] <X>": (ACTIVE, X),
    "to {} <X>": (INFINITIVE, X),
    "{}[active] to {} <X>": (ACTIVE, INFINITIVE, X),
    "{}[passive] to {} <X>": (PASSIVE, INFINITIVE, X),
    "{} {} <X>": (NOUN, PREPOSITION, X),
    "{}[active] {} <X>": (ACTIVE, PREPOSITION, X),
    "{}[passive] {} <X>": (PASSIVE, PREPOSITION, X),
    "to {} {} <X>": (INFINITIVE, PREPOSITION, X),
}


def whole_phrases(tokens: Tokens) -> Mentions:
    return Mentions.of(tokens, *tokens.phrases())


def head_nouns(tokens: Tokens) -> Mentions:
    """Each phrase, known by the last word of its term."""
    phrases = whole_phrases(tokens)

    def last_words(strings: pa.DictionaryArray) -> pa.DictionaryArray:
        return pc.replace_substring_regex(strings.dictionary, "^.* ", "").dictionary_encode().take(strings.indices)

    return Mentions(tokens, phrases.first, phrases.end, last_words(phrases.terms), last_words(phrases.forms))


def extractions(phrases: Mentions) -> Extractions:
    """The members of a coordination share its place in the sentence."""
    tokens, heads, numbers = phrases.tokens, phrases.end - 1, np.arange(len(phrases.end))
    openers = coordinations(tokens, phrases.first, phrases.end)
    groups = np.where(openers < 0, numbers, openers)
    last = np.zeros(len(groups), np.int64)
    np.maximum.at(last, groups, numbers)
    leaders = heads[last[groups]]
    parsed = parse(tokens, heads, leaders != heads)
    kinds, places = np.append(parsed.kinds, [BREAK, BREAK]), np.arange(len(parsed.kinds))
    subjects = _subjects(parsed.kinds, parsed.finite)
    lemmas = fold(tokens.lemmas).dictionary_encode()
    lemma_numbers = lemmas.indices.to_numpy().astype(np.int64)

    names: list[pa.StringArray] = []
    patterns, mentions = [], []
    for templates, firsts in ((SUBJECT_TEMPLATES, subjects), (ADJACENT_TEMPLATES, places - 1)):
        for name, template in templates.items():
            wanted = [NOUN if kind == X else kind for kind in template]
            seconds = np.flatnonzero(kinds == wanted[1])
            rows = np.stack([firsts[seconds], seconds, seconds + 1][: len(template)])
            rows = parsed.heads[rows[:, np.equal(kinds[rows].T, wanted).all(axis=1)]]
            words = lemma_numbers[tokens.entries[np.delete(rows, template.index(X), axis=0)]]
            distinct, pattern = _named(name, words, lemmas.dictionary)
            extracted, members = _members(rows[template.index(X)], leaders)
            patterns.append(pattern[extracted] + sum(map(len, names)))
            names.append(distinct)
            mentions.append(members)
    return Extractions(pa.concat_arrays(names), np.concatenate(patterns), phrases.term_ids[np.concatenate(mentions)])


def _named(name: str, words: NDArray[np.int64], lemmas: pa.StringArray) -> tuple[pa.StringArray, NDArray[np.int32]]:
    """The distinct patterns of a template that has one or two rows of words, and the number of each column's."""
    encoded = pa.array(words[0] * len(lemmas) + words[-1]).dictionary_encode()
    distinct = np.divmod(encoded.dictionary.to_numpy(), len(lemmas))
    opening, *rest = name.split("{}")
    pieces = [piece for row, text in zip(distinct, rest, strict=False) for piece in (lemmas.take(row), text)]
    return pc.binary_join_element_wise(opening, *pieces, ""), encoded.indices.to_numpy()


def _members(slots: NDArray[np.int64], leaders: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Every (place in `slots`, place in `leaders`) at which the two are equal."""
    order = np.argsort(leaders, kind="stable")
    starts, ends = (np.searchsorted(leaders[order], slots, side) for side in ("left", "right"))
    extracted = np.repeat(np.arange(len(slots)), ends - starts)
    return extracted, order[np.arange(len(extracted)) + (ends - np.cumsum(ends - starts))[extracted]]


@kernel
def _subjects(kinds: NDArray, finite: NDArray) -> NDArray:
    """For each verb phrase, the place of its subject, or -1.

    A clause's subject is its latest noun phrase that no verb or preposition governs. A relative pronoun
    or a bare participle refers to the noun phrase before it, and joined verbs share a subject.
    """
    subjects = np.full(len(kinds), -1, np.int64)
    subject, taken, latest = -1, False, -1  # `latest` is the subject of the verb before
    for at, kind in enumerate(kinds):
        before = kinds[at - 1]  # the last phrase of all is a BREAK
        if kind == BREAK:
            subject = latest = -1
        elif kind in (NOUN, NAMELESS) and before != PREPOSITION and before < ACTIVE:
            subject, taken = at, False
        elif kind in (ACTIVE, PASSIVE, AUXILIARY):
            if before == RELATIVE:
                latest = at - 2 - (kinds[at - 2] == COMMA)
            elif before == CONJUNCTION and latest >= 0 and (taken or not finite[at]):
                pass
            elif not finite[at]:
                latest = at - 1 - (before == COMMA and kind == PASSIVE)
            else:
                subject = at - 1 if taken and before == NOUN else subject
                latest, taken = subject, True
            subjects[at] = latest = max(latest, -1)
    return subjects
