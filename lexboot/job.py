"""One job on one store: it holds the lock, starts Spark only if a stage asks for it, and keeps a summary."""

import datetime
import errno
import logging
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

from lexboot.errors import DamagedInputError, LexbootError, SetupError
from lexboot.settings import Settings
from lexboot.spark import failures
from lexboot.store.store import MANIFEST, Store

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

log = logging.getLogger(__name__)

BRIEF_BYTES = 64 << 20
SPARK_TAG = "lexboot"  # tells our Spark jobs from others in a shared session

# Told of each new job, so that a terminal can show its progress.
watcher: ContextVar["Callable[[Job], None] | None"] = ContextVar("watcher", default=None)


class Stage(BaseModel):
    name: str
    seconds: float = 0
    up_to_date: bool = False
    facts: dict[str, Any] = {}


class Summary(BaseModel):
    """What a job did. Written to runs/ in the store, however the job ended."""

    job: str
    store: str
    started: datetime.datetime
    seconds: float = 0
    status: Literal["succeeded", "damaged input", "failed"] = "succeeded"
    exit_code: int = 0
    error: str | None = None
    warnings: list[str] = []
    stages: list[Stage] = []


class Job:
    def __init__(self, name: str, store: str | os.PathLike[str], settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.summary = Summary(job=name, store=str(store), started=datetime.datetime.now(datetime.UTC))
        self.damage: list[str] = []  # reported when all the stages have run on what could be read
        self.corpus_bytes = 0  # a guess at the text that an ingest will leave
        self.current: Stage | None = None
        self.progress: tuple[int, int] | None = None  # done and total, where a stage counts its own
        if watch := watcher.get():
            watch(self)

    @cached_property
    def store(self) -> Store:
        return Store(self.summary.store, self.settings.s3, create=self.summary.job in ("run", "ingest"))

    @cached_property
    def spark(self) -> "SparkSession":
        with self.stage("start Spark"):
            from lexboot.spark import session

            spark = session.start(self.settings, self.store.root.prefix == "s3a://", self._is_brief())
            spark.sparkContext.addJobTag(SPARK_TAG)
            if self.store.root.is_local and not session.is_local(spark.sparkContext):
                session.check_executors_see(spark.sparkContext, (self.store.root / MANIFEST).path)
            return spark

    def _is_brief(self) -> bool:
        """Only a command's JVM is sure to end with its job."""
        held = self.store.result("delta/documents")
        size = max(self.corpus_bytes, held.facts["bytes"] if held else 0)
        return bool(watcher.get()) and 0 < size < BRIEF_BYTES and self.settings.bootstrap.engine != "spark"

    def expect_shuffle(self, partitions: int) -> None:
        """Let shuffles start from this many partitions, of which Spark merges the small ones."""
        from lexboot.spark import session

        session.widen_shuffles(self.spark, partitions, self.settings)

    @property
    def has_spark(self) -> bool:
        return "spark" in vars(self)

    def warn(self, message: str) -> None:
        self.summary.warnings.append(message)
        log.warning(message)

    @contextmanager
    def stage(self, name: str) -> Iterator[Stage]:
        """Time a stage. One that runs inside another is not charged to it."""
        outer, stage, began = self.current, Stage(name=name), time.perf_counter()
        self.current = stage
        try:
            yield stage
        finally:
            seconds = time.perf_counter() - began
            stage.seconds = round(stage.seconds + seconds, 2)
            if outer:
                outer.seconds -= seconds
            self.current, self.progress = outer, None
            self.summary.stages.append(stage)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the store, and leave the summary in it."""
        with self.store.writing():
            try:
                with self.reporting():
                    yield
                    if self.damage:
                        raise DamagedInputError("\n".join(self.damage))
            except KeyboardInterrupt:
                if self.has_spark:  # its tasks must not go on writing to a store that is no longer held
                    with ThreadPoolExecutor(1) as other:  # this thread's connection to the JVM was just cut
                        other.submit(self.spark.sparkContext.cancelJobsWithTag, SPARK_TAG)
                raise
            finally:
                self._save_summary()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn failures of Spark and of the disk into our own, and note the outcome in the summary."""
        summary = self.summary
        try:
            try:
                yield
            except Exception as error:
                if failures.follows_interrupt(error):
                    raise KeyboardInterrupt from error
                if failures.is_from_spark(error):
                    raise failures.explain(error) from error
                if not isinstance(error, OSError):
                    raise
                cause = failures.DISK_FULL if error.errno == errno.ENOSPC else error.strerror or error
                raise SetupError(f"{error.filename or summary.store}: {cause}") from error
        except BaseException as error:
            summary.status = "damaged input" if isinstance(error, DamagedInputError) else "failed"
            summary.exit_code = 130 if isinstance(error, KeyboardInterrupt) else 1
            if isinstance(error, LexbootError):
                summary.exit_code = error.exit_code
            summary.error = "Stopped." if isinstance(error, KeyboardInterrupt) else str(error) or type(error).__name__
            raise
        finally:
            summary.seconds = round(time.time() - summary.started.timestamp(), 2)

    def _save_summary(self) -> None:
        file = self.store.root / "runs" / f"{self.summary.started:%Y%m%dT%H%M%S.%f}-{self.summary.job}.json"
        try:
            file.write(self.summary.model_dump_json(indent=1).encode())
        except OSError as error:  # on a full disk, this must not hide the job's own error
            log.warning("%s was not written: %s", file, error)
