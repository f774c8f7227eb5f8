"""A store's sentences as CoNLL-U, whole or as a sample, read without Spark."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from numpy.typing import NDArray

from lexboot.annotate import packing
from lexboot.annotate.tokens import TAGS, Tokens

TEXTS_PER_BATCH = 16


def _joined(strings: pa.Array, bounds: NDArray[np.int64]) -> pa.Array:
    return pc.binary_join(pa.ListArray.from_arrays(pa.array(bounds, pa.int32()), strings), "")


def as_conllu(tokens: Tokens, names: pa.Array, chosen: NDArray[np.int64]) -> pa.StringArray:
    """The block of lines for each chosen sentence. Its id is its text's name and its number there, from 1."""
    first, end = tokens.sentence_bounds[chosen], tokens.sentence_bounds[chosen + 1]
    bounds = np.append(0, np.cumsum(end - first))
    places = np.arange(bounds[-1]) - np.repeat(bounds[:-1], end - first)
    indices = np.repeat(first, end - first) + places
    entries = tokens.entries[indices]
    words = tokens.words.take(entries)
    following = np.append(tokens.starts, -1)
    following[tokens.text_bounds] = -1
    touching = following[indices + 1] == tokens.starts[indices] + pc.utf8_length(words).to_numpy()
    misc = pa.array(["_", "SpaceAfter=No", "Chunk=B", "Chunk=B|SpaceAfter=No", "Chunk=I", "Chunk=I|SpaceAfter=No"])
    lines = pc.binary_join_element_wise(
        pa.array(places + 1).cast(pa.string()), words, tokens.lemmas.take(entries), "_",
        pa.array(TAGS).take(tokens.tags[entries]), "_\t_\t_\t_",
        pc.binary_join_element_wise(misc, "\n", "").take(2 * tokens.chunks[indices] + touching), "\t",
    )  # fmt: skip
    touching[bounds[1:] - 1] = True
    text = _joined(pc.binary_join_element_wise(words, pc.if_else(touching, "", " "), ""), bounds)
    texts = np.searchsorted(tokens.text_bounds, first, "right") - 1
    numbers = chosen - np.searchsorted(tokens.sentence_bounds, tokens.text_bounds)[texts] + 1
    return pc.binary_join_element_wise(
        "# sent_id = ", pc.replace_substring_regex(names, r"[\pZ\pC]", "_").take(texts), "-",
        pa.array(numbers).cast(pa.string()), "\n# text = ", text, "\n", _joined(lines, bounds), "\n", "",
    )  # fmt: skip


def export(
    documents: ds.Dataset, sentences: ds.Dataset, annotator: str, sample: int | None = None, seed: int = 0
) -> Iterator[pa.StringArray]:
    """One tagger's sentences of the current documents. A sample is uniform, and depends on content and seed alone."""
    names = documents.to_table(["text_id", "doc_id"]).group_by("text_id").aggregate([("doc_id", "min")])
    own = pc.field("annotator") == annotator
    texts = sentences.to_table(["text_id", "sentence_count"], own).join(names, "text_id", join_type="inner")
    texts = texts.sort_by("text_id").combine_chunks()
    ids, bounds = texts["text_id"].to_numpy(), np.append(0, np.cumsum(texts["sentence_count"].to_numpy()))
    drawn, wanted = None, ids
    if sample is not None and sample < bounds[-1]:
        drawn = np.sort(np.random.default_rng(seed).choice(int(bounds[-1]), sample, replace=False))
        wanted = ids[np.unique(np.searchsorted(bounds, drawn, "right") - 1)]
    for rows in sentences.to_batches(
        ["text_id", *packing.SCHEMA.names], own & pc.field("text_id").isin(wanted),
        batch_size=TEXTS_PER_BATCH, batch_readahead=2, fragment_readahead=1,
    ):  # fmt: skip
        if not pc.sum(rows["token_count"]).as_py():
            continue
        places = np.searchsorted(ids, rows["text_id"].to_numpy())
        numbers = np.concatenate([np.arange(bounds[place], bounds[place + 1]) for place in places])
        chosen = np.arange(len(numbers))
        if drawn is not None:
            chosen = chosen[np.searchsorted(drawn, numbers) < np.searchsorted(drawn, numbers, "right")]
        yield as_conllu(packing.unpack(rows), texts["doc_id_min"].chunk(0).take(places), chosen)
