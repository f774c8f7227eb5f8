"""A Spark session with Delta Lake: embedded and sized to the machine, or whatever spark-submit started."""

import logging
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from lexboot import machine
from lexboot.errors import SetupError
from lexboot.settings import Settings
from lexboot.spark import jars
from lexboot.spark.java import find_java

DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}

# Rows are whole patents, so every buffer is bounded in bytes. That fits spark-submit's default 1 GB heap.
SQL = {
    "spark.sql.execution.arrow.maxBytesPerBatch": str(8 << 20),
    "spark.sql.files.openCostInBytes": str(256 << 10),
    "spark.sql.parquet.compression.codec": "zstd",
    "parquet.compression.codec.zstd.level": "1",
    "parquet.block.size": str(4 << 20),  # also the unit in which one large file is shared among cores
    "parquet.page.size.row.check.min": "1",
    "parquet.statistics.truncate.length": "64",
    "spark.sql.join.preferSortMergeJoin": "false",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.databricks.delta.properties.defaults.dataSkippingNumIndexedCols": "1",  # `batch` comes first
}

LOCAL = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
}

# Together these halve the processor time of a short job.
EMBEDDED_JVM = (
    "-XX:+UseParallelGC -XX:-UsePerfData"
    " -XX:InitialRAMPercentage=5 -XX:MetaspaceSize=512m"  # no full collections while the heap and the classes grow
    " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"  # 17,000 classes load, all Spark's and Delta's
    # The optimising compiler is for loops over rows, and would otherwise spend a core on the query planner.
    " -XX:Tier4InvocationThreshold=300000 -XX:Tier4MinInvocationThreshold=50000"
    " -XX:Tier4CompileThreshold=600000 -XX:Tier4BackEdgeThreshold=1000000"
)


def jvm_log() -> Path:
    """Where an embedded Spark writes what it would have printed."""
    return Path(tempfile.gettempdir(), f"lexboot-spark-{os.getpid()}.log")


def start(settings: Settings, needs_s3: bool = False) -> SparkSession:
    """Submitted settings win over lexboot's own. A session that is already running is shared, not changed."""
    logging.getLogger("DataFrameQueryContextLogger").disabled = True  # it prints errors that we report
    running = SparkSession._instantiatedSession
    if running is None or running._sc._jsc is None:
        running = _launch(settings, needs_s3)
    elif DELTA["spark.sql.extensions"] not in str(running.conf.get("spark.sql.extensions", "")):
        raise SetupError("The running Spark session lacks Delta Lake. Add it, or let lexboot start Spark.")
    elif needs_s3:
        _add_jars(running.sparkContext, jars.s3a(), settings)
    session, submitted = running.newSession(), running.sparkContext.getConf()
    cores = running.sparkContext.defaultParallelism
    sized = {"spark.sql.shuffle.partitions": cores, "spark.databricks.delta.snapshotPartitions": 1}
    for key, value in (SQL | sized | _s3_conf(settings) | settings.spark.conf).items():
        if not submitted.contains(key) and not key.startswith("spark.hadoop."):
            session.conf.set(key, str(value))
    hadoop = running.sparkContext._jsc.hadoopConfiguration()
    for key, value in _s3_conf(settings).items():
        if not submitted.contains(key):
            hadoop.set(key.removeprefix("spark.hadoop."), value)
    return session


def _s3_conf(settings: Settings) -> dict[str, str]:
    conf = {"spark.hadoop.fs.s3a.endpoint.region": settings.s3.region}
    if settings.s3.endpoint:
        conf["spark.hadoop.fs.s3a.endpoint"] = settings.s3.endpoint
        conf["spark.hadoop.fs.s3a.path.style.access"] = "true"
    return {key: value for key, value in conf.items() if value}


def _launch(settings: Settings, needs_s3: bool) -> SparkSession:
    wanted = {key: str(value) for key, value in settings.spark.conf.items()}
    if settings.spark.master:
        wanted["spark.master"] = settings.spark.master
    if "PYSPARK_GATEWAY_PORT" in os.environ or SparkContext._gateway:
        SparkContext._ensure_initialized()
    else:
        _embed(wanted, settings)
    conf = SparkConf()
    wanted = {"spark.ui.showConsoleProgress": "false", "spark.log.level": "ERROR"} | wanted
    if str(conf.get("spark.master", "local")).startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        wanted = LOCAL | wanted
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    for key, value in (DELTA | wanted).items():
        conf.setIfMissing(key, value)
    extensions = [*str(conf.get("spark.sql.extensions")).split(","), DELTA["spark.sql.extensions"]]
    conf.set("spark.sql.extensions", ",".join(dict.fromkeys(extensions)))
    context = SparkContext.getOrCreate(conf.setIfMissing("spark.app.name", "lexboot"))
    for package in [jars.delta(), jars.s3a()] if needs_s3 else [jars.delta()]:
        _add_jars(context, package, settings)
    return SparkSession.builder.getOrCreate()


def _embed(wanted: dict[str, str], settings: Settings) -> None:
    """Start the JVM with its output in a file. Half of the memory is left to the Python workers."""
    find_java()
    memory = settings.spark.memory or f"{max(1024, machine.memory_limit() // 2 >> 20)}m"
    own = {
        "spark.master": f"local[{machine.cores()}]",
        "spark.driver.memory": memory,
        "spark.driver.defaultJavaOptions": EMBEDDED_JVM,
    }
    conf = SparkConf(loadDefaults=False).setAll(list((own | wanted).items()))
    with jvm_log().open("w") as output:
        try:
            gateway = launch_gateway(conf, {"stdout": output, "stderr": output})
        except PySparkException as error:
            raise SetupError(f"Spark did not start. Its log is {jvm_log()}.") from error
    SparkContext._ensure_initialized(gateway=gateway)


def _add_jars(context: SparkContext, package: jars.Package, settings: Settings) -> None:
    """Under spark-submit the JVM runs before any of our code does, so jars join its live class loader."""
    jvm: Any = context._jvm
    loader = jvm.Thread.currentThread().getContextClassLoader()
    try:
        loader.loadClass(package.main_class)
    except Py4JJavaError:
        for jar in jars.find_jars(package, settings.spark.jars):
            loader.addURL(jvm.java.io.File(str(jar)).toURI().toURL())
            if not str(context.master).startswith("local"):
                context._jsc.addJar(jar.as_uri())
