"""Tagged text written by hand, so that these tests depend on no tagger, and the families' plain definitions."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pyarrow as pa
from hypothesis import strategies as st

from lexboot.annotate.tokens import BEGIN, INSIDE, OUTSIDE, TAGS, Tokens
from lexboot.patterns.mentions import Mentions, content_ids

TAG_OF = {
    "the": "DT", "a": "DT", "of": "IN", "in": "IN", "with": "IN", "as": "IN", "that": "IN", "to": "TO", "and": "CC",
    "or": "CC", ",": ",", ";": ":", ".": ".", "(": "-LRB-", ")": "-RRB-", "which": "WDT", "it": "PRP", "may": "MD",
    "not": "RB", "'s": "POS", "other": "JJ", "12": "CD", "3.5": "CD", "is": "VBZ", "was": "VBD", "are": "VBP",
}  # fmt: skip
LEMMA_OF = {"is": "be", "was": "be", "are": "be"}

PIECES = [*TAG_OF, "[salt]", "[water]", "[acetic acid]", "[salt]", "[water]", "use/VB", "use/NN", "use/JJ"]
PIECES += ["used/VBN/use", "using/VBG/use", "has/VBZ/have"]
sentences = st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map(" ".join), max_size=12)


def tagged(*sentences):
    """One text. A token is word, word/TAG or word/TAG/lemma, a noun by default; terms stand in [brackets]."""
    rows, chunks, bounds, inside = [], [], [0], False
    for sentence in sentences:
        for piece in sentence.split():
            word, tag, lemma = [*piece.strip("[]").split("/"), None, None][:3]
            rows.append((word, TAGS.index(tag or TAG_OF.get(word, "NN")), lemma or LEMMA_OF.get(word, word)))
            chunks.append(BEGIN if piece[0] == "[" else INSIDE if inside else OUTSIDE)
            inside = chunks[-1] != OUTSIDE and piece[-1] != "]"
        bounds.append(len(rows))
    words, lemmas = (pa.array([row[column] for row in rows], pa.string()) for column in (0, 2))
    return Tokens(
        words=words,
        spellings=words,
        lemmas=lemmas,
        tags=np.array([row[1] for row in rows], np.uint8),
        entries=np.arange(len(rows), dtype=np.int32),
        starts=np.cumsum([0, *(len(row[0]) + 1 for row in rows)], dtype=np.int32)[:-1],
        chunks=np.array(chunks, np.uint8),
        sentence_bounds=np.array(bounds),
        text_bounds=np.array([0, len(rows)]),
    )


def phrases_of(tokens):
    return Mentions.of(tokens, *tokens.phrases())


def by_id(strings):
    return dict(zip(content_ids(strings).tolist(), strings.to_pylist(), strict=True))


def extracted(found, mentions):
    """(pattern, term) for each occurrence in an Extractions."""
    terms = by_id(mentions.terms.dictionary)
    return Counter(zip(found.names.take(found.numbers).to_pylist(), map(terms.get, found.term_ids), strict=True))


def slow_general(tokens):
    """Every window of the definition, counted by (pattern, term)."""
    lemmas = [lemma.lower() for lemma in tokens.lemmas.take(tokens.entries).to_pylist()]
    lemmas = ["<NUM>" if re.fullmatch(r"[\d.,]*\d[\d.,]*", lemma) else lemma for lemma in lemmas]
    tags = [TAGS[tag] for tag in tokens.tags[tokens.entries]]
    phrases, counts = phrases_of(tokens), Counter()
    spans = list(zip(phrases.first, phrases.end, phrases.terms.to_pylist(), strict=True))
    for start, stop in pairwise(tokens.sentence_bounds):
        for first, end, term in (span for span in spans if start <= span[0] < stop):
            for i, j in np.ndindex(4, 4):
                window = [*range(first - i, first), *range(end, end + j)]
                if i + j < 2 or window[0] < start or window[-1] >= stop:
                    continue
                if any(tags[w][:2] in ("NN", "VB") and lemmas[w] != "<NUM>" for w in window):
                    counts[" ".join([*lemmas[first - i : first], "<X>", *lemmas[end : end + j]]), term] += 1
    return counts


def slow_thresholds(counts, frequencies, limits):
    kept = {
        (pattern, term): count
        for (pattern, term), count in counts.items()
        if frequencies[term] >= limits.min_term_frequency and count >= limits.min_pair_count
    }
    sizes = Counter(pattern for pattern, _ in kept)
    return {pair: count for pair, count in kept.items() if sizes[pair[0]] >= limits.min_pattern_terms}


def pattern_frequencies(counts):
    totals = defaultdict(int)
    for (pattern, _), count in counts.items():
        totals[pattern] += count
    return dict(totals)


def published(store, family):
    """A family's tables: counts by (pattern, term), patterns' frequencies, and terms' rows."""
    terms, patterns, pairs = (store.table(f"{family}/{t}").to_pylist() for t in ("terms", "patterns", "cooccurrences"))
    term_of, pattern_of = {t["term_id"]: t["term"] for t in terms}, {p["pattern_id"]: p["pattern"] for p in patterns}
    counts = {(pattern_of[pair["pattern_id"]], term_of[pair["term_id"]]): pair["count"] for pair in pairs}
    frequencies = {pattern["pattern"]: pattern["frequency"] for pattern in patterns}
    assert (len(counts), len(frequencies), len(term_of)) == (len(pairs), len(patterns), len(terms)), "a row repeats"
    return counts, frequencies, {term["term"]: term for term in terms}
