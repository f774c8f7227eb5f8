"""Numba kernels whose cache is never stale, and whose import never fails for want of a place to keep it."""

import functools
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import xxhash
from numba import config, njit

Function = TypeVar("Function", bound=Callable[..., Any])


@functools.cache
def _cache_folder(package: Path) -> Path | None:
    """Numba watches only a kernel's own file, though it compiles in what the kernel imports from others."""
    digest = xxhash.xxh3_64_hexdigest(b"".join(file.read_bytes() for file in sorted(package.glob("*.py"))))
    personal = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 - Path's raises
    for parent in filter(None, (os.environ.get("NUMBA_CACHE_DIR"), str(package / "__pycache__"), personal)):
        folder = Path(parent, "lexboot-kernels", digest)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


def kernel(function: Function) -> Function:
    """Compile on first call. With nowhere to write, as on some executors, each process compiles for itself."""
    folder = _cache_folder(Path(function.__code__.co_filename).parent)
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder or "")  # type: ignore[attr-defined]
    try:
        return cast(Function, njit(cache=folder is not None)(function))
    finally:
        config.CACHE_DIR = usual  # type: ignore[attr-defined]
