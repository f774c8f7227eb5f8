"""One description of an S3 service for both of its clients: Hadoop's in the JVM, and Arrow's in Python."""

import os
from typing import Any

from lexboot.settings import S3Settings

PREFIX = "spark.hadoop.fs.s3a."


def for_hadoop(settings: S3Settings) -> dict[str, str]:
    """What spark-submit was given wins over the settings and the environment."""
    own = {
        "endpoint": settings.endpoint,
        "endpoint.region": settings.region,
        "access.key": os.environ.get("AWS_ACCESS_KEY_ID"),
        "secret.key": os.environ.get("AWS_SECRET_ACCESS_KEY"),
        "session.token": os.environ.get("AWS_SESSION_TOKEN"),
    }
    conf = {key: value for key, value in own.items() if value}
    submitted = _submitted()
    if "access.key" in submitted:  # the environment's token is for another key
        conf.pop("session.token", None)
    # Hadoop's newer stream keeps what it prefetches on the heap, which is small.
    conf = {"input.stream.type": "classic"} | conf | submitted
    if "endpoint" in conf:  # with a region, neither client asks a metadata service for one
        conf = {"endpoint.region": "us-east-1", "path.style.access": "true"} | conf
    if "access.key" in conf:
        kind = "Temporary" if "session.token" in conf else "Simple"
        conf.setdefault("aws.credentials.provider", f"org.apache.hadoop.fs.s3a.{kind}AWSCredentialsProvider")
    return {f"fs.s3a.{key}": value for key, value in conf.items()}


def for_arrow(settings: S3Settings) -> dict[str, Any]:
    conf = {key.removeprefix("fs.s3a."): value for key, value in for_hadoop(settings).items()}
    return {
        "endpoint_override": conf.get("endpoint"),
        "scheme": "http" if conf.get("connection.ssl.enabled", "").lower() == "false" else None,
        "region": conf.get("endpoint.region"),
        "access_key": conf.get("access.key"),
        "secret_key": conf.get("secret.key"),
        "session_token": conf.get("session.token"),
    }


def _submitted() -> dict[str, str]:
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        return {}
    from pyspark import SparkConf, SparkContext

    SparkContext._ensure_initialized()
    return {key.removeprefix(PREFIX): value for key, value in SparkConf().getAll() if key.startswith(PREFIX)}
