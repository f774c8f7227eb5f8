"""Spans of a batch as terms, and their counts within a task. No Spark here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from xxhash import xxh64_intdigest

from lexboot.annotate.terms import spell
from lexboot.annotate.tokens import Tokens

SPARK_HASH_SEED = 42
MAX_HELD_ROWS = 2_000_000


def content_ids(strings: pa.Array | pa.ChunkedArray) -> NDArray[np.int64]:
    """The id of each term or pattern. It equals xxhash64(string) in Spark SQL."""
    hashes = (xxh64_intdigest(text, SPARK_HASH_SEED) for text in strings.cast(pa.binary()).to_pylist())
    return np.fromiter(hashes, np.uint64, len(strings)).view(np.int64)


@dataclass(frozen=True)
class Mentions:
    """Spans in the order of the text. `terms` and `forms` have a value for each."""

    tokens: Tokens
    first: NDArray[np.int64]
    end: NDArray[np.int64]
    terms: pa.DictionaryArray
    forms: pa.DictionaryArray

    @classmethod
    def of(cls, tokens: Tokens, first: NDArray[np.int64], end: NDArray[np.int64]) -> Self:
        terms, forms = spell(tokens, first, end)
        return cls(tokens, first, end, terms.dictionary_encode(), forms.dictionary_encode())

    @cached_property
    def numbers(self) -> NDArray[np.int32]:
        """Each span's place in `terms.dictionary`."""
        return self.terms.indices.to_numpy()

    @cached_property
    def term_ids(self) -> NDArray[np.int64]:
        return content_ids(self.terms.dictionary)[self.numbers]

    def counts(self, text_ids: pa.Int64Array) -> pa.Table:
        """A row for each term and form, with the ids of the first and the last text that has it.

        A text counts for the form in which it first has the term, so `documents` can be summed.
        """
        texts = np.searchsorted(self.tokens.text_bounds, self.first, "right") - 1
        forms = self.forms.indices.to_numpy().astype(np.int64)
        rows, first, last = groups(forms * len(self.terms.dictionary) + self.numbers)
        _, first_in_text, _ = groups(texts * len(self.terms.dictionary) + self.numbers)
        return pa.table(
            {
                "key": self.terms.take(first).dictionary_decode(),
                "form": self.forms.take(first).dictionary_decode(),
                "count": np.bincount(rows, minlength=len(first)),
                "documents": np.bincount(rows[first_in_text], minlength=len(first)),
                "text_id": text_ids.take(texts[first]),
                "other_text_id": text_ids.take(texts[last]),
            }
        )


def groups(keys: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]:
    """Number equal keys alike, and find the first and the last place of each, without sorting."""
    encoded = pa.array(keys).dictionary_encode()
    numbers, places = encoded.indices.to_numpy(), np.arange(len(keys))
    first, last = np.full(len(encoded.dictionary), len(keys)), np.zeros(len(encoded.dictionary), np.int64)
    np.minimum.at(first, numbers, places)
    np.maximum.at(last, numbers, places)
    return numbers, first, last


def combined(tables: Iterable[pa.Table], keys: list[str], **aggregates: str) -> Iterator[pa.Table]:
    """Merge a task's counts before Spark sees them, in bounded memory. `aggregates` is column=function."""

    def merge(held: list[pa.Table]) -> pa.Table:
        merged = pa.concat_tables(held).group_by(keys, use_threads=False).aggregate(list(aggregates.items()))
        return merged.rename_columns({f"{name}_{function}": name for name, function in aggregates.items()})

    held: list[pa.Table] = []
    for table in tables:
        held.append(table)
        if sum(map(len, held)) > MAX_HELD_ROWS:
            yield merge(held)
            held = []
    if held:
        yield merge(held)
