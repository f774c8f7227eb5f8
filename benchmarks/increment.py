"""Adding a tenth to a store, beside a rebuild: ingest, annotation and the coordination tables."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from benchmarks.growth import write_copies
from lexboot import api


def update(files: Sequence[Path], store: Path) -> dict[str, float]:
    """Wall seconds by stage."""
    summaries = (api.ingest(files, store), api.annotate(store), api.extract(store, ["coordination"]))
    return {stage.name: stage.seconds for each in summaries for stage in each.stages if stage.name != "start Spark"}


def measure(data: Path, scratch: Path) -> dict[str, dict[str, float]]:
    write_copies(data, scratch / "corpus")
    return {
        "patents": share(data / "patents", scratch / "small"),
        "tenfold": share(scratch / "corpus", scratch / "large"),
    }


def share(corpus: Path, scratch: Path) -> dict[str, float]:
    """Start-up is left out: Spark has built nine tenths, and added the last once, before anything is timed."""
    files = sorted(corpus.glob("*.jsonl.gz"))
    earlier = files[: len(files) * 9 // 10]
    update(earlier, scratch / "grown")
    update(files, shutil.copytree(scratch / "grown", scratch / "rehearsed", symlinks=True))
    rebuild, increment = update(files, scratch / "rebuilt"), update(files, scratch / "grown")
    figures = {
        "increment_share_of_rebuild": sum(increment.values()) / sum(rebuild.values()),
        "share_of_corpus_added": 1 - sum(f.stat().st_size for f in earlier) / sum(f.stat().st_size for f in files),
    }
    for name, stages in (("increment", increment), ("rebuild", rebuild)):
        figures |= {f"{name}_{stage.replace(' ', '_')}_seconds": seconds for stage, seconds in stages.items()}
    return figures
