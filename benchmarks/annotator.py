"""The annotator beside spaCy's en_core_web_sm: raw text to sentences, tags and lemmas, on one core."""

import multiprocessing
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import spacy
from threadpoolctl import threadpool_limits

import lexboot
from benchmarks.lookup import descriptions, timed

SAMPLE_CHARACTERS = 1_000_000
TEXTS_PER_BATCH = 100  # about the 8 MB that Spark hands to a worker


def spacy_tokens_per_second(texts: Sequence[str], characters: int = SAMPLE_CHARACTERS) -> float:
    """Per CPU second, on paragraphs from all through the texts, with the parser and NER off and loading not counted.

    Tokens are counted as lexboot counts them, since spaCy splits more, so rates compare as times on the same text do.
    """
    paragraphs = [paragraph for text in texts for paragraph in text.split("\n\n")]
    sample = paragraphs[:: max(1, sum(map(len, paragraphs)) // characters)]
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    nlp.enable_pipe("senter")
    with threadpool_limits(1):
        _, seconds = timed(lambda: sum(map(len, nlp.pipe(sample, batch_size=64))))
    return len(lexboot.Annotator().tokens(sample)) / seconds


def _first_pass(data: Path, kernels: Path, batches: int | None) -> tuple[int, float, float]:
    """In a new process: tokens, CPU seconds to be ready, and CPU seconds for text that it has never seen."""
    os.environ["NUMBA_CACHE_DIR"] = str(kernels)
    texts = descriptions(data)
    annotator, loading = timed(lambda: lexboot.Annotator())
    _, compiling = timed(lambda: annotator(["Ready."]))
    starts = range(0, len(texts), TEXTS_PER_BATCH)[:batches]
    tables = (annotator(texts[start : start + TEXTS_PER_BATCH]) for start in starts)
    tokens, seconds = timed(lambda: sum(len(table["lemmas"].combine_chunks().flatten()) for table in tables))
    return tokens, loading + compiling, seconds


def measure(data: Path, scratch: Path) -> dict[str, float]:
    """The annotator also finds terms, which spaCy is spared."""
    kernels = Path(tempfile.mkdtemp(dir=scratch))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        _, first_start, _ = fresh.submit(_first_pass, data, kernels, 0).result()
        tokens, start, seconds = fresh.submit(_first_pass, data, kernels, None).result()
    peer = spacy_tokens_per_second(descriptions(data))
    return {
        "annotator_speedup_over_spacy": tokens / seconds / peer,
        "annotator_speedup_with_start": tokens / (start + seconds) / peer,
        "annotator_tokens_per_second": tokens / seconds,
        "spacy_tokens_per_second": peer,
        "annotator_start_seconds": start,
        "annotator_first_start_seconds": first_start,
        "tokens": tokens,
    }
