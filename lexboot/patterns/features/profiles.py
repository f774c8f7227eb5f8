"""Profile the units of a batch. No Spark here."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.terms import spell
from lexboot.annotate.tokens import Tokens
from lexboot.annotate.words import matches, singulars
from lexboot.lexicon.forms import SHORT
from lexboot.patterns.connectors import coordinations
from lexboot.patterns.features.abbreviations import definitions
from lexboot.patterns.features.contexts import AS_HEAD, MODIFIED, Contexts, context_ids
from lexboot.patterns.features.merging import Partial
from lexboot.patterns.features.spans import Indices, Text, parts_of
from lexboot.patterns.mentions import groups

ARTICLES = "a an the"
POINTERS = "this these those such said other any each some various certain many all"
EXEMPLIFIERS = "such including include includes like selected e.g. e.g especially particularly"
GRADERS = "more most less very highly extremely relatively particularly so too moderately sufficiently quite"


def keys_of(terms: pa.Array, spellings: pa.Array) -> dict[str, pa.Array]:
    """A short word with a capital is a unit as written, but for a plural's s. Any other is its term."""
    cased = pa.array((pc.utf8_length(terms).to_numpy() <= SHORT) & matches(spellings, r"^\S*\p{Lu}\S*$"))
    singular = pc.replace_substring_regex(spellings.filter(cased), r"([A-Z][A-Z0-9]+)s$", r"\1")
    written = {"term": singulars(singular), "unit": singular}
    return {key: pc.replace_with_mask(terms, cased, values) for key, values in written.items()}


def profile(tokens: Tokens) -> list[Partial]:
    text = Text.of(tokens)
    long_first, long_end = definitions(text)
    return [_mentions(text, long_first, long_end), *_definitions(text, long_first, long_end), *_words(text)]


def _mentions(text: Text, long_first: Indices, long_end: Indices) -> Partial:
    first, end = text.tokens.phrases()
    opener = coordinations(text.tokens, first, end)
    phrase, start, stop = parts_of(text, first, end)
    # A long form is a phrase even where the chunker saw none, or several: carcinoma of the lung.
    last = long_end - 1
    added = ~np.isin(long_first << 32 | long_end, (start << 32 | stop)[np.isin(stop - 1, last, kind="table")])
    phrase = np.append(phrase, len(first) + np.arange(added.sum()))
    first, start = np.append(first, long_first[added]), np.append(start, long_first[added])
    end, stop = np.append(end, long_end[added]), np.append(stop, long_end[added])
    opener = np.append(opener, np.full(added.sum(), -1))

    rows, example, _ = groups(_span_hashes(text, start, stop))
    terms, forms = spell(text.tokens, start[example], stop[example])
    keys = keys_of(terms, forms)
    unit = keys["unit"].dictionary_encode().indices.to_numpy()[rows]
    opens, closes = (start == first[phrase]) | text.beside(text.is_tail, start, -1), stop == end[phrase]
    whole, modifier = opens & closes, opens & ~closes
    list_sizes = np.bincount(opener[opener >= 0], minlength=len(opener))
    documents = text.document(start)
    exemplifier = text.among(EXEMPLIFIERS)
    exemplified = text.beside(exemplifier, end - 1, 1)
    exemplified |= text.beside(text.among(", ("), end - 1, 1) & text.beside(exemplifier, end - 1, 2)
    counted = {
        "frequency": slice(None),
        "doc_frequency": groups(documents << 32 | unit)[1],
        "whole": whole,
        "head": closes & ~opens,
        "modifier": modifier,
        "listed": whole & ((opener >= 0) & (list_sizes[opener] >= 3))[phrase],
        "plural": text.tagged("NNS")[text.tokens.entries[stop - 1]],
        "definite": whole & text.beside(text.among(ARTICLES), first, -1)[phrase],
        "pointed": whole & text.beside(text.among(POINTERS), first, -1)[phrase],
        "relational": whole & text.beside(text.among("of thereof"), end - 1, 1)[phrase],
        "exemplified": closes & exemplified[phrase],
    }
    counts = {name: np.bincount(rows[where], minlength=len(example)) for name, where in counted.items()}

    contexts = Contexts(text)
    around, heads = contexts.around(first, end, opener), closes & ~opens & (stop - start == 1)
    whole_mention = np.zeros(len(first), np.int64)
    exact = np.flatnonzero(closes & (start == first[phrase]))
    whole_mention[phrase[exact]] = exact
    member, partner = contexts.partners(end, opener)
    member = whole_mention[member]
    # Patents repeat their lists, so a partner counts once in a document.
    once = groups(groups(documents[member] << 32 | unit[member])[0].astype(np.int64) << 32 | groups(partner)[0])[1]
    found = [
        (np.repeat(rows[whole], around.shape[1]), around[phrase[whole]].ravel()),
        (np.repeat(rows[heads], around.shape[1]), around[phrase[heads]].ravel() | AS_HEAD),
        (rows[modifier], context_ids(MODIFIED, contexts.words[text.tokens.entries[stop[modifier]]])),
        (rows[member[once]], partner[once]),
    ]
    row, context = (np.concatenate(column) for column in zip(*found, strict=True))
    row, context = row[context >= 0], context[context >= 0]
    return Partial.of(keys | {"form": forms} | counts, row, context)


def _span_hashes(text: Text, start: Indices, stop: Indices) -> NDArray[np.int64]:
    """Equal for spans with the same spellings and spacing, so that only one of them need be spelt."""
    tokens = text.tokens
    spelling = tokens.spellings.dictionary_encode().indices.to_numpy().astype(np.int64)[tokens.entries]
    spaced = np.diff(tokens.starts, prepend=0) != np.roll(pc.utf8_length(tokens.words).to_numpy()[tokens.entries], 1)
    hashes, left, place = spelling[start] + 1, np.arange(len(start)), 1
    while len(left := left[start[left] + place < stop[left]]):
        token, mixed = start[left] + place, hashes[left] * 0x2545F4914F6CDD1D
        hashes[left] = (mixed ^ mixed >> 29) + 2 * spelling[token] + spaced[token]
        place += 1
    return hashes


def _definitions(text: Text, first: Indices, end: Indices) -> list[Partial]:
    """Documents that define an abbreviation, counted for it and for its long form."""
    long, short = keys_of(*spell(text.tokens, first, end)), keys_of(*spell(text.tokens, end + 1, end + 2))
    columns = long | {"abbreviation": short["unit"], "short_term": short["term"], "document": text.document(first)}
    once = pa.table(columns).group_by(list(columns), use_threads=False).aggregate([])
    ones = np.ones(len(once), np.int64)
    return [
        Partial.of({name: once[name] for name in ("term", "unit", "abbreviation")} | {"definitions": ones}),
        Partial.of({"term": once["short_term"], "unit": once["abbreviation"], "defined": ones}),
    ]


def _words(text: Text) -> list[Partial]:
    """How often each word is written at all, which is how often a look-up would tag it."""
    tokens = text.tokens
    written = np.bincount(tokens.entries, minlength=len(tokens.words))
    after_grader = tokens.entries[1:][text.among(GRADERS)[tokens.entries[:-1]] & (np.diff(text.sentence) == 0)]
    graded = np.bincount(after_grader, minlength=len(written))
    as_written = pa.table(keys_of(singulars(tokens.words), tokens.words) | {"written": written})
    cased = as_written.filter(pc.field("unit") != pc.field("term"))
    return [
        Partial.of({"term": text.singular, "unit": text.singular, "written": written, "graded": graded}),
        Partial.of({name: cased[name] for name in cased.column_names}),
    ]
