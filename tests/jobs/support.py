"""A small generated corpus, and a store's content as its readers see it."""

import json
import random
import socket
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, QueryBuilder

from lexboot import api
from lexboot.cli import main
from lexboot.settings import Settings

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
SEEDS = {"substance": ["water", "ethanol"]}
FLAGS = ["--method", "basilisk-c", "--size", "20", "--name", "c"]
NAMES = ["water", "ethanol", *(f"{a} {b}" for a in ("sodium", "zinc", "iron") for b in ("oxide", "sulfate", "salt"))]
NAMES += ["methanol", "toluene", "acetone", "benzene", "Esters", "esters", "ester", "polymers", "starch", "glucose"]
TABLES = ("documents", "phrases", "coordination/terms", "coordination/patterns", "coordination/cooccurrences")


def document(number, **fields):
    pick = random.Random(number)
    sentences = ["The mixture contains {}, {} and {}.".format(*pick.sample(NAMES, 3)) for _ in range(4)]
    sentences.append(f"It also contains {pick.choice(NAMES)} or a {'xyz'[number % 3]}{'lmnrst'[number % 6]}ase.")
    row = {"id": f"D{number}", "title": f"Title {number}", "date": f"{2000 + number % 20}-01-15"}
    return row | {"codes": ["C08F2/00" if number % 2 else "A61K31/445"], "text": " ".join(sentences)} | fields


def write(file, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def settings(**sections):
    return Settings.load(
        **sections | {"bootstrap": {"method": "basilisk-c", "size": 20} | sections.get("bootstrap", {})}
    )


def run(corpus, store, /, **sections):
    return api.run(corpus, store, SEEDS, "c", settings(**sections))


def facts(summary, stage):
    return next(each.facts for each in summary.stages if each.name == stage)


def worked(summary):
    return [stage.name for stage in summary.stages if not stage.up_to_date]


def rows(folder):
    """Every Parquet file under the plain path, as a glob would find them."""
    return sorted((row for file in folder.glob("*.parquet") for row in pq.read_table(file).to_pylist()), key=repr)


def published(store):
    return {name: rows(store / "tables" / name) for name in TABLES} | {"lexicon": rows(store / "lexicons/c")}


def delta_rows(store, name, columns):
    query = QueryBuilder().register("t", DeltaTable(store / "delta" / name))
    return sorted(pa.table(query.execute(f"select {', '.join(columns)} from t").read_all()).to_pylist(), key=repr)


def content(store):
    found = published(store) | {"texts": delta_rows(store, "documents", ["doc_id", "title", "text"])}
    assert all(found.values())
    return found


def printed(capsys, *arguments):
    """Run a command in this process, which shares the tests' Spark."""
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    output = capsys.readouterr()
    assert not ended.value.code, output.err
    return output.out


def messages(errors):
    """The lines of standard error, without the progress that a slow machine shows."""
    return [line for line in errors.splitlines() if not line.endswith(("working", "tasks", "terms", "GB is free"))]


def lexboot(*arguments, **options):
    command = [BIN / "lexboot", *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, process, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert process.poll() is None, "the process ended first"
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def download(location, folder):
    for file in location.files():
        name = file.path.removeprefix(f"{location.path}/")
        if name.startswith(("tables/", "lexicons/")):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes((location / name).read())
    return folder
