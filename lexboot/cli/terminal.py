"""A job at the terminal: its progress while it runs, and its summary when it ends."""

import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pyarrow.compute as pc
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from lexboot.job import Job, Stage, watcher
from lexboot.location import Location
from lexboot.store.lexicons import read_lexicon

LOG_SECONDS = 20  # between progress lines where there is no terminal
TOP_TERMS = 12
SILENT = logging.NullHandler()
COUNTS = (
    "files_read", "documents", "quarantined", "hidden_or_unfinished_files", "documents_annotated",
    "sentences", "tokens", "terms", "patterns", "cooccurrences", "mentions", "files_before", "files_after",
    "bytes_freed",
)  # fmt: skip


def plain_console(stderr: bool = False) -> Console:
    """Terms are printed as they are, never read as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


class _Notes(logging.Handler):
    def __init__(self, console: Console) -> None:
        super().__init__()
        self.console = console

    def emit(self, record: logging.LogRecord) -> None:
        warning = record.levelno >= logging.WARNING
        self.console.print(("warning: " if warning else "") + record.getMessage(), style="yellow" if warning else None)


@contextmanager
def showing(summary_file: str | None) -> Iterator[None]:
    console, logger, done = plain_console(stderr=True), logging.getLogger("lexboot"), threading.Event()
    jobs: list[Job] = []
    handler, token = _Notes(console), watcher.set(jobs.append)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logging.getLogger().addHandler(SILENT)  # else Py4J prints a traceback for each failure that we report
    on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's Ctrl-C
    display = threading.Thread(target=_show_progress, args=(console, jobs, done), daemon=True)
    display.start()
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, on_terminate)
        done.set()
        display.join()
        logger.removeHandler(handler)
        watcher.reset(token)
        for job in jobs:
            if summary_file:
                Location.parse(summary_file, job.settings.s3).write(job.summary.model_dump_json(indent=1).encode())
            if job.summary.status != "failed":
                _print_summary(job)


def _show_progress(console: Console, jobs: list[Job], done: threading.Event) -> None:
    columns = (TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task, shown, logged = bar.add_task("", total=None), None, time.monotonic()
        while not done.wait(0.5):
            stage = jobs[-1].current if jobs else None
            if stage is None:
                continue
            if stage is not shown:
                bar.remove_task(task)
                task, shown = bar.add_task(stage.name, total=None), stage
            due = not console.is_terminal and time.monotonic() - logged > LOG_SECONDS
            if console.is_terminal or due:
                completed, total, unit = _how_far(jobs[-1])
                bar.update(task, completed=completed, total=total or None)
            if due:
                console.print(f"{stage.name}: " + (f"{completed:,} of {total:,} {unit}" if total else "working"))
                logged = time.monotonic()


def _how_far(job: Job) -> tuple[int, int, str]:
    if job.progress:
        return (*job.progress, "terms")
    if job.has_spark:
        with suppress(Exception):  # if Spark has died, the job itself says so
            tracker = job.spark.sparkContext.statusTracker()
            active = [info for id_ in tracker.getActiveStageIds() if (info := tracker.getStageInfo(id_))]
            return sum(s.numCompletedTasks for s in active), sum(s.numTasks for s in active), "tasks"
    return 0, 0, ""


def describe(facts: dict) -> str:
    parts = [f"{facts[name]:,} {name.replace('_', ' ')}" for name in COUNTS if facts.get(name)]
    parts += [f"{count:,} skipped ({reason})" for reason, count in facts.get("skipped", {}).items()]
    parts += [f"{count:,} {label} terms" for label, count in facts.get("learned", {}).items()]
    return ", ".join(parts + [f"{facts[key]} {key}" for key in ("engine",) if key in facts])


def _print_summary(job: Job) -> None:
    console, summary = plain_console(), job.summary
    width = max((len(stage.name) for stage in summary.stages), default=0)
    for stage in summary.stages:
        seconds = "up to date" if stage.up_to_date else f"{stage.seconds:.1f} s"
        console.print(f"{stage.name:{width}}  {seconds:>10}  {describe(stage.facts)}".rstrip())
    console.print(f"{'total':{width}}  {summary.seconds:>8.1f} s", style="bold")
    for stage in summary.stages:
        if stage.name == "bootstrap":
            _print_top_terms(console, job, stage)
            return
    console.print(f"\nStore: {job.store.root}")


def _print_top_terms(console: Console, job: Job, stage: Stage) -> None:
    rows = read_lexicon(job.store, stage.facts["name"]).rows
    top = rows.filter((pc.field("rank") > 0) & (pc.field("rank") <= TOP_TERMS)).to_pylist()
    console.print()
    for label in stage.facts["learned"]:
        console.print(f"{label}: " + "; ".join(row["term"] for row in top if row["class"] == label))
    console.print(f"\nLexicon: {job.store.root / 'lexicons' / stage.facts['name']} (version {stage.facts['version']})")
