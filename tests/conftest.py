import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from lexboot.settings import Settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Before any S3 client starts, here or in a child process: none may look for a metadata service or a real account.
for name in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[name]
os.environ |= {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_REGION": "us-east-1",
}

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and reference tools beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the public data is not beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def spark():
    """One Spark for all tests. Jobs that run in the tests' process find it and share it."""
    from lexboot.spark import session

    conf = {"spark.sql.shuffle.partitions": 1}  # the tables are tiny, so tasks are all overhead
    return session.start(Settings.load(spark={"master": "local[2]", "memory": "2g", "conf": conf}), brief=True)


@pytest.fixture(scope="session")
def write_corpus():
    """Write texts, or dicts with at least `id` and `text`, as JSON Lines."""

    def write(file, documents):
        rows = [d if isinstance(d, dict) else {"id": f"{file.stem}-{i}", "text": d} for i, d in enumerate(documents)]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return file

    return write


@pytest.fixture(scope="session")
def demo_store(spark, tmp_path_factory):
    """The demo corpus with a Basilisk-C lexicon named `c`. Tests that write to it take `demo_copy`."""
    from lexboot import api

    store = tmp_path_factory.mktemp("demo") / "store"
    chosen = Settings.load(bootstrap={"method": "basilisk-c", "size": 40})
    api.run(ROOT / "demo/corpus.jsonl", store, ROOT / "demo/seeds", "c", chosen)
    return store


@pytest.fixture
def demo_copy(demo_store, tmp_path):
    return shutil.copytree(demo_store, tmp_path / "store", symlinks=True)
