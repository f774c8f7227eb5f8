"""Stanza's neural tagger and lemmatiser, on lexboot's own tokens and sentences."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyspark import TaskContext

from lexboot.annotate import stanza_models
from lexboot.annotate.assembly import from_tagged
from lexboot.annotate.characters import Bytes
from lexboot.annotate.conllu import TAG_NUMBERS
from lexboot.annotate.tokeniser import Segments, segment
from lexboot.annotate.tokens import Tokens
from lexboot.annotate.vocabulary import vocabulary_of

# A batch is padded to its longest sentence and longest word, so one outlier could exhaust the memory.
LONGEST_SENTENCE = 200  # tokens
LONGEST_WORD = 50  # characters, which is also the most that Stanza's lemmatiser writes
TOKENS_PER_CALL = 20_000  # Stanza keeps several objects for each

_TAGS = TAG_NUMBERS | {"(": TAG_NUMBERS["-LRB-"], ")": TAG_NUMBERS["-RRB-"]}


def pieces(sentences: NDArray[np.int64]) -> Iterator[tuple[int, int]]:
    """Each sentence's tokens, in as few and as equal parts as LONGEST_SENTENCE allows."""
    for first, end in pairwise(sentences.tolist()):
        parts = -((first - end) // LONGEST_SENTENCE)
        yield from pairwise(first + (end - first) * part // parts for part in range(parts + 1))


def _calls(words: pa.Array, sentences: NDArray[np.int64]) -> Iterator[list[list[str]]]:
    call, start = [], 0
    for first, end in pieces(sentences):
        call.append(words[first:end].to_pylist())
        if end - start >= TOKENS_PER_CALL or end == len(words):
            yield call
            call, start = [], end


class StanzaTagger:
    def __init__(self, model: Path | None = None) -> None:
        stanza_models.require_stanza()
        self._folder = model or stanza_models.default_folder()
        self.fingerprint = stanza_models.fingerprint(self._folder, Path(__file__).read_text("utf-8"))

    @cached_property
    def _pipeline(self) -> Any:
        """Loaded on first use, so never on a driver. A Spark task keeps to the cores and the GPU that it was given."""
        import torch

        device = None
        if task := TaskContext.get():
            torch.set_num_threads(task.cpus())
            if gpu := task.resources().get("gpu"):
                device = f"cuda:{gpu.addresses[0]}"
        return stanza_models.load(self._folder, device)

    def tag(self, segments: Segments) -> tuple[Bytes, pa.StringArray]:
        """The tag and the lemma of each token. A tag that is not Penn's becomes XX."""
        vocabulary = vocabulary_of(segments)
        # Stanza takes most words in capitals for names.
        words = pc.if_else(pa.array(vocabulary.shouted), pc.utf8_lower(vocabulary.words), vocabulary.words)
        long = pc.greater(pc.utf8_length(words), LONGEST_WORD)
        seen = pc.if_else(long, pc.utf8_slice_codeunits(words, -LONGEST_WORD), words).take(vocabulary.ids)
        tags, found = bytearray(), []
        for call in _calls(seen, segments.sentence_bounds):
            tagged = list(self._pipeline(call).iter_words())
            tags.extend(_TAGS.get(word.xpos, _TAGS["XX"]) for word in tagged)
            found.append(pa.array(["".join((word.lemma or word.text).split()) for word in tagged], pa.string()))
        lemmas = pa.chunked_array(found, pa.string()).combine_chunks()
        return np.array(tags, np.uint8), pc.if_else(long.take(vocabulary.ids), words.take(vocabulary.ids), lemmas)

    def __call__(self, texts: pa.Array) -> Tokens:
        segments = segment(texts)
        return from_tagged(segments, *self.tag(segments))
