"""Show a published version at its plain path, where analysts look for it."""

import os
import uuid
from pathlib import Path

from lexboot.location import Location

LONE_FILE = "/current.parquet"


def mirror(version: Location, plain: Location) -> None:
    """Idempotent, and cheap when there is nothing to do."""
    if plain.is_local:
        _link(Path(version.path), Path(plain.path))
    else:
        _copy(version, plain)


def _link(version: Path, plain: Path) -> None:
    """Swap a relative link, which is atomic and survives moving the store."""
    target = Path(os.path.relpath(version, plain.parent))
    if plain.is_symlink():
        if plain.readlink() == target:
            return
    else:  # a copy of the store that followed links left a real folder here
        Location.parse(plain).delete()
    plain.parent.mkdir(parents=True, exist_ok=True)
    draft = plain.with_name(f".{uuid.uuid4().hex}")
    draft.symlink_to(target, target_is_directory=True)
    draft.replace(plain)


def _copy(version: Location, plain: Location) -> None:
    """Object stores have no links, but replace one object in one step. So a lone file is shown under a fixed name."""
    files = version.files()
    present = {file.path.removeprefix(plain.path): file for file in plain.files()}
    # Otherwise names differ between versions, and show what to copy.
    wanted = {LONE_FILE if len(files) == 1 else file.path.removeprefix(version.path): file for file in files}
    for name in present.keys() - wanted.keys():
        plain.filesystem.delete_file(plain.path + name)
    for name, file in wanted.items():
        if name not in present or (name == LONE_FILE and present[name].mtime <= file.mtime):
            plain.filesystem.copy_file(file.path, plain.path + name)
