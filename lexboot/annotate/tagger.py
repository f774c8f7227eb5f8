"""The fast tagger: a greedy left-to-right linear model over hashed features, with weights of one byte."""

import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import xxhash
from numpy.typing import NDArray

from lexboot.annotate import features
from lexboot.annotate.assembly import assemble
from lexboot.annotate.characters import Bytes
from lexboot.annotate.features import (
    CONTEXT_FEATURES,
    SURE,
    WORD_FEATURES,
    Ints,
    Lexicon,
    Table,
    context_keys,
    row_of,
    word_key,
)
from lexboot.annotate.lemmas import lemmatise
from lexboot.annotate.tokeniser import segment
from lexboot.annotate.tokens import TAGS, Tokens, tag_set
from lexboot.annotate.vocabulary import Vocabulary, vocabulary_of
from lexboot.compiled import kernel
from lexboot.errors import LexbootError

SHIPPED = Path(__file__).parent / "model" / "tagger.npz"
FORMAT = 1  # of the weights file; changes with the features
TAG_COUNT = len(TAGS)
WIDTH = 64  # weights in a row: one cache line
CACHED_WORDS = 1 << 14
VERBS = tag_set("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "TO", "WDT")


@kernel
def _tag(
    attributes: Ints, ids: Ints, sentences: NDArray[np.int64], styles: Ints, table: Table, weights: NDArray[np.int8],
    sums: NDArray[np.int16], owners: Ints, ahead: NDArray[np.int16], keys: Table, tags: Bytes,
) -> None:  # fmt: skip
    """`sums` caches what a word adds to the scores at each of five places; `ahead` is a ring of scores."""
    for sentence in range(len(sentences) - 1):
        first, end, verb = sentences[sentence], sentences[sentence + 1], np.int64(-1)
        for reading in range(first - 2, end + 2):
            word = ids[reading] if first <= reading < end else len(attributes) - 1
            slot = word & (CACHED_WORDS - 1)
            if owners[slot] != word:
                owners[slot] = word
                for place in range(5):
                    for tag in range(WIDTH):
                        sums[slot, place, tag] = 0
                for feature in range(len(WORD_FEATURES)):
                    keys[feature] = row_of(table, word_key(attributes, word, feature))
                for feature in range(len(WORD_FEATURES)):
                    row, place = keys[feature], WORD_FEATURES[feature, 0] + 2
                    for tag in range(WIDTH):
                        sums[slot, place, tag] += weights[row, tag]
            for tag in range(WIDTH):
                ahead[(reading + 2) & 7, tag] = sums[slot, 0, tag]
            for place in range(1, 5):
                target = (reading + 2 - place) & 7
                for tag in range(WIDTH):
                    ahead[target, tag] += sums[slot, place, tag]
            token = reading - 2
            if token < first:
                continue
            choice = attributes[ids[token], SURE] - 1
            if choice < 0:
                context_keys(attributes, ids, tags, token, first, end, verb, np.int64(styles[sentence]), keys)
                for feature in range(CONTEXT_FEATURES):
                    keys[feature] = row_of(table, keys[feature])
                for feature in range(CONTEXT_FEATURES):
                    row = keys[feature]
                    for tag in range(WIDTH):
                        ahead[token & 7, tag] += weights[row, tag]
                best = np.int32(-(1 << 30))
                for tag in range(TAG_COUNT):
                    best = max(best, np.int32(ahead[token & 7, tag] * WIDTH + (WIDTH - 1 - tag)))
                choice = WIDTH - 1 - (best & (WIDTH - 1))
            tags[token] = choice
            if VERBS[choice]:
                verb = choice


class FastTagger:
    def __init__(self, model: Path | None = None) -> None:
        path = model or SHIPPED
        try:
            with np.load(path) as file:
                if file["format"] != FORMAT:
                    raise ValueError(file["format"])
                self._lexicon = Lexicon(file["words"], file["usages"], file["styles"])
                self._lemmas = dict(file["lemmas"].tolist())
                keys, weights = file["keys"], file["weights"]
        except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
            cause = error.strerror if isinstance(error, OSError) else "not weights for this version of lexboot"
            raise LexbootError(f"{path}: {cause}. Name a file written by `lexboot tagger train`.") from error
        self._weights = np.zeros((len(keys), WIDTH), np.int8)
        self._weights[:, : len(weights)] = weights.T
        self._features, self._words = features.index(keys), features.index(self._lexicon.keys)
        self.fingerprint = xxhash.xxh3_64_hexdigest(path.read_bytes())

    def tag(self, vocabulary: Vocabulary, sentences: NDArray[np.int64]) -> Bytes:
        """The tag of each token."""
        attributes, ids = features.describe(vocabulary), vocabulary.ids
        features.recall(attributes, self._words, self._lexicon.usages)
        styles, tags = np.empty(len(sentences), np.int32), np.empty(len(ids), np.uint8)
        features.styles_of(attributes, ids, sentences, self._lexicon.styles, styles)
        sums, owners = np.empty((CACHED_WORDS, 5, WIDTH), np.int16), np.full(CACHED_WORDS, -1, np.int32)
        ahead, keys = np.zeros((8, WIDTH), np.int16), np.empty(len(WORD_FEATURES), np.int64)
        _tag(attributes, ids, sentences, styles, self._features, self._weights, sums, owners, ahead, keys, tags)
        return tags

    def __call__(self, texts: pa.Array) -> Tokens:
        segments = segment(texts)
        vocabulary = vocabulary_of(segments)
        tags = self.tag(vocabulary, segments.sentence_bounds)
        return assemble(segments, vocabulary, tags, lambda spellings, tags, _: lemmatise(spellings, tags, self._lemmas))
