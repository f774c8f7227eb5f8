"""One writer at a time. A dead holder never needs clearing by hand.

On a disk the kernel's file lock does it. An object store has none, so there each would-be writer puts
its own claim in the folder and then lists it: since listings are consistent, two cannot both find
themselves alone. A claim is rewritten every few seconds, and lapses when that stops.
"""

import datetime
import json
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout

from lexboot.errors import SetupError, StoreBusyError
from lexboot.location import Location

LEASE_SECONDS = 90
RENEW_SECONDS = 10


class Lease:
    """Proof of holding the store, to be checked before each commit."""

    expires = float("inf")

    def check(self) -> None:
        if time.time() > self.expires:
            raise SetupError("This job was out of touch with the store for too long to go on. Run it again.")


def held(folder: Location) -> AbstractContextManager[Lease]:
    return _file_lock(folder) if folder.is_local else _claim(folder)


def _machine() -> str:
    """Differs between containers, whose process ids mean nothing to one another."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {psutil.boot_time()} {namespace.exists() and namespace.readlink()}"


def _holder() -> bytes:
    since = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    holder = {"pid": os.getpid(), "host": socket.gethostname(), "machine": _machine(), "since": since}
    return json.dumps(holder).encode()


def _read(file: Location) -> dict[str, Any]:
    with suppress(FileNotFoundError):  # not written yet, or released just now
        return dict(json.loads(file.read()))
    return {}


def _busy(folder: Location, holder: dict[str, Any]) -> StoreBusyError:
    who = "process {pid} on {host} since {since}".format(**holder) if holder else "another job"
    return StoreBusyError(f"{folder.parent} is held by {who}. Try again when it has finished.")


@contextmanager
def _file_lock(folder: Location) -> Iterator[Lease]:
    folder.filesystem.create_dir(folder.path)
    holder, lock = folder / "holder.json", FileLock((folder / "writer").path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise _busy(folder, _read(holder)) from None
    try:
        holder.write(_holder())
        yield Lease()
    finally:
        holder.delete()
        lock.release()


@contextmanager
def _claim(folder: Location) -> Iterator[Lease]:
    claim, holder, lease, done = folder / f"{uuid.uuid4().hex}.json", _holder(), Lease(), threading.Event()

    def renew() -> None:
        began = time.time()
        claim.write(holder)
        if time.time() <= lease.expires:  # once lapsed, another writer may have come and gone
            lease.expires = began + LEASE_SECONDS - RENEW_SECONDS

    def keep_renewing() -> None:
        while not done.wait(RENEW_SECONDS):
            with suppress(OSError):  # the next try may succeed; if none does, Lease.check stops the job
                renew()

    renew()
    renewer = threading.Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        _clear_rivals(folder, claim)
        yield lease
    finally:
        done.set()
        renewer.join()
        with suppress(OSError):  # then it lapses
            claim.delete()


def _clear_rivals(folder: Location, claim: Location) -> None:
    claims = {file.base_name: file.mtime for file in folder.files() if file.extension == "json"}
    now = claims.pop(claim.name)  # by the store's clock, not ours
    for name, renewed in claims.items():
        rival = _read(folder / name)
        died_here = rival.get("machine") == _machine() and not psutil.pid_exists(rival["pid"])
        if rival and not died_here and (now - renewed).total_seconds() < LEASE_SECONDS:
            raise _busy(folder, rival)
        (folder / name).delete()
