"""Look-up tagging beside spaCy's PhraseMatcher: 400,000 terms, raw text to offsets, one core."""

import gzip
import json
import random
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pyarrow as pa
import spacy
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.matcher import PhraseMatcher

from lexboot.lexicon.lookup import Matcher

T = TypeVar("T")

TERMS = 400_000
TEXT_CHARACTERS = 12_000_000


def descriptions(data: Path) -> list[str]:
    texts = []
    for part in sorted((data / "patents").glob("*.jsonl.gz")):
        with gzip.open(part, "rt", encoding="utf-8") as lines:
            texts += [json.loads(line)["text"] for line in lines]
    return texts


def sample_terms(texts: list[str]) -> list[str]:
    """Runs of up to four content words from the patents, so that matches are as dense as a real lexicon's."""
    phrases: set[str] = set()
    for text in texts:
        run: list[str] = []
        for word in re.findall(r"\w[\w-]*|\S", text.lower()):
            if word in STOP_WORDS or not word[0].isalpha():
                phrases.add(" ".join(run[-4:]))
                run = []
            else:
                run.append(word)
        if len(phrases) > 1.5 * TERMS:
            break
    return random.Random(0).sample(sorted(phrases - {""}), TERMS)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def measure(data: Path, scratch: Path | None = None) -> dict[str, float]:
    """CPU seconds. Both tokenise, match in any letter case and give character offsets."""
    corpus = descriptions(data)
    terms = sample_terms(corpus)
    texts: list[str] = []
    characters = 0
    while characters < TEXT_CHARACTERS:
        texts.append(corpus[len(texts)])
        characters += len(texts[-1])

    rows = pa.table({"class": ["term"] * TERMS, "term": terms, "forms": [[term] for term in terms]})
    matcher, build = timed(lambda: Matcher(rows))
    mentions, seconds = timed(lambda: matcher.find(texts))

    nlp = spacy.blank("en")
    peer = PhraseMatcher(nlp.vocab, attr="LOWER")
    _, peer_build = timed(lambda: peer.add("term", list(map(nlp.make_doc, terms))))
    # spaCy is spared the choice among overlapping matches.
    spans, peer_seconds = timed(
        lambda: [
            (span.start_char, span.end_char)
            for document in map(nlp.make_doc, texts)
            for span in peer(document, as_spans=True)
        ]
    )
    return {
        "lookup_speedup_over_spacy": peer_seconds / seconds,
        "lookup_characters_per_second": characters / seconds,
        "spacy_characters_per_second": characters / peer_seconds,
        "lookup_build_seconds": build,
        "spacy_build_seconds": peer_build,
        "lookup_mentions": mentions.num_rows,
        "spacy_overlapping_matches": len(spans),
    }
