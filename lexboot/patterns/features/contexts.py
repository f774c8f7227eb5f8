"""Contexts of a phrase, as ids that can be read back.

From the top bit down, an id holds: whether the unit was only the phrase's head, the shape, two linking
words, and the hash of one more word. So no context's name has to be shuffled.
"""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.patterns.features.spans import NOUNS, Indices, Text
from lexboot.patterns.mentions import content_ids

SHAPES = ("{word} <X>", "{word} {links} <X>", "<X> {word}", "<X> {links} {word}", "<X> {word} (as a modifier)",
          "<X> and {word}")  # fmt: skip
BEFORE, GOVERNOR, AFTER, GOVERNED, MODIFIED, PARTNER = range(len(SHAPES))
NUMBER = "(number)"
_LINKING = """, ; : ( ) [ ] = % - / ' " 's and or and/or but not of in with to for by from as on at into
    than that which who where wherein when after before during between against without via through per over under
    within among upon about including like if while e.g. i.e."""
LINKS = ["", "…", NUMBER, *_LINKING.split()]
WORD_BITS, LINK_BITS = 45, 7
AS_HEAD = 1 << 62
REACH = 4  # tokens, to the governing word
PARTNERS = 3  # on each side


def word_ids(singulars: pa.Array | pa.ChunkedArray) -> NDArray[np.int64]:
    return content_ids(singulars) & ((1 << WORD_BITS) - 1)


def name_of(context: int, words: Mapping[int, str]) -> str:
    """`words` gives the words by their ids."""
    rest, word = divmod(context, 1 << WORD_BITS)
    shape, links = divmod(rest, 1 << 2 * LINK_BITS)
    linking = [LINKS[link] for link in divmod(links, 1 << LINK_BITS)]
    name = SHAPES[shape].format(
        word=words.get(word, "…") if word else ".", links=" ".join(linking[:: -1 if shape == GOVERNOR else 1])
    )
    return " ".join(name.split())


def context_ids(shape: int, words: NDArray[np.int64], links: NDArray[np.int64] | int = 0) -> NDArray[np.int64]:
    return (shape << 2 * LINK_BITS | links) << WORD_BITS | words


def shape_of(contexts: NDArray[np.int64]) -> NDArray[np.int64]:
    return contexts >> WORD_BITS + 2 * LINK_BITS


class Contexts:
    def __init__(self, text: Text) -> None:
        self.text = text
        singular = pc.if_else(pa.array(text.tagged("CD")), NUMBER, text.singular)
        self.words = word_ids(singular)
        passed = text.tagged("DT", "PRP$", "RB", "MD") | text.among("is are was were be been has have had such other")
        link = pc.index_in(singular, pa.array(LINKS)).fill_null(1).to_numpy().astype(np.int64)
        self.is_content = text.tagged(*NOUNS, "JJ", "AFX", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ") & ~passed
        self.links = link * ~passed

    def around(self, first: Indices, end: Indices, opener: Indices) -> NDArray[np.int64]:
        """Four contexts for each phrase, -1 where it has none. A list's members share what governs the list."""
        lead = np.where(opener >= 0, first[opener], first)
        governed = self._governing(GOVERNED, end - 1, 1)
        governed[:-1][(opener[:-1] >= 0) & (opener[:-1] == opener[1:])] = -1
        before = context_ids(BEFORE, self.text.beside(self.words, first, -1))
        after = context_ids(AFTER, self.text.beside(self.words, end - 1, 1))
        return np.column_stack([before, self._governing(GOVERNOR, lead, -1), after, governed])

    def _governing(self, shape: int, edge: Indices, step: int) -> NDArray[np.int64]:
        """The nearest content word, with at most two linking words on the way."""
        found, links, left = np.full(len(edge), -1), np.zeros(len(edge), np.int64), np.arange(len(edge))
        numbers = np.arange(1, len(self.words) + 1)
        for distance in range(1, REACH + 2):
            entry = self.text.beside(numbers, edge[left], step * distance) - 1
            left, entry = left[entry >= 0], entry[entry >= 0]
            reached = self.is_content[entry]
            found[left[reached]] = context_ids(shape, self.words[entry[reached]], links[left[reached]])
            left, link = left[~reached], self.links[entry[~reached]]
            links[left] = np.where(link > 0, links[left] << LINK_BITS | link, links[left])
            left = left[links[left] < 1 << 2 * LINK_BITS]
        return found

    def partners(self, end: Indices, opener: Indices) -> tuple[Indices, NDArray[np.int64]]:
        """Phrases, each with the head word of a near member of its coordination."""
        members = np.flatnonzero(opener >= 0)
        members = members[np.argsort(opener[members], kind="stable")]
        pairs = []
        for distance in range(1, PARTNERS + 1):
            together = opener[members[distance:]] == opener[members[:-distance]]
            pair = np.stack([members[distance:][together], members[:-distance][together]])
            pairs += [pair, pair[::-1]]
        phrase, partner = np.hstack(pairs)
        return phrase, context_ids(PARTNER, self.words[self.text.tokens.entries[end[partner] - 1]])
