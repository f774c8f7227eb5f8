import itertools
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from lexboot.location import Location
from lexboot.settings import S3Settings
from tests.jobs.support import FLAGS, SEEDS, content, document, free_port, is_listening, run, wait_for, write

BUCKETS = itertools.count()


@pytest.fixture(scope="session")
def weeks(spark, tmp_path_factory):
    """Three deliveries in which later weeks repeat, republish and displace documents, and one run over them all."""
    folder = tmp_path_factory.mktemp("weeks")
    first = [
        *map(document, range(10)),
        document(10, id="EP1000010B1", date="2012-05-01"),
        document(11, id="US9000011B2", application="13/000,011", date="2015-04-07"),
        document(12, id="twin-late", date="2019-01-01"),
        document(13, text="Lithium and cobalt are metals. Water or brine is used."),
    ]
    second = [
        *map(document, range(20, 26)),
        document(3),
        document(26, id="EP1000010A1", date="2009-05-01"),
        document(12, id="twin-early", date="2001-01-01"),
        document(27, text="We used lithium and cobalt. Nothing else was used."),
    ]
    third = [
        *map(document, range(30, 34)),
        document(34, id="US20130000011A1", application="US13000011", date="2013-01-03"),
        document(35, id="EP1000010B9", date="2014-05-01"),
    ]
    corpus, seeds = folder / "corpus", folder / "substance.txt"
    files = [write(corpus / f"week{n}.jsonl", rows) for n, rows in enumerate((first, second, third), 1)]
    seeds.write_text("\n".join(SEEDS["substance"]))
    summary = run(corpus, folder / "store")
    return SimpleNamespace(
        corpus=corpus,
        files=files,
        flags=["--seeds", str(seeds), *FLAGS],
        store=folder / "store",
        summary=summary,
        expected=content(folder / "store"),
    )


@pytest.fixture(scope="session")
def first_week(weeks, tmp_path_factory):
    store = tmp_path_factory.mktemp("first") / "store"
    run(weeks.files[0], store)
    return store


@pytest.fixture
def copy(tmp_path):
    return lambda store: shutil.copytree(store, tmp_path / "store", symlinks=True)


@pytest.fixture(scope="session")
def s3_endpoint():
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: is_listening(port), server)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def bucket(s3_endpoint, monkeypatch):
    """An empty bucket on the local server, which the environment then names."""
    import boto3

    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_endpoint)
    name = f"bucket{next(BUCKETS)}"
    boto3.client("s3", endpoint_url=s3_endpoint).create_bucket(Bucket=name)
    return Location.parse(f"s3a://{name}", S3Settings(endpoint=s3_endpoint))
