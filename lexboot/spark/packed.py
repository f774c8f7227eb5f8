"""This environment as one archive, for cluster nodes that have Python and Spark and nothing else."""

import io
import sys
import tarfile
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from importlib.util import cache_from_source
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import lexboot

FROM_SPARK = {"pyspark", "py4j"}  # spark-submit puts its own on the path, and they must match its jars

LAUNCHER = f"""#!/bin/sh
# The node's Python {sys.version_info.major}.{sys.version_info.minor}, with the packed libraries.
PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}$(cd "$(dirname "$0")/.." && pwd)/packages"
export PYTHONPATH
exec "${{LEXBOOT_PYTHON:-python{sys.version_info.major}.{sys.version_info.minor}}}" -s "$@"
""".encode()


def pack(file: Path, extras: Iterable[str] = ()) -> None:
    """Compressed, because Spark drops the permission to execute when it unpacks a plain tar."""
    _compile_kernels()
    draft = file.with_suffix(".part")
    with tarfile.open(draft, "w:gz", compresslevel=1, dereference=True) as archive:
        launcher = tarfile.TarInfo("bin/python")
        launcher.size, launcher.mode = len(LAUNCHER), 0o755
        archive.addfile(launcher, io.BytesIO(LAUNCHER))
        archive.add(Path(lexboot.__file__).parent, "packages/lexboot")  # an editable install lists no sources
        for package in _needed("lexboot", set(extras), {}).values():
            for name in _files(package):
                archive.add(str(package.locate_file(name)), f"packages/{name}")
    draft.replace(file)


def _compile_kernels() -> None:
    """Numba keeps its machine code beside the sources, so nodes with this kind of processor need not compile it."""
    from lexboot.annotate import packing
    from lexboot.annotate.annotator import Annotator

    packing.unpack(packing.pack(Annotator().tokens(["Water and ethanol are solvents."])))


def _needed(name: str, extras: set[str], found: dict[str, Distribution]) -> dict[str, Distribution]:
    package = found[name] = distribution(name)
    for requirement in map(Requirement, package.requires or ()):
        marker, other = requirement.marker, canonicalize_name(requirement.name)
        applies = marker is None or any(marker.evaluate({"extra": extra}) for extra in {"", *extras})
        if applies and other not in FROM_SPARK and (other not in found or requirement.extras):
            _needed(other, requirement.extras, found)
    return found


def _files(package: Distribution) -> Iterator[str]:
    for file in package.files or ():
        if file.parts[0] in ("..", "lexboot") or "__pycache__" in file.parts:
            continue
        names = [str(file), cache_from_source(file)] if file.suffix == ".py" else [str(file)]
        yield from (name for name in names if Path(str(package.locate_file(name))).is_file())
