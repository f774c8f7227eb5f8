"""The picks of a long run so far, so that a killed job resumes where it was."""

import time

import pyarrow as pa

from lexboot.bootstrap.basilisk import Pick
from lexboot.job import Job
from lexboot.store.store import read_parquet, write_parquet

SCHEMA = pa.schema([(name, pa.int64()) for name in Pick._fields])


def as_table(picks: list[Pick]) -> pa.Table:
    return pa.table(list(zip(*picks, strict=True)), SCHEMA) if picks else SCHEMA.empty_table()


class Checkpoint:
    """`key` covers all that the picks depend on, which is neither the engine nor the size."""

    def __init__(self, job: Job, name: str, key: str) -> None:
        self.job = job
        self.file = job.store.root / "checkpoints" / name / f"{key}.parquet"
        self.interval = job.settings.bootstrap.checkpoint_seconds
        self.saved = time.monotonic()

    def load(self) -> list[Pick]:
        if not self.file.exists():
            return []
        try:
            return list(map(Pick, *read_parquet(self.file).to_pydict().values()))
        except pa.ArrowInvalid:
            self.job.warn(f"The checkpoint {self.file} is damaged, so the run starts from the seeds.")
            return []

    def save_if_due(self, picks: list[Pick]) -> None:
        if time.monotonic() - self.saved >= self.interval:
            self.job.store.check_held()
            write_parquet(as_table(picks), self.file)
            self.saved = time.monotonic()
