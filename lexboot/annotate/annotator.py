"""Sentences, tokens, tags, lemmas and chunks for a batch of texts, without Spark."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from lexboot.annotate.tokens import TAGS, Tokens
from lexboot.errors import LexbootError

# The modules that decide tokens, tags, lemmas, chunks and terms. When one changes, stores are annotated anew.
RULES = "characters boundaries tokeniser vocabulary features tagger lemmas words roles chunker assembly tokens terms"
LARGEST_BATCH = 1 << 29  # bytes; Arrow's strings have offsets of 32 bits

# Each is a class that is made from the path of a model, or None, and imported only when it is chosen.
TAGGERS = {
    "fast": "lexboot.annotate.tagger:FastTagger",
    "stanza": "lexboot.annotate.stanza_tagger:StanzaTagger",
}

Texts: TypeAlias = Sequence[str | None] | pa.Array | pa.ChunkedArray


class Tagger(Protocol):
    fingerprint: str  # changes with the weights

    def __call__(self, texts: pa.LargeStringArray) -> Tokens:
        """Annotate texts that are not null. `assembly.from_tagged` adds spellings and chunks."""


def _rules_digest() -> str:
    sources = (Path(__file__).with_name(f"{name}.py").read_text("utf-8") for name in RULES.split())
    return xxhash.xxh32_hexdigest("".join(sources).encode())


def _as_array(texts: Texts) -> pa.LargeStringArray:
    if isinstance(texts, str):
        raise LexbootError("The annotator takes a list of texts. Put a single text in a list.")
    try:
        array = texts if isinstance(texts, pa.Array | pa.ChunkedArray) else pa.array(texts, pa.large_string())
        array = pc.fill_null(array.cast(pa.large_string()), "")
    except (pa.ArrowException, TypeError, UnicodeError) as error:
        raise LexbootError(f"The annotator takes a list or Arrow array of valid strings: {error}") from error
    if (size := pc.sum(pc.binary_length(array), min_count=0).as_py()) > LARGEST_BATCH:
        raise LexbootError(f"A batch of {size >> 20} MiB is over the limit of {LARGEST_BATCH >> 20} MiB. Split it.")
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


class Annotator:
    """A text's annotation depends on that text alone. A null counts as an empty text."""

    def __init__(self, tagger: str = "fast", model: str | Path | None = None) -> None:
        if tagger not in TAGGERS:
            raise LexbootError(f"There is no tagger {tagger!r}. Choose from: {', '.join(TAGGERS)}.")
        self._tagger: Tagger = resolve_name(TAGGERS[tagger])(Path(model) if model else None)
        self.fingerprint = f"{tagger}-{self._tagger.fingerprint}-{_rules_digest()}"

    def tokens(self, texts: Texts) -> Tokens:
        return self._tagger(_as_array(texts))

    def __call__(self, texts: Texts) -> pa.Table:
        """One row per sentence. `starts` count code points; `chunks` are "B", "I" or "O"."""
        tokens = self.tokens(texts)
        entries, bounds = pa.array(tokens.entries), pa.array(tokens.sentence_bounds, pa.int32())
        columns = {
            "tokens": tokens.words.take(entries),
            "starts": pa.array(tokens.starts),
            "tags": pa.array(TAGS).take(tokens.tags[tokens.entries]),
            "lemmas": tokens.lemmas.take(entries),
            "chunks": pa.array(list("OBI")).take(tokens.chunks),
        }
        text_index = np.searchsorted(tokens.text_bounds, tokens.sentence_bounds[:-1], side="right") - 1
        lists = {name: pa.ListArray.from_arrays(bounds, values) for name, values in columns.items()}
        return pa.table({"text_index": text_index} | lists)
