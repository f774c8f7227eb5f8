"""From tagged words to Tokens: the spellings and chunks that every tagger shares."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.characters import Bytes
from lexboot.annotate.chunker import chunk
from lexboot.annotate.tokeniser import Segments
from lexboot.annotate.tokens import Tokens, tag_set
from lexboot.annotate.vocabulary import Vocabulary, refine, vocabulary_of
from lexboot.annotate.words import matches, spellings_of

_NAMING = tag_set("NN", "NNS", "NNP", "NNPS", "SYM", "CD", "LS", "FW", "JJ")

# Given the spellings and tags of the entries, and each token's entry, returns the entries' lemmas.
Lemmatiser = Callable[[pa.Array, Bytes, NDArray[np.int32]], pa.Array]


def assemble(segments: Segments, vocabulary: Vocabulary, tags: Bytes, lemmatiser: Lemmatiser) -> Tokens:
    """Make an entry of each pair of word and tag, spell it, and find the chunks."""
    entries, ids, tags = refine(vocabulary.ids, tags)
    words, shouted = vocabulary.words.take(ids), vocabulary.shouted[ids]
    function_word = ~_NAMING[tags] & matches(words, "^[A-Z][a-z]?$")  # In, As and A, unless they are nouns
    spellings = spellings_of(words, shouted | function_word)
    chunks = chunk(words, spellings, tags, entries, segments.sentence_bounds)
    lemmas = lemmatiser(spellings, tags, entries)
    return Tokens(words, spellings, lemmas, tags, entries, segments.starts, chunks, *segments[2:])


def from_tagged(segments: Segments, tags: Bytes, lemmas: pa.Array) -> Tokens:
    """Tokens from another tagger's words, with one tag (an index into TAGS) and one lemma for each token."""
    plain = vocabulary_of(segments)
    encoded = pc.dictionary_encode(lemmas)
    pairs = plain.ids.astype(np.int64) * len(encoded.dictionary) + encoded.indices.to_numpy()
    _, firsts, ids = np.unique(pairs, return_index=True, return_inverse=True)
    words = plain.ids[firsts]
    vocabulary = Vocabulary(plain.words.take(words), plain.shouted[words], ids.astype(np.int32))
    return assemble(
        segments,
        vocabulary,
        tags,
        lambda _, __, entries: lemmas.take(np.unique(entries, return_index=True)[1]),
    )
