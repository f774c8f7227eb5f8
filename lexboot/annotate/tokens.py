"""Annotated text as flat arrays: what a tagger produces and every pattern family reads."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

# Stores hold indices into this tuple, so it only ever grows at the end.
TAGS = (
    "NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD",
    "RB", "RBR", "RBS", "RP", "IN", "TO", "CC", "DT", "PDT", "WDT", "PRP", "PRP$", "WP", "WP$", "WRB",
    "EX", "POS", "CD", "LS", "FW", "SYM", "UH", "AFX", "HYPH", "NFP", "ADD", "GW", "XX",
    ",", ".", ":", "$", "``", "''", "-LRB-", "-RRB-",
)  # fmt: skip

OUTSIDE, BEGIN, INSIDE = 0, 1, 2


def tag_set(*tags: str) -> NDArray[np.bool_]:
    """A mask over TAGS, to be indexed by tag numbers."""
    return np.isin(TAGS, tags)


@dataclass(frozen=True)
class Tokens:
    """A batch of texts. Strings live in a table of entries, so work on words is done once per entry.

    Entries may repeat. No string holds white space.
    """

    # One value per entry.
    words: pa.StringArray  # as written
    spellings: pa.StringArray  # lower case, unless case matters: NO, NSAIDs, NaCl, In (the metal)
    lemmas: pa.StringArray
    tags: NDArray[np.uint8]  # indices into TAGS
    # One value per token.
    entries: NDArray[np.int32]
    starts: NDArray[np.int32]  # code points from the start of the token's text
    chunks: NDArray[np.uint8]  # OUTSIDE, BEGIN or INSIDE a noun phrase that is a term
    # Token indices, from 0 to the number of tokens. A text may be empty; a sentence may not.
    sentence_bounds: NDArray[np.int64]
    text_bounds: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.entries)

    def phrases(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The first token of each noun phrase, and the token after its last."""
        continued = np.append(self.chunks[1:] == INSIDE, False)[: len(self)]
        last = (self.chunks != OUTSIDE) & ~continued
        return np.flatnonzero(self.chunks == BEGIN), np.flatnonzero(last) + 1
