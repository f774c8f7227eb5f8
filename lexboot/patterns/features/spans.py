"""The spans of a batch that may be terms: noun phrases, and the parts of them that end in a noun."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.annotate.tokens import BEGIN, INSIDE, OUTSIDE, TAGS, Tokens, tag_set
from lexboot.annotate.words import fold, matches, singulars

Indices = NDArray[np.int64]

_TAIL = r"-(?:\p{Ll}{2,}(?:ed|ing|ent|ant|ive)|free|like|rich|specific|type)"
_COMPOUND = rf"^(?P<stem>.*[\pL\d)])(?P<tail>{_TAIL})$"
NOUNS = ("NN", "NNS", "NNP", "NNPS", "FW")


@dataclass(frozen=True)
class Text:
    """Tokens with compounds such as `cocaine-induced` split in two, and what is looked up about each entry."""

    tokens: Tokens
    is_tail: NDArray[np.bool_]  # by entry: -induced

    @classmethod
    def of(cls, tokens: Tokens) -> "Text":
        compound = matches(tokens.spellings, _COMPOUND) & matches(tokens.words, _COMPOUND)
        known, added = len(compound), int(compound.sum())

        def extended(strings: pa.Array) -> pa.Array:
            parts = pc.extract_regex(strings.filter(compound), _COMPOUND)
            return pa.concat_arrays([strings, parts.field("stem"), parts.field("tail")])

        words, spellings = extended(tokens.words), extended(tokens.spellings)
        split = compound[tokens.entries]
        places = np.append(0, np.cumsum(1 + split))
        source = np.repeat(np.arange(len(tokens)), 1 + split)
        entries, starts, chunks = tokens.entries[source], tokens.starts[source], tokens.chunks[source]
        at = places[:-1][split]
        entries[at] = known + (np.cumsum(compound) - 1)[entries[at]]
        entries[at + 1] = entries[at] + added
        starts[at + 1] += pc.utf8_length(words).to_numpy()[entries[at]]
        outside = chunks[at] == OUTSIDE  # then the stem is a phrase of its own
        chunks[at + 1], chunks[at[outside]] = np.where(outside, OUTSIDE, INSIDE), BEGIN
        tags = np.append(tokens.tags, np.repeat([TAGS.index("NN"), TAGS.index("AFX")], added)).astype(np.uint8)
        bounds = places[tokens.sentence_bounds], places[tokens.text_bounds]
        longer = Tokens(words, spellings, spellings, tags, entries, starts, chunks, *bounds)  # lemmas are not read
        return cls(longer, np.arange(len(words)) >= known + added)

    @cached_property
    def folded(self) -> pa.Array:
        return fold(self.tokens.spellings)

    @cached_property
    def singular(self) -> pa.Array:
        return singulars(self.tokens.spellings)

    @cached_property
    def sentence(self) -> NDArray[np.int32]:
        """Each token's sentence."""
        sizes = np.diff(self.tokens.sentence_bounds)
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def among(self, words: str) -> NDArray[np.bool_]:
        """Which entries are one of these words."""
        return pc.is_in(self.folded, pa.array(words.split())).to_numpy(zero_copy_only=False)

    def tagged(self, *tags: str) -> NDArray[np.bool_]:
        return tag_set(*tags)[self.tokens.tags]

    def beside(self, by_entry: NDArray, token: Indices, step: int | Indices) -> NDArray:
        """The value for the token `step` places on, and zero where that is in another sentence."""
        other = token + step
        clipped = other.clip(0, len(self.tokens) - 1)
        inside = (other == clipped) & (self.sentence[clipped] == self.sentence[token])
        return by_entry[self.tokens.entries[clipped]] * inside

    def document(self, token: Indices) -> Indices:
        return np.searchsorted(self.tokens.text_bounds, token, "right") - 1


def parts_of(text: Text, first: Indices, end: Indices) -> tuple[Indices, Indices, Indices]:
    """The phrase, first token and end of every part of these phrases, the whole ones included."""
    entries, sizes = text.tokens.entries, end - first
    phrase = np.repeat(np.arange(len(first)), sizes)
    start = np.arange(len(phrase)) - np.repeat(np.cumsum(sizes) - sizes, sizes) + first[phrase]
    opens = ~text.is_tail[entries[start]]
    phrase, start, noun = phrase[opens], start[opens], text.tagged(*NOUNS)
    found = [(phrase[:0], start[:0], start[:0])]
    for size in range(1, sizes.max(initial=0) + 1):
        fits = start + size <= end[phrase]
        phrase, start = phrase[fits], start[fits]
        closes = (start + size == end[phrase]) | noun[entries[start + size - 1]]
        found.append((phrase[closes], start[closes], start[closes] + size))
    phrases, firsts, ends = (np.concatenate(column) for column in zip(*found, strict=True))
    return phrases, firsts, ends
