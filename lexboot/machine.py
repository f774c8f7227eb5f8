"""The cores and memory that this process may use, inside a container too."""

from pathlib import Path

import psutil

CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")  # v2, v1


def cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())


def memory_limit() -> int:
    limits = [Path(file).read_text().strip() for file in CGROUP_LIMITS if Path(file).exists()]
    return min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdigit())])


def free_memory() -> int:
    """Bytes that a new allocation can count on, with an embedded Spark's heap already taken out."""
    process = psutil.Process()
    used = process.memory_info().rss + sum(child.memory_info().rss for child in process.children())
    return int(min(psutil.virtual_memory().available, memory_limit() - used))
