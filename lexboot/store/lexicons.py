"""Lexicons in the store. Every version is kept, and each file carries what it was made from."""

import json
import re
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lexboot.errors import LexbootError
from lexboot.store.store import Store, read_parquet, write_parquet

SCHEMA = pa.schema(
    [
        ("class", pa.string()),
        ("term", pa.string()),
        ("forms", pa.list_(pa.string())),
        ("rank", pa.int32()),  # 0 for seeds
        ("score", pa.float64()),  # the method's own; null for seeds
        ("iteration", pa.int32()),  # from 0; null for seeds
        ("is_seed", pa.bool_()),
        ("confidence", pa.float64()),  # 0 to 1, where the method gives one
        ("frequency", pa.int64()),  # in the corpus
        ("evidence", pa.string()),  # for a person to read
        ("pattern_id", pa.int64()),  # the pattern that brought the term, where one did
    ]
)


@dataclass(frozen=True)
class Lexicon:
    """`rows` are in order of class and rank. `provenance` holds the settings, seeds and corpus version."""

    name: str
    version: int
    rows: pa.Table
    provenance: dict[str, Any]


def check_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w.-]{0,99}", name):
        raise LexbootError(f"{name!r} cannot name a lexicon: use letters and digits, then also . - and _")
    return name


def _file_name(version: int) -> str:
    return f"lexicon-{version:06d}.parquet"


def write_lexicon(store: Store, name: str, key: str, rows: pa.Table, provenance: dict[str, Any]) -> None:
    rows = rows.cast(SCHEMA).replace_schema_metadata({"lexboot": json.dumps(provenance, default=str)})
    with store.publishing(f"lexicons/{check_name(name)}", key) as (folder, facts):
        write_parquet(rows, folder / _file_name(int(folder.name)))
        facts.update({field: provenance[field] for field in ("method", "corpus_version", "learned")})


def read_lexicon(store: Store, name: str | None = None, version: int | None = None) -> Lexicon:
    """The current version unless one is named. A store with a single lexicon needs no `name`."""
    if name is None:
        names = store.names("lexicons")
        if len(names) != 1:
            advice = f"Choose one with --name: {', '.join(names)}." if names else "Run `lexboot bootstrap`."
            raise LexbootError(f"{store.root} has {len(names)} lexicons. {advice}")
        name = names[0]
    folder = store.folder(f"lexicons/{name}", version)
    rows = read_parquet(folder / _file_name(int(folder.name)))
    return Lexicon(name, int(folder.name), rows, json.loads(rows.schema.metadata[b"lexboot"]))
