"""Spark's pages of stack trace, as one line."""

import re

from lexboot.errors import SetupError

ADVICE = {
    "No space left on device": "The disk is full. Free some space and run the job again; nothing is lost.",
    "OutOfMemoryError": "Spark ran out of memory. Raise spark.memory, or --executor-memory on a cluster.",
    "No module named 'lexboot'": "The executors lack lexboot. Ship the environment that `make dist` packs.",
}


def is_from_spark(error: BaseException) -> bool:
    return type(error).__module__.partition(".")[0] in ("pyspark", "py4j", "delta")


def explain(error: BaseException) -> SetupError:
    from lexboot.spark.session import jvm_log

    try:
        trace = f"{error}\n{getattr(error, 'getStackTrace', str)() or ''}"
    except Exception:  # the text of a Java error comes from the JVM, which may be what died
        trace = "Spark's JVM has stopped."
    for sign, advice in ADVICE.items():
        if sign in trace:
            return SetupError(advice)
    causes = re.findall(r"^(?:Caused by: |: )?([\w.$]+(?:Error|Exception): .+)$", trace, re.MULTILINE)
    message = f"Spark failed: {(causes[-1] if causes else trace.strip().partition(chr(10))[0])[:300]}"
    if not jvm_log().exists():
        return SetupError(message)
    with jvm_log().open("a") as output:
        output.write(trace)
    return SetupError(f"{message}\nIts log is {jvm_log()}.")
