"""Show a published version at its plain path, where analysts look for it."""

import os
import uuid
from pathlib import Path

from lexboot.location import Location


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
    """Object stores have no links. File names differ between versions, so names alone show what to copy."""
    wanted = {file.path.removeprefix(version.path) for file in version.files()}
    present = {file.path.removeprefix(plain.path) for file in plain.files()}
    for name in present - wanted:
        plain.filesystem.delete_file(plain.path + name)
    for name in sorted(wanted - present):
        plain.filesystem.copy_file(version.path + name, plain.path + name)
