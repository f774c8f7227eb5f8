"""Training and scoring the fast tagger: an averaged perceptron with a margin."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from lexboot.annotate import features
from lexboot.annotate.augmentation import altered_copy
from lexboot.annotate.characters import Bytes, Int
from lexboot.annotate.conllu import TAG_NUMBERS, Sentence, as_arrays, read_conllu
from lexboot.annotate.features import (
    CONTEXT_FEATURES,
    SURE,
    SURE_BIT,
    WORD,
    WORD_FEATURES,
    Ints,
    Lexicon,
    Table,
    context_keys,
    mix,
    row_of,
    slot_of,
    word_at,
    word_key,
)
from lexboot.annotate.lemmas import INFLECTED, uninflect
from lexboot.annotate.tagger import FORMAT, TAG_COUNT, VERBS, WIDTH, FastTagger
from lexboot.annotate.vocabulary import refine, vocabulary_of
from lexboot.compiled import kernel

FOLDS = 10
MARGIN = 30
DROPOUT = 12  # in 128: the share of features hidden from each decision
MOST_FEATURES = 1 << 21  # in training; later ones are ignored
KEPT_FEATURES = 200_000  # the strongest, in the saved model


def _lexicon(words: Ints, tags: Bytes, files: NDArray[np.int64], file_count: int) -> Lexicon:
    """From the key, tag and file of each token."""
    keys, rows = np.unique(np.append(np.int32(-1), words), return_inverse=True)
    counts = np.bincount(rows[1:] * TAG_COUNT + tags, minlength=len(keys) * TAG_COUNT).reshape(len(keys), -1)
    totals = counts.sum(axis=1, keepdims=True)
    commonest = np.argsort(-counts, axis=1, kind="stable")[:, :3]
    common = np.take_along_axis(counts, commonest, axis=1)
    usages = ((commonest + 1) * (common * 30 > totals)) @ [1, 1 << 8, 1 << 16]
    sure = (common[:, 0] >= 100) & (common[:, 0] >= 0.997 * totals[:, 0])
    by_file = np.bincount(rows[1:] * file_count + files, minlength=len(keys) * file_count).reshape(len(keys), -1)
    shares = np.log(by_file / np.maximum(by_file.sum(axis=0), 1) + 0.5 / (len(words) + 1))
    styles = np.maximum(8 * (shares - shares.max(axis=1, keepdims=True)), -127)
    return Lexicon(keys, (usages + sure * SURE_BIT).astype(np.int32), styles.astype(np.int8))


def _lemma_exceptions(sentences: Iterable[Sentence]) -> list[tuple[str, str]]:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for form, tag, lemma in sentence:
            if INFLECTED[TAG_NUMBERS[tag]] and lemma.isalpha():
                seen[form.lower()][lemma.lower()] += 1
    usual = {form: lemmas.most_common(1)[0][0] for form, lemmas in seen.items()}
    return sorted((form, lemma) for form, lemma in usual.items() if lemma != uninflect(form))


@kernel
def _epoch(
    attributes: Ints, ids: Ints, gold: Bytes, sentences: NDArray[np.int64], styles: Ints, order: NDArray[np.int64],
    table: Table, weights: NDArray[np.int16], timed: NDArray[np.float32], step: int, rows: int,
) -> tuple[int, int]:  # fmt: skip
    """One pass. `timed` sums each update times its step, from which the average weights follow."""
    tags, scores = np.empty(len(gold), np.uint8), np.empty(WIDTH, np.int32)
    keys = np.empty(CONTEXT_FEATURES + len(WORD_FEATURES), np.int64)
    found = np.empty(len(keys), np.int64)
    for sentence in order:
        first, end, verb = sentences[sentence], sentences[sentence + 1], -1
        for token in range(first, end):
            choice: Int = attributes[ids[token], SURE] - 1
            right: Int = np.int64(gold[token])
            if choice < 0:
                step += 1
                context_keys(attributes, ids, tags, token, first, end, verb, np.int64(styles[sentence]), keys)
                for feature in range(len(WORD_FEATURES)):
                    word = word_at(ids, token + WORD_FEATURES[feature, 0], first, end, len(attributes) - 1)
                    keys[CONTEXT_FEATURES + feature] = word_key(attributes, word, feature)
                for feature in range(len(keys)):
                    hidden = mix(mix(step, feature), 0) & 127 < DROPOUT
                    found[feature] = -1 if hidden else row_of(table, keys[feature])
                for tag in range(WIDTH):
                    scores[tag] = 0
                row: Int
                for row in found:
                    if row > 0:
                        for tag in range(WIDTH):
                            scores[tag] += weights[row, tag]
                rival = int(right == 0)
                for tag in range(TAG_COUNT):
                    if tag != right and scores[tag] > scores[rival]:
                        rival = tag
                choice = right if scores[right] > scores[rival] else rival
                for feature in range(len(keys) if scores[right] - scores[rival] < MARGIN else 0):
                    row = found[feature]
                    if row == 0 and rows < len(weights):
                        row, rows = rows, rows + 1
                        table[slot_of(table, keys[feature])] = keys[feature] << 32 | row
                    if row > 0:
                        weights[row, right] += 1
                        weights[row, rival] -= 1
                        timed[row, right] += step
                        timed[row, rival] -= step
            tags[token] = choice
            if VERBS[choice]:
                verb = choice
    return step, rows


def _examples(treebanks: Sequence[list[Sentence]]) -> tuple[Lexicon, tuple]:
    """The whole lexicon, and _epoch's view of the sentences and their altered copies.

    Each fold is described with a lexicon of the other folds, so training meets unknown words as use does.
    """
    random = Random(0)
    placed = [
        (version, file, at * FOLDS // len(treebank), version is sentence)
        for file, treebank in enumerate(treebanks)
        for at, sentence in enumerate(treebank)
        for version in (sentence, altered_copy(sentence, random))
        if version
    ]
    sentences, *columns = zip(*placed, strict=True)
    segments, gold = as_arrays(sentences)
    bounds = segments.sentence_bounds
    files, folds, original = (np.repeat(column, np.diff(bounds)) for column in columns)
    vocabulary = vocabulary_of(segments)
    described = features.describe(vocabulary)
    words = described[vocabulary.ids, WORD]
    counted = original | ~np.isin(words, words[original])

    def lexicon_of(chosen: NDArray[np.bool_]) -> Lexicon:
        return _lexicon(words[chosen], gold[chosen], files[chosen], len(treebanks))

    ids, sources, source_folds = refine(vocabulary.ids, folds.astype(np.uint8))
    attributes = described[np.append(sources, -1)]
    styles, guessed = np.empty(len(sentences), np.int32), np.empty(len(sentences), np.int32)
    for fold in range(FOLDS):
        lexicon, recalled = lexicon_of(counted & (folds != fold)), described.copy()
        features.recall(recalled, features.index(lexicon.keys), lexicon.usages)
        attributes[:-1][source_folds == fold] = recalled[sources[source_folds == fold]]
        features.styles_of(recalled, vocabulary.ids, bounds, lexicon.styles, guessed)
        np.copyto(styles, guessed, where=folds[bounds[:-1]] == fold)
    return lexicon_of(counted), (attributes, ids, gold, bounds, styles)


def train(paths: Sequence[Path], epochs: int, progress: Callable[[range], Iterable[int]] = iter) -> bytes:
    """A file of weights learned from CoNLL-U files. The same files in the same order give the same weights."""
    treebanks = [read_conllu(path) for path in paths]
    lexicon, (attributes, ids, gold, bounds, styles) = _examples(treebanks)
    table = np.zeros(2 * MOST_FEATURES, np.int64)
    weights, timed = (
        np.zeros((MOST_FEATURES, WIDTH), np.int16),
        np.zeros((MOST_FEATURES, TAG_COUNT), np.float32),
    )
    step, rows = 1, 1
    for epoch in progress(range(epochs)):
        order = np.random.RandomState(epoch).permutation(len(styles))
        step, rows = _epoch(attributes, ids, gold, bounds, styles, order, table, weights, timed, step, rows)
    average = weights[:rows, :TAG_COUNT] - timed[:rows] / np.float32(step)
    keys = np.zeros(rows, np.int32)
    keys[table[table != 0] & 0xFFFFFFFF] = table[table != 0] >> 32
    kept = np.append(0, 1 + np.argsort(-np.abs(average[1:]).sum(axis=1), kind="stable")[:KEPT_FEATURES])
    scaled = np.rint(average[kept] * (127 / max(np.abs(average).max(), 1))).astype(np.int8)
    lemmas = np.array(_lemma_exceptions(sentence for treebank in treebanks for sentence in treebank), str)
    saved = io.BytesIO()
    np.savez_compressed(
        saved, format=FORMAT, keys=keys[kept], weights=np.ascontiguousarray(scaled.T), lemmas=lemmas,
        words=lexicon.keys, usages=lexicon.usages, styles=lexicon.styles,
    )  # fmt: skip
    return saved.getvalue()


def score(path: Path, model: Path | None = None) -> tuple[int, int]:
    """How many of a treebank's words get their tag, and how many there are. Sentences are tagged one by one."""
    segments, gold = as_arrays(read_conllu(path))
    tags = FastTagger(model).tag(vocabulary_of(segments), segments.sentence_bounds)
    return int((tags == gold).sum()), len(gold)
