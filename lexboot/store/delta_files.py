"""Read a Delta table without Spark."""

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
