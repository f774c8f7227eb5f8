"""Run benchmarks, each in a new process, and print their figures as JSON. docs/performance.md has the results."""

import argparse
import importlib
import json
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

SPEED = ["annotator", "whole_run", "ingest", "engines", "lookup", "commands", "increment", "growth"]
QUALITY = ["combined", "muc4", "review"]


def measure(name: str, data: Path, scratch: Path) -> Any:
    return importlib.import_module(f"benchmarks.{name}").measure(data, scratch)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("names", nargs="*", default=SPEED + QUALITY, help=f"some of {', '.join(SPEED + QUALITY)}")
    arguments = parser.parse_args()
    from benchmarks.__main__ import measure as importable

    for name in arguments.names:
        with (
            tempfile.TemporaryDirectory() as scratch,
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh,
        ):
            figures = fresh.submit(importable, name, arguments.data, Path(scratch)).result()
        print(json.dumps({name: figures}, indent=1), flush=True)
