"""Killed drivers, a full disk and a second writer. Killed executors are in test_cluster.py."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from lexboot import api
from lexboot.job import Job
from lexboot.patterns import extract
from lexboot.store.delta import Delta
from lexboot.store.store import Store
from tests.jobs.support import BIN, ROOT, content, delta_rows, lexboot, messages, published, run, settings, wait_for


class Crash(BaseException):
    pass


def assert_whole(store, *states):
    """Each table that a reader finds is, in full, that of one of these states."""
    for name, rows in published(store).items():
        assert rows in [state[name] for state in states], name


def test_a_crash_after_each_commit_of_an_increment(weeks, first_week, copy, monkeypatch):
    store, crashed = copy(first_week), []

    def crash_once_after(owner, method, label):
        real = getattr(owner, method)

        def crashing(*arguments, **options):
            result = real(*arguments, **options)
            if (point := label(*arguments)) not in crashed:
                crashed.append(point)
                raise Crash
            return result

        monkeypatch.setattr(owner, method, crashing)

    for method in ("write", "change"):
        crash_once_after(Delta, method, lambda table, *_: table.location.name)
    crash_once_after(Store, "record", lambda _, name, result: (name, bool(result)))
    while True:
        with suppress(Crash):
            run(weeks.corpus, store)
            break
        assert_whole(store, published(first_week), weeks.expected)
    assert {"deliveries", "documents", "sentences", "counts", ("lexicons/c", True)} <= set(crashed)
    assert content(store) == weeks.expected


def test_counts_left_at_another_corpus_are_brought_back(weeks, first_week, copy, monkeypatch):
    store = copy(weeks.store)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(extract, "count_rows", lambda folder: 1 / 0)
        run(weeks.corpus, store, corpus={"codes": ["C08"]})
    run(weeks.corpus, store, extract={"coordination": {"min_pair_count": 1}})
    assert content(store) == weeks.expected


def test_a_dead_jobs_last_write_and_the_next_jobs_first_are_not_both_kept(spark, tmp_path):
    job = Job("ingest", tmp_path)
    with job.writing():
        for _ in range(2):
            Delta(job, "deliveries").write(job.spark.range(3), turn=0)
    assert delta_rows(tmp_path, "deliveries", ["id"]) == [{"id": 0}, {"id": 1}, {"id": 2}]


@pytest.mark.slow
def test_the_driver_is_killed_in_each_stage(weeks, tmp_path):
    store, config = tmp_path / "store", tmp_path / "lexboot.toml"
    config.write_text("[bootstrap]\ncheckpoint_seconds = 0\n")
    arguments = ["run", weeks.corpus, "--store", store, *weeks.flags, "--config", config]
    nothing = dict.fromkeys(weeks.expected, [])  # noqa: RUF024

    def interrupt(sign, end, *flags):
        """End the job once it has begun to write `sign`."""
        command = [BIN / "lexboot", *arguments, *flags]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as driver:
            try:
                wait_for((store / sign).exists, driver)
                (jvm,) = psutil.Process(driver.pid).children()
                end(driver, jvm)
                errors = driver.communicate(timeout=120)[1]
            finally:
                driver.kill()
        assert_whole(store, nothing, weeks.expected)
        return driver.returncode, messages(errors)

    def meet_a_second_writer_and_die(driver, jvm):
        jvm.suspend()
        second = lexboot(*arguments)
        jvm.kill()
        driver.kill()
        assert second.returncode == 3
        assert f"is held by process {driver.pid} on " in second.stderr

    interrupt("delta/deliveries", meet_a_second_writer_and_die)
    code, errors = interrupt("delta/sentences", lambda driver, jvm: jvm.kill())
    assert code == 5
    assert errors[0].startswith("error: Spark failed: its JVM has stopped")
    assert len(errors) == 2
    assert interrupt("delta/counts", lambda driver, jvm: driver.terminate()) == (130, [])
    assert json.loads(max((store / "runs").iterdir()).read_text())["exit_code"] == 130
    killed = -signal.SIGKILL
    assert interrupt("versions/tables/coordination/000001/terms", lambda driver, jvm: driver.kill())[0] == killed
    api.extract(store, settings=settings())
    assert interrupt("checkpoints/c", lambda driver, jvm: driver.kill(), "--engine", "spark")[0] == killed
    run(weeks.corpus, store)
    assert content(store) == weeks.expected


@pytest.mark.slow
def test_a_full_disk(weeks, first_week, tmp_path):
    """The store is on a file system in memory, in a namespace of the job's own, which grows after each failure."""
    namespace = ["unshare", "--map-root-user", "--mount"]
    mount = [*namespace, "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    if not shutil.which("unshare") or subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("this machine lets no process mount a small file system")
    command = [*namespace, sys.executable, "-m", "tests.jobs.small_disk", weeks.corpus, first_week, tmp_path]
    failures = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
    assert len(failures) > 3
    for number, failure in enumerate(failures):
        assert "The disk is full" in failure
        assert_whole(tmp_path / f"after{number}", published(first_week), weeks.expected)
    assert content(tmp_path / f"after{len(failures)}") == weeks.expected
