"""`lexboot run` with defaults, start-up included, beside spaCy only tagging the same patents on all cores."""

import subprocess
import sys
import time
from pathlib import Path

from benchmarks.annotator import spacy_tokens_per_second
from benchmarks.lookup import descriptions
from lexboot import Store, machine

HELPS = 5


def _seconds(*arguments: object) -> float:
    began = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("lexboot"), *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - began


def measure(data: Path, scratch: Path) -> dict[str, float]:
    """spaCy is timed on a sample, and taken to use every core perfectly."""
    store = scratch / "store"
    run = ("run", data / "patents", "--store", store, "--seeds", data / "seeds/substance.txt")
    seconds, tokens = _seconds(*run), Store(store).manifest.results["delta/sentences"].facts["tokens"]
    peer = tokens / spacy_tokens_per_second(descriptions(data)) / machine.cores()
    return {
        "run_speedup_over_spacy": peer / seconds,
        "run_seconds": seconds,
        "spacy_seconds": peer,
        "run_with_nothing_new_seconds": _seconds(*run),
        "new_seeds_seconds": _seconds("bootstrap", "--store", store, "--seeds", data / "seeds/disease.txt"),
        "help_seconds": sorted(_seconds("--help") for _ in range(HELPS))[HELPS // 2],
    }
