"""Spark's pages of stack trace, as one line."""

import atexit
import functools
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from lexboot.errors import SetupError

DISK_FULL = "The disk is full. Free some space and run the job again; nothing is lost."
ADVICE = {
    "No space left on device": DISK_FULL,
    "OutOfMemoryError": "Spark ran out of memory. Raise --memory, or --executor-memory on a cluster.",
    "No module named 'lexboot'": "The executors lack lexboot. Ship the environment that `make dist` packs.",
    "Python worker exited unexpectedly": "A Python worker was killed, perhaps for want of memory. Run the job again.",
}


class JvmLog:
    """Where an embedded Spark writes what it would have printed. It stays only if a message has named it."""

    def __init__(self) -> None:
        handle, name = tempfile.mkstemp(prefix="lexboot-spark-", suffix=".log")
        os.close(handle)
        self.path = Path(name)
        self._remove = functools.partial(self.path.unlink, missing_ok=True)
        atexit.register(self._remove)

    def error(self, message: str, trace: str = "") -> SetupError:
        atexit.unregister(self._remove)
        with suppress(OSError), self.path.open("a") as output:
            output.write(trace)
        return SetupError(f"{message}\nSpark's log is {self.path}.")


jvm_log = functools.cache(JvmLog)


def follows_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C cuts the connection to the JVM, so calls that tidy up after it may fail."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or follows_interrupt(error.__context__))


def is_from_spark(error: BaseException) -> bool:
    """Losing the JVM shows as a plain ConnectionError, raised inside Py4J."""
    modules, frame = [type(error).__module__], error.__traceback__
    while frame and isinstance(error, ConnectionError):
        modules.append(frame.tb_frame.f_globals.get("__name__", ""))
        frame = frame.tb_next
    return any(module.partition(".")[0] in ("pyspark", "py4j", "delta") for module in modules)


def explain(error: BaseException) -> SetupError:
    from py4j.protocol import Py4JError, Py4JNetworkError

    stopped = "its JVM has stopped, perhaps killed for want of memory. Run the job again; nothing is lost."
    try:
        trace = f"{error}\n{getattr(error, 'getStackTrace', str)() or ''}"
    except Exception:  # the text of a Java error comes from the JVM, which may be what died
        trace = stopped
    unanswered = type(error) is Py4JError and "\n" not in trace.strip()
    if unanswered or isinstance(error, ConnectionError | Py4JNetworkError):
        trace = stopped
    for sign, advice in ADVICE.items():
        if sign in trace:
            return SetupError(advice)
    causes = re.findall(r"^(?:Caused by: |: )?([\w.$]+(?:Error|Exception): .+)$", trace, re.MULTILINE)
    message = f"Spark failed: {(causes[-1] if causes else trace.strip().partition(chr(10))[0])[:300]}"
    return jvm_log().error(message, trace)
