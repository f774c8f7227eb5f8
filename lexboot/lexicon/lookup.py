"""Look-up tagging: each class on its own, leftmost-longest, on whole tokens.

A form in lower case matches any letter case, with plurals folded. A form with a capital matches only as
written. All tokens of a batch walk the trie together, a level at a time, so nothing needs compiling.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexboot.lexicon.words import Indices, Words, bounds, fold, split

BATCH_CHARACTERS = 4_000_000  # bounds the working memory, at about 30 bytes a character
ABSENT = 0  # the symbol of a word that is in no form

MENTIONS = pa.schema(
    [
        ("text_index", pa.int32()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("term", pa.string()),
        ("class", pa.string()),
    ]
)


class Matches(NamedTuple):
    """Offsets are those of `Words`, and `rows` are the lexicon's."""

    starts: Indices
    ends: Indices
    rows: Indices

    def take(self, which: Indices | NDArray[np.bool_]) -> "Matches":
        return Matches(self.starts[which], self.ends[which], self.rows[which])


class _Level(NamedTuple):
    """The nodes at one depth of a trie."""

    edges: Indices  # sorted: parent node * number of symbols + symbol
    has_children: NDArray[np.bool_]
    row_bounds: Indices  # by node, into `rows`
    rows: Indices  # those with a form that ends at the node


