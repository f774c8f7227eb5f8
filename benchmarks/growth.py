"""Every stage and method on the patents, and on ten times as many with a vocabulary that grows too.

Each size runs in a new process with the heap of conf/local.toml, which is meant for a machine of 8 GB.
"""

import gzip
import json
import multiprocessing
import re
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from lexboot import Settings, Store, api
from lexboot.names import FAMILY_OF

COPIES = 10
RARE = 10  # times in the corpus, at most
PROFILE = Path(__file__).parents[1] / "conf/local.toml"
WORD = re.compile(r"([A-Za-z]{4,})")


def write_copies(data: Path, folder: Path, copies: int = COPIES) -> None:
    """Each copy but the first has its own spelling of every rare word. Endings are kept, and so are most tags."""
    parts = sorted((data / "patents").glob("*.jsonl.gz"))
    documents = {part: [json.loads(line) for line in gzip.decompress(part.read_bytes()).splitlines()] for part in parts}
    counts = Counter(word for rows in documents.values() for row in rows for word in WORD.findall(row["text"]))
    marked = {word: f"{word[:2]}\0{word[2:]}" for word, count in counts.items() if count <= RARE}
    folder.mkdir(parents=True, exist_ok=True)
    for part, rows in documents.items():
        texts = ["".join(marked.get(piece, piece) for piece in WORD.split(row["text"])) for row in rows]
        for copy in range(copies):
            letters = "bdfgklmnprstvz"[copy] + "a" if copy else ""
            changes = [
                {"id": f"{row['id']}-{copy}", "text": f"Copy {copy}.\n\n{text}".replace("\0", letters)}
                for row, text in zip(rows, texts, strict=True)
            ]
            lines = "".join(json.dumps(row | change) + "\n" for row, change in zip(rows, changes, strict=True))
            (folder / f"{copy}-{part.name}").write_bytes(gzip.compress(lines.encode(), 1))


class Peak(threading.Thread):
    """The most memory that this process, Spark and its workers held together since `bytes` was last reset."""

    bytes = 0

    def run(self) -> None:
        while True:
            with suppress(psutil.Error):
                processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
                self.bytes = max(self.bytes, sum(process.memory_info().rss for process in processes))
            time.sleep(0.5)


def run_all(data: Path, corpus: Path, folder: Path) -> dict[str, Any]:
    store, events = folder / "store", folder / "events"
    events.mkdir(parents=True)
    logged = {"enabled": "true", "dir": str(events.absolute()), "compress": "false", "rolling.enabled": "false"}
    conf = Settings.load(PROFILE).spark.conf | {f"spark.eventLog.{key}": value for key, value in logged.items()}
    settings = Settings.load(PROFILE, spark={"conf": conf})
    jobs: list[Callable[[], Any]] = [
        partial(api.ingest, corpus, store, settings),
        partial(api.annotate, store, settings),
    ]
    for method, family in FAMILY_OF.items():
        chosen = Settings.load(PROFILE, spark={"conf": conf}, bootstrap={"method": method})
        jobs += [partial(api.extract, store, [family], settings)]
        jobs += [partial(api.bootstrap, store, data / "seeds/substance.txt", method, chosen)]
    peak, stages, spans = Peak(daemon=True), {}, {}
    peak.start()
    for job in jobs:
        peak.bytes = 0
        summary, end = job(), time.time()
        for stage in reversed([s for s in summary.stages if not s.up_to_date and s.name != "start Spark"]):
            name = f"bootstrap {stage.facts['name']}" if stage.name == "bootstrap" else stage.name
            stages[name] = {"seconds": stage.seconds, "peak_gb": round(peak.bytes / 1e9, 2)}
            spans[name] = (end - stage.seconds, end)
            end -= stage.seconds
            print(folder.name, name, stages[name], flush=True)
    for name, figures in _task_figures(next(events.glob("[!.]*")), spans).items():
        stages[name] |= figures
    opened = Store(store)
    folders = {name: store / (result.folder or name) for name, result in opened.manifest.results.items()}
    return {
        "tokens": opened.manifest.results["delta/sentences"].facts["tokens"],
        "phrases": opened.manifest.results["tables/phrases"].facts["terms"],
        "stages": stages,
        "store_mb": {n: round(sum(f.stat().st_size for f in path.rglob("*")) / 1e6, 1) for n, path in folders.items()},
    }


def _task_figures(log: Path, spans: dict[str, tuple[float, float]]) -> dict[str, dict[str, float]]:
    """By stage, the shuffle's size, and how unevenly the tasks of its largest shuffle shared the reading."""
    written: Counter[str] = Counter()
    read: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for line in log.read_text().splitlines()[:-1]:  # the last may be half written
        event = json.loads(line) if line.startswith('{"Event":"SparkListenerTaskEnd"') else {}
        if metrics := event.get("Task Metrics"):
            finished = event["Task Info"]["Finish Time"] / 1000
            name = min(spans, key=lambda name: max(spans[name][0] - finished, finished - spans[name][1]))
            written[name] += metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
            read[name][event["Stage ID"]].append(metrics["Shuffle Read Metrics"]["Local Bytes Read"])
    largest = {name: max(by_stage.values(), key=sum) for name, by_stage in read.items()}
    return {
        name: {
            "shuffle_mb": round(written[name] / 1e6, 1),
            "largest_task_over_mean": round(max(s) * len(s) / max(sum(s), 1), 2),
        }
        for name, s in largest.items()
    }


def measure(data: Path, scratch: Path) -> dict[str, Any]:
    write_copies(data, scratch / "corpus")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        small = fresh.submit(run_all, data, data / "patents", scratch / "small").result()
        large = fresh.submit(run_all, data, scratch / "corpus", scratch / "large").result()
    growth = {name: round(large["stages"][name]["seconds"] / s["seconds"], 1) for name, s in small["stages"].items()}
    return {"small": small, "large": large, "time_growth": growth}
