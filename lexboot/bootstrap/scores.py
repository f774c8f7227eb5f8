"""Basilisk's scores (Thelen and Riloff 2002), in integers, so that no engine or order of summing changes one.

The functions take anything with arithmetic: numbers in the memory engine, SQL in the Spark engine.
"""

from typing import Any

SCALE = 1 << 20


def scaled_log(k: Any, maths: Any) -> Any:
    """L(k). `maths` supplies rint and log2."""
    return maths.rint(maths.log2(k) * SCALE)


def rlogf(known: Any, log_known: Any, extracted: Any) -> Any:
    """F/N · log2 F, of a pattern that extracts N terms of which F are in the lexicon."""
    return known * log_known // extracted


def avglog(log_sum: Any, patterns: Any) -> Any:
    """The mean of log2(F + 1) over all of a term's patterns."""
    return log_sum // patterns