class _Trie:
    """Forms as sequences of symbols. Words with the same `key` are one symbol."""

    def __init__(self, forms: list[str], rows: Indices, key: Callable[[str], str]) -> None:
        words = split(forms)
        self.key = key
        self.symbols = {word: n for n, word in enumerate(dict.fromkeys(map(key, words.distinct)), ABSENT + 1)}
        self.width = len(self.symbols) + 1
        self.levels: list[_Level] = []

        symbols = self._encode(words)
        filled = np.flatnonzero(np.diff(words.first_tokens))
        at, stops, rows = words.first_tokens[filled], words.first_tokens[filled + 1], rows[filled]
        nodes, row_count = np.zeros_like(at), rows.max(initial=0) + 1
        while len(at):
            edges, nodes = np.unique(nodes * self.width + symbols[at], return_inverse=True)
            more = at + 1 < stops
            endings, _ = np.unique_counts(nodes[~more] * row_count + rows[~more])
            row_bounds = bounds(np.bincount(endings // row_count, minlength=len(edges)))
            has_children = np.bincount(nodes[more], minlength=len(edges)) > 0
            self.levels.append(_Level(edges, has_children, row_bounds, endings % row_count))
            at, stops, rows, nodes = at[more] + 1, stops[more], rows[more], nodes[more]

    def _encode(self, words: Words) -> Indices:
        known = [self.symbols.get(word, ABSENT) for word in map(self.key, words.distinct)]
        return np.array(known, np.int64)[words.ids]

    def walk(self, words: Words) -> Iterator[Matches]:
        """Every occurrence of every form."""
        symbols = np.append(self._encode(words), ABSENT)
        firsts = np.flatnonzero(symbols)
        edges = symbols[firsts]
        symbols[words.first_tokens] = ABSENT  # no match runs on into the next text
        for depth, level in enumerate(self.levels):
            nodes = _positions(level.edges, edges) if depth else self._roots(edges)
            firsts, nodes = firsts[nodes >= 0], nodes[nodes >= 0]
            if not len(nodes):
                return
            counts = level.row_bounds[nodes + 1] - level.row_bounds[nodes]
            ended = np.repeat(firsts, counts)
            slots = np.repeat(level.row_bounds[nodes] - bounds(counts)[:-1], counts) + np.arange(len(ended))
            yield Matches(words.starts[ended], words.ends[ended + depth], level.rows[slots])

            following = symbols[firsts + depth + 1]
            more = np.flatnonzero(level.has_children[nodes] & (following != ABSENT))
            firsts, edges = firsts[more], nodes[more] * self.width + following[more]

    def _roots(self, symbols: Indices) -> Indices:
        """Nearly every token meets the first level, so it is a table and not a search."""
        table = np.full(self.width, -1)
        table[self.levels[0].edges] = np.arange(len(self.levels[0].edges))
        return table[symbols]


def _positions(ordered: Indices, wanted: Indices) -> Indices:
    """Where each wanted value is, or -1. Searching in sorted order stays in the processor's cache."""
    distinct, inverse = np.unique(wanted, return_inverse=True)
    found = np.searchsorted(ordered[:-1], distinct)
    return np.where(ordered[found] == distinct, found, -1)[inverse]


class Matcher:
    """Finds the terms of lexicon rows (`class`, `term`, `forms`) in text. It pickles, for Spark executors."""

    def __init__(self, rows: pa.Table, top: int | None = None) -> None:
        """`top` keeps the seeds and that many ranks of each class."""
        rows = rows if top is None else rows.filter(pc.less_equal(rows["rank"], top))
        classes = rows["class"].combine_chunks().dictionary_encode()
        self.classes: list[str] = classes.dictionary.to_pylist()
        self.class_ids: Indices = np.from_dlpack(classes.indices).astype(np.int64)  # by row
        self._labels = rows.select(["term", "class"]).combine_chunks()
        lists = rows["forms"].combine_chunks()
        forms, owners = (
            np.array(lists.flatten().to_pylist(), object),
            np.from_dlpack(pc.list_parent_indices(lists)),
        )
        cased = np.array([form != form.lower() for form in forms], bool)
        self._tries = [
            _Trie(forms[which].tolist(), owners[which], key) for which, key in ((cased, str), (~cased, fold))
        ]

    def find(self, texts: Iterable[str | None] | pa.Array | pa.ChunkedArray) -> pa.Table:
        """Mentions in order of text and start, with offsets in code points. Classes may overlap."""
        if isinstance(texts, str):
            raise TypeError("find takes a list of texts, not one string")
        tables, done = [], 0
        for batch in _batches(texts):
            words = split(batch)
            matches = self.choose(self.candidates(words))
            starts, ends, rows = matches.take(np.argsort(matches.starts, kind="stable"))
            index = np.searchsorted(words.text_starts, starts, side="right") - 1
            origins = words.text_starts[index]
            places = map(_to_arrow, (index + done, starts - origins, ends - origins))
            labels = self._labels.take(_to_arrow(rows)).columns
            tables.append(pa.Table.from_arrays([*places, *labels], schema=MENTIONS))
            done += len(batch)
        return pa.concat_tables(tables).combine_chunks()

    def candidates(self, words: Words) -> Matches:
        """Every occurrence of every form, by class, then start, the longest first.

        Of terms that match the same tokens, one that matches as written comes first, then the earlier row.
        """
        found = [matches for trie in self._tries for matches in trie.walk(words)]
        matches = Matches(*np.concatenate([np.empty((3, 0), np.int64), *found], axis=1))
        lengths = matches.ends - matches.starts
        keys = self._on_one_line(matches)[0] * lengths.max(initial=0) - lengths
        return matches.take(np.argsort(keys, kind="stable"))

    def choose(self, candidates: Matches) -> Matches:
        """The leftmost-longest among the candidates, or any subset of them that keeps their order."""
        starts, ends = self._on_one_line(candidates)
        longest = np.flatnonzero(np.diff(starts, prepend=-1))
        starts, ends = starts[longest], ends[longest]
        # What nothing earlier overlaps is chosen, and so is the first to start after a chosen one ends.
        chosen = np.ones(len(starts) + 1, bool)
        chosen[1:-1] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
        latest = np.flatnonzero(chosen[:-1] & ~chosen[1:])
        while len(latest):
            latest = np.searchsorted(starts, ends[latest])
            latest = latest[~chosen[latest]]
            chosen[latest] = True
        return candidates.take(longest[chosen[:-1]])

    def _on_one_line(self, matches: Matches) -> tuple[Indices, Indices]:
        """Offsets as if each class had its own copy of the text, one after another."""
        shift = self.class_ids[matches.rows] * matches.ends.max(initial=0)
        return matches.starts + shift, matches.ends + shift


def _to_arrow(values: Indices) -> pa.Array:
    """`pa.array` and `to_numpy` import pandas, which takes longer than building a matcher."""
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values)])


def _batches(texts: Iterable[str | None] | pa.Array | pa.ChunkedArray) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts.to_pylist() if isinstance(texts, pa.Array | pa.ChunkedArray) else texts:
        batch.append(text or "")
        size += len(batch[-1]) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
