import datetime
from pathlib import Path

import pytest

from lexboot.errors import LexbootError, SetupError
from lexboot.settings import S3Settings, Settings
from lexboot.spark import jars, s3
from lexboot.spark.java import find_java


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **flags):
        (tmp_path / "lexboot.toml").write_bytes(text.encode(encoding))
        return Settings.load(tmp_path / "lexboot.toml", **flags)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_override_the_file(load, encoding):
    text = '[corpus]\r\nsince = 2020-01-31\r\ncodes = ["a61k 31, C08"]\r\n[bootstrap]\r\nsize = 7\r\npool_size = 9\r\n'
    settings = load(text, encoding, bootstrap={"size": 8, "pool_size": None})
    assert (settings.bootstrap.size, settings.bootstrap.pool_size) == (8, 9)
    assert (settings.corpus.since, settings.corpus.codes) == (datetime.date(2020, 1, 31), ["A61K31", "C08"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[bootstrap]\nsise = 5", "unknown setting bootstrap.sise; did you mean bootstrap.size?"),
        ("[bootstrap]\nsize = 0", "bootstrap.size: Input should be greater than 0"),
        ("[extract.coordinations]", "extract.coordinations: Input should be 'coordination'"),
        ("[corpus]\ncodes = ['polymers']", "'POLYMERS' is not an IPC or CPC code"),
        ("[corpus]\nsince = 2021-01-01\nuntil = 2020-01-01", "is after until"),
        ("[corpus]\nsince = 2020", "corpus.since: write a day, as 2020-01-31"),
        ("[corpus]\nuntil = '0'", "corpus.until: write a day, as 2020-01-31"),
        ("[spark]\nmemory = '4'", "spark.memory: write a size of at least 512m, such as 4g"),
        ("[spark]\nmemory = '100m'", "spark.memory: write a size of at least 512m, such as 4g"),
        ("[spark.conf]\nspark.hadoop.fs.s3a.endpoint = 'x'", "Use the [s3] section"),
        ("[corpus", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(load, tmp_path, text, message):
    with pytest.raises(LexbootError) as raised:
        load(text)
    assert str(raised.value).startswith(f"{tmp_path}/lexboot.toml: ")
    assert message in str(raised.value)


def test_spark_settings_as_people_write_them(load):
    spark = load('[spark]\nmemory = "4 GB"\n[spark.conf]\nspark.sql.shuffle.partitions = 4\n"a.b" = true').spark
    assert (spark.memory, spark.conf) == ("4g", {"spark.sql.shuffle.partitions": "4", "a.b": "true"})


@pytest.mark.parametrize("file", sorted(Path(__file__).parents[2].glob("conf/*.toml")), ids=lambda file: file.name)
def test_the_shipped_files_load(file):
    assert Settings.load(file) != Settings()


def test_both_s3_clients_get_the_same_service_keys_and_region():
    settings = S3Settings(endpoint="http://127.0.0.1:9000", region=None)
    hadoop, arrow = s3.for_hadoop(settings), s3.for_arrow(settings)
    assert hadoop["fs.s3a.endpoint"] == arrow["endpoint_override"] == "http://127.0.0.1:9000"
    assert hadoop["fs.s3a.endpoint.region"] == arrow["region"] == "us-east-1"
    assert hadoop["fs.s3a.secret.key"] == arrow["secret_key"] == "test"
    assert hadoop["fs.s3a.aws.credentials.provider"].endswith(".SimpleAWSCredentialsProvider")


@pytest.mark.parametrize(
    ("version", "message"),
    [(None, "No Java in JAVA_HOME"), ("1.8.0_392", "cannot run on Java 8"), ("11.0.2", "cannot run on Java 11")],
)
def test_a_missing_or_wrong_java_gets_one_line(tmp_path, monkeypatch, version, message):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    if version:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/java").write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
        (tmp_path / "bin/java").chmod(0o755)
    with pytest.raises(SetupError, match=f"^[^\n]*{message}.*Install JDK 17 or 21[^\n]*$"):
        find_java()


def test_a_folder_without_the_jars(tmp_path):
    with pytest.raises(SetupError, match=r"has no delta-spark_.*jar\. `lexboot jars` fetches it"):
        jars.find_jars(jars.delta(), tmp_path)
