"""The windows of lemmas around each term of a batch, as integers. No Spark here."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import TAGS, Tokens, tag_set
from lexboot.annotate.words import fold, matches
from lexboot.compiled import kernel
from lexboot.patterns.mentions import Mentions, content_ids
from lexboot.patterns.pairs import Admits, pair_table

Shape = tuple[int, int]  # the words before the term, and after it

REACH = 3
SHAPES = sorted(((i, j) for i in range(REACH + 1) for j in range(REACH + 1) if i + j >= 2), key=sum)
# A window extracts no more than any window inside it, so each round counts only around what has passed.
ROUNDS = [[shape for shape in SHAPES if sum(shape) in widths] for widths in ((2,), (3,), (4, 5, 6))]

SLOT, NUMBER = "<X>", "<NUM>"
NOUN_OR_VERB = tag_set(*(tag for tag in TAGS if tag.startswith(("NN", "VB"))))
BEYOND = -1  # the sentence


@dataclass(frozen=True)
class Windows:
    words: pa.StringArray  # distinct lemmas
    word_ids: NDArray[np.int64]
    # A column for each mention.
    term_ids: NDArray[np.int64]
    around: NDArray[np.int32]  # places in `words`: a row for each of w₋₃ w₋₂ w₋₁ w₁ w₂ w₃
    content: NDArray[np.uint8]  # a bit for each of those rows: the word is a noun or a verb

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        phrases = Mentions.of(tokens, *tokens.phrases())
        numeral = matches(tokens.lemmas, r"^[\d.,]*\d[\d.,]*$")
        lemmas = pc.if_else(pa.array(numeral), NUMBER, fold(tokens.lemmas)).dictionary_encode()
        steps = np.arange(REACH)[:, None]
        places = np.vstack([phrases.first - REACH + steps, phrases.end + steps])
        sentence = np.searchsorted(tokens.sentence_bounds, phrases.first, "right")
        within = (places >= tokens.sentence_bounds[sentence - 1]) & (places < tokens.sentence_bounds[sentence])
        entries = tokens.entries.take(places, mode="clip")
        around = np.where(within, lemmas.indices.to_numpy()[entries], BEYOND)
        content = np.packbits((NOUN_OR_VERB[tokens.tags] & ~numeral)[entries], axis=0, bitorder="little")[0]
        return cls(lemmas.dictionary, content_ids(lemmas.dictionary), phrases.term_ids, around, content)

    def pairs(self, round_: int, passed: Admits, wanted: NDArray[np.bool_]) -> Iterator[pa.Table]:
        """A row for each window of this round, unless a window inside it has failed an earlier round.

        One without a noun or verb is no pattern, but it is `seen`, since it may lie inside one.
        """
        earlier = [shape for shapes in ROUNDS[:round_] for shape in shapes]
        alive = self._passing(earlier, passed)
        for shape in ROUNDS[round_]:
            mentions = np.flatnonzero(self._candidates(shape, alive) & wanted)
            counts = self._has_content(shape, mentions)
            if round_ == len(ROUNDS) - 1:
                mentions, counts = mentions[counts], counts[counts]
            yield pair_table(self._ids(shape, mentions), self.term_ids[mentions], counts)

    def patterns(self, passed: Admits) -> Iterator[pa.Table]:
        """The names and frequencies of the patterns that have passed."""
        for shape, alive in self._passing(SHAPES, passed).items():
            mentions = np.flatnonzero(alive)
            mentions = mentions[self._has_content(shape, mentions)]
            ids = pa.array(self._ids(shape, mentions)).dictionary_encode()
            example = np.empty(len(ids.dictionary), np.int64)
            example[ids.indices.to_numpy()] = mentions
            words = [self.words.take(row[example]) for row in self.around[_rows(shape)]]
            yield pa.table(
                {
                    "pattern_id": ids.dictionary,
                    "pattern": pc.binary_join_element_wise(*words[: shape[0]], SLOT, *words[shape[0] :], " "),
                    "frequency": np.bincount(ids.indices.to_numpy()),
                }
            )

    def _passing(self, shapes: list[Shape], passed: Admits) -> dict[Shape, NDArray[np.bool_]]:
        alive: dict[Shape, NDArray[np.bool_]] = {}
        for shape in shapes:
            mentions = np.flatnonzero(self._candidates(shape, alive))
            alive[shape] = np.zeros(len(self.term_ids), bool)
            alive[shape][mentions] = passed(self._ids(shape, mentions))
        return alive

    def _candidates(self, shape: Shape, alive: dict[Shape, NDArray[np.bool_]]) -> NDArray[np.bool_]:
        """The mentions whose window fits in the sentence, and holds none that failed an earlier round."""
        fits = (self.around[_rows(shape)] != BEYOND).all(axis=0)
        for (before, after), passing in alive.items():
            if before <= shape[0] and after <= shape[1] and (before, after) not in ROUNDS[-1]:
                fits &= passing
        return fits

    def _has_content(self, shape: Shape, mentions: NDArray[np.int64]) -> NDArray[np.bool_]:
        rows = _rows(shape)
        return self.content[mentions] & ((1 << rows.stop) - (1 << rows.start)) != 0

    def _ids(self, shape: Shape, mentions: NDArray[np.int64]) -> NDArray[np.int64]:
        rows = _rows(shape)
        return _hash(self.word_ids.view(np.uint64), self.around, rows.start, rows.stop, mentions).view(np.int64)


def _rows(shape: Shape) -> slice:
    return slice(REACH - shape[0], REACH + shape[1])


@kernel
def _hash(word_ids: NDArray, around: NDArray, start: int, stop: int, mentions: NDArray) -> NDArray:
    """Of the words and the place of the slot alone. Each word is stirred in with SplitMix64's finaliser."""
    ids = np.full(len(mentions), start, np.uint64)
    for row in range(start, stop):
        for index, mention in enumerate(mentions):
            value = ids[index] ^ word_ids[around[row, mention]]
            value = (value ^ value >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            ids[index] = value ^ value >> np.uint64(31)
    return ids
