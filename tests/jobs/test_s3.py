"""Corpus and store on s3a://, against a local server."""

import json
import subprocess
import sys

import pyarrow.fs
import pytest

from lexboot.errors import SetupError, StoreBusyError
from lexboot.store import lock
from lexboot.store.store import Store
from tests.jobs.support import download, printed, published


def test_every_command(weeks, bucket, tmp_path, capsys):
    store, seeds = bucket / "store", bucket / "substance.txt"
    seeds.write(b"water\nethanol\n")
    learning = ["--seeds", seeds, *weeks.flags[2:]]

    def command(*arguments):
        return printed(capsys, *arguments, "--store", store)

    (bucket / "in/week1.jsonl").write(weeks.files[0].read_bytes())
    command("run", bucket / "in", *learning, "--summary", bucket / "summary.json")
    assert json.loads((bucket / "summary.json").read())["status"] == "succeeded"
    for file in weeks.files[1:]:
        (bucket / "in" / file.name).write(file.read_bytes())
    assert "2 files read" in command("ingest", bucket / "in/*.jsonl")
    command("annotate")
    command("extract")
    command("bootstrap", *learning)
    assert "Spark" not in command("run", bucket / "in", *learning)
    assert "4 files after" in command("compact")
    assert "bytes freed" in command("vacuum", "--keep-hours", "0")
    assert "25 documents" in command("status")
    assert "entered" in command("diff")
    assert "toluene" in command("explain", "toluene")
    assert "toluene" in command("tag", "--text", "Add toluene.")
    command("export", "--format", "jsonl", "--out", tmp_path / "c.jsonl")
    assert len((tmp_path / "c.jsonl").read_text().splitlines()) == len(weeks.expected["lexicon"])
    command("report", "--out", tmp_path / "c.html")
    assert (tmp_path / "c.html").stat().st_size > 10_000
    assert published(download(store, tmp_path / "copy")) == published(weeks.store)


def test_a_lexicon_is_replaced_in_one_step(bucket):
    store = Store(str(bucket / "store"), create=True)
    for text in (b"one", b"two"):
        with store.writing(), store.publishing("lexicons/c", "key") as (folder, _):
            (folder / f"{text.decode()}.parquet").write(text)
        assert [file.base_name for file in (bucket / "store/lexicons/c").files()] == ["current.parquet"]
        assert (bucket / "store/lexicons/c/current.parquet").read() == text


def test_a_second_writer_is_refused_and_a_dead_one_is_not_waited_for(bucket):
    with lock.held(bucket / "locks"), pytest.raises(StoreBusyError, match="is held by process"):  # noqa: SIM117
        with lock.held(bucket / "locks"):
            pass
    dying = (
        "import os; from lexboot.location import Location; from lexboot.store import lock\n"
        f"with lock.held(Location.parse('{bucket}/locks')): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dying], check=True)
    assert len((bucket / "locks").files()) == 1
    with lock.held(bucket / "locks"):
        pass
    assert (bucket / "locks").files() == []


def test_the_claim_of_another_machine_lapses(bucket, monkeypatch):
    (bucket / "locks/a.json").write(json.dumps({"pid": 1, "host": "far", "machine": "far", "since": "noon"}).encode())
    with pytest.raises(StoreBusyError, match="process 1 on far since noon"), lock.held(bucket / "locks"):
        pass
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0)
    with lock.held(bucket / "locks") as lease, pytest.raises(SetupError, match="out of touch"):
        lease.check()  # and with it, so has our own
    assert (bucket / "locks/a.json").info().type == pyarrow.fs.FileType.NotFound
