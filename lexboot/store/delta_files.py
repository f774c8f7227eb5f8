"""Read a Delta table without Spark."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from deltalake import DeltaTable
from deltalake.exceptions import DeltaError

from lexboot.errors import LexbootError
from lexboot.spark.s3 import for_arrow
from lexboot.store.store import Store


def delta_files(store: Store, name: str) -> ds.Dataset:
    """The files of a Delta table's current version. The store's tables have no partitions or deletion vectors."""
    table = store.root / "delta" / name
    options = _s3_options(store) if table.prefix == "s3a://" else None
    try:
        uris = DeltaTable(str(table), storage_options=options).file_uris()
    except DeltaError as error:
        raise LexbootError(f"{table} cannot be read: {error}") from error
    paths = sorted((table / uri.rpartition("/")[2]).path for uri in uris)
    return ds.dataset(paths, filesystem=table.filesystem, format="parquet")


def _s3_options(store: Store) -> dict[str, str]:
    """The service and the keys that Arrow was given, in deltalake's words."""
    given = for_arrow(store.s3)
    endpoint = given["endpoint_override"]
    if endpoint and "://" not in endpoint:
        endpoint = f"{given['scheme'] or 'https'}://{endpoint}"
    options = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ALLOW_HTTP": "true" if endpoint and endpoint.startswith("http://") else None,
        "AWS_REGION": store.root.filesystem.region,
        "AWS_ACCESS_KEY_ID": given["access_key"],
        "AWS_SECRET_ACCESS_KEY": given["secret_key"],
        "AWS_SESSION_TOKEN": given["session_token"],
    }
    return {name: value for name, value in options.items() if value}


def literal(text: str) -> str:
    """A pattern for exactly this text, in both RE2 and Python."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def _inside_longer(counts: ds.Dataset, terms: set[str]) -> Iterator[pa.Table]:
    """Pointers of phrases that contain these terms, under the terms' own names. Reads until each has some."""
    patterns = {term: f"(^|[ -]){literal(term)}($|[ -])" for term in terms}
    for batch in counts.to_batches(POINTERS) if patterns else ():
        holding = batch.filter(pc.match_substring_regex(batch["key"], "|".join(patterns.values())))
        for term, pattern in list(patterns.items()) if len(holding) else ():
            if len(rows := holding.filter(pc.match_substring_regex(holding["key"], pattern))[:LONGER]):
                yield pa.table(rows.set_column(0, "key", pa.repeat(term, len(rows))))
                del patterns[term]
        if not patterns:
            return
