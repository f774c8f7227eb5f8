"""The wall time of each command that needs no Spark, from start to exit, with a lexicon of 40,000 terms.

STORE must hold DATA/patents, and is copied.
"""

import json
import shutil
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from statistics import median

from lexboot import Settings, Store, api, read_lexicon

SIZE = 20_000  # in each of two classes
REPEATS = 3
LEXBOOT = [sys.executable, "-m", "lexboot"]


def timed(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return median(times)


def run(words: list[str]) -> float:
    return timed(lambda: subprocess.run(words, check=True, capture_output=True))


def first_page(chosen: list[str]) -> None:
    """Until the review page has its list and the first term's sentences."""
    with subprocess.Popen([*LEXBOOT, "review", *chosen], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url, opener = (
                server.stdout.readline().split()[-1],
                urllib.request.build_opener(urllib.request.ProxyHandler({})),
            )

            def post(**action: object) -> dict:
                request = urllib.request.Request(url, json.dumps(action).encode(), {"Content-Type": "application/json"})
                return dict(json.load(opener.open(request)))

            opener.open(url).read()
            row = post(do="open")["rows"][0]
            assert post(do="examples", forms={row["term"]: row["forms"]})[row["term"]]
        finally:
            server.kill()


def measure(data: Path, scratch: Path, store: Path | None = None, method: str = "combined") -> dict[str, float]:
    """Medians in seconds, beside that of a Python which only imports Arrow. By default a store is built."""
    root, out = scratch / f"commands-{method}", scratch / f"commands-{method}-out"
    if store:
        shutil.copytree(store, root, symlinks=True)
    else:
        api.ingest(data / "patents", root)
        api.annotate(root)
    api.bootstrap(root, data / "seeds", "large", Settings.load(bootstrap={"method": method, "size": SIZE}))
    rows, chosen = read_lexicon(Store(root), "large").rows, ["--store", str(root), "--name", "large"]
    gold, sheet = str(data / "gold/bc5cdr.jsonl.gz"), str(out / "sheet.csv")
    commands = {
        "explain_in": ["explain", "--", rows["term"][len(rows) // 4].as_py()],
        "explain_out": ["explain", "embodiment"],
        "explain_unseen": ["explain", "ethanlo"],
        "report": ["report", "--out", str(out / "report.html")],
        "report_with_gold": ["report", "--out", str(out / "report.html"), "--gold", gold],
        "review_out": ["review", "--order", "useful", "--out", sheet, "--force"],
        "tag_text": ["tag", "--text", "Aspirin in ethanol for asthma"],
        "evaluate": ["evaluate", gold],
    } | {
        f"export_{kind}": ["export", "--format", kind, "--out", str(out / kind)]
        for kind in ("csv", "xlsx", "jsonl", "spacy", "skos")
    }
    seconds = {name: run([*LEXBOOT, words[0], *chosen, *words[1:]]) for name, words in commands.items()}
    seconds["similar"] = run([*LEXBOOT, "similar", "polystyrene", "nylon", *chosen[:2]])
    seconds["review_page"] = timed(lambda: first_page(chosen))
    Path(sheet).write_bytes(Path(sheet).read_bytes().replace(b"\n,", b"\ny,"))
    seconds["review_in"] = run([*LEXBOOT, "review", *chosen, "--in", sheet])
    seconds["slowest"] = max(seconds.values())
    seconds["baseline"] = run([sys.executable, "-c", "import pyarrow.parquet, pyarrow.compute"])
    return {f"command_{name}_seconds": value for name, value in seconds.items()} | {"command_lexicon_terms": len(rows)}
