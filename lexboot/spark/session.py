"""A Spark session with Delta Lake: embedded and sized to the machine, or whatever spark-submit started."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from lexboot import machine
from lexboot.errors import SetupError
from lexboot.settings import Settings
from lexboot.spark import jars, s3
from lexboot.spark.failures import jvm_log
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
    "parquet.page.size.row.check.max": "100",  # else a run of short design patents puts off the next check for long
    "parquet.statistics.truncate.length": "64",
    "spark.sql.join.preferSortMergeJoin": "false",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning": "true",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.databricks.delta.properties.defaults.dataSkippingNumIndexedCols": "1",  # `batch` comes first
}

CONTEXT = {
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "ERROR",
    "spark.python.sql.dataFrameDebugging.enabled": "false",  # six calls to the JVM for every column expression
    "spark.sql.artifact.isolation.enabled": "false",  # or each session has its own Python workers and generated code
    "spark.sql.codegen.cache.maxEntries": "1000",
    "spark.sql.ui.explainMode": "simple",  # every plan is rendered for the UI, even with none
    "spark.sql.maxPlanStringLength": "16384",
}

LOCAL = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.locality.wait": "0",
}

# Together these halve the processor time of a short job.
QUICK_START = (
    "-XX:-UsePerfData -XX:MetaspaceSize=512m"  # no full collections while classes load
    " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"  # 17,000 of them, all Spark's and Delta's
)
# The optimising compiler is for loops over rows, and would otherwise spend a core on the query planner.
EMBEDDED_JVM = (
    f"{QUICK_START} -XX:+UseParallelGC -XX:Tier4InvocationThreshold=300000 -XX:Tier4MinInvocationThreshold=50000"
    " -XX:Tier4CompileThreshold=600000 -XX:Tier4BackEdgeThreshold=1000000"
)
BRIEF_JVM = f"{QUICK_START} -XX:+UseSerialGC -Xmn160m -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m"
YOUNG_MEGABYTES_PER_CORE = 256  # left to itself, the JVM fills a third of the heap with garbage


def start(settings: Settings, needs_s3: bool = False, brief: bool = False) -> SparkSession:
    """Submitted settings win over lexboot's own. A session that is already running is shared, not changed.

    `brief` says that a JVM started here will only ever have little to do.
    """
    logging.getLogger("DataFrameQueryContextLogger").disabled = True  # it prints errors that we report
    running = SparkSession._instantiatedSession
    if running is None or running._sc._jsc is None:
        running = _launch(settings, needs_s3, brief)
    elif DELTA["spark.sql.extensions"] not in str(running.conf.get("spark.sql.extensions", "")):
        raise SetupError("The running Spark session lacks Delta Lake. Add it, or let lexboot start Spark.")
    elif needs_s3:
        _add_jars(running.sparkContext, jars.s3a(), settings)
    session, context = running.newSession(), running.sparkContext
    submitted, wanted = context.getConf(), dict(SQL)
    if is_local(context):  # a cluster keeps Spark's 200, since its executors may not have come yet
        wanted["spark.sql.shuffle.partitions"] = str(context.defaultParallelism)
    wanted |= {k: v for k, v in settings.spark.conf.items() if k in wanted or session.conf.isModifiable(k)}
    for key, value in wanted.items():
        if not submitted.contains(key):
            session.conf.set(key, value)
    if needs_s3:
        hadoop = context._jsc.hadoopConfiguration()
        for key, value in s3.for_hadoop(settings.s3).items():
            if not submitted.contains(f"spark.hadoop.{key}"):
                hadoop.set(key, value)
    return session


def is_local(context: SparkContext) -> bool:
    return str(context.master).partition("[")[0] == "local"


def check_executors_see(context: SparkContext, file: str) -> None:
    """Executors that wrote to disks of their own would leave a Delta log of files that nobody can read."""
    tasks = context.parallelize([file] * context.defaultParallelism, context.defaultParallelism)
    if not all(tasks.map(os.path.exists).collect()):
        raise SetupError(
            f"The executors cannot see {file}. Put the store on s3a:// or on a file system that they share."
        )


@contextmanager
def tasks_of(session: SparkSession, size: int) -> Iterator[None]:
    """Give each task at most this many bytes of files, unless the user chose the number."""
    key = "spark.sql.files.maxPartitionBytes"
    if session.conf.get(key, None) is not None:
        yield
        return
    session.conf.set(key, size)
    try:
        yield
    finally:
        session.conf.unset(key)


def widen_shuffles(session: SparkSession, partitions: int, settings: Settings) -> None:
    """Unless the user chose the number."""
    key = "spark.sql.shuffle.partitions"
    if key not in settings.spark.conf and not session.sparkContext.getConf().contains(key):
        session.conf.set(key, max(partitions, int(str(session.conf.get(key)))))


def _launch(settings: Settings, needs_s3: bool, brief: bool) -> SparkSession:
    wanted = dict(settings.spark.conf)
    if settings.spark.master:
        wanted["spark.master"] = settings.spark.master
    if "PYSPARK_GATEWAY_PORT" in os.environ or SparkContext._gateway:
        SparkContext._ensure_initialized()
    else:
        _embed(wanted, settings, brief)
    conf = SparkConf()
    wanted = CONTEXT | wanted
    if str(conf.get("spark.master", "local")).startswith("local"):
        wanted = LOCAL | wanted
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    for key, value in (DELTA | wanted).items():
        conf.setIfMissing(key, value)
    extensions = [*str(conf.get("spark.sql.extensions")).split(","), DELTA["spark.sql.extensions"]]
    conf.set("spark.sql.extensions", ",".join(dict.fromkeys(extensions)))
    on_interrupt = signal.getsignal(signal.SIGINT)
    context = SparkContext.getOrCreate(conf.setIfMissing("spark.app.name", "lexboot"))
    server: Any = context._accumulatorServer
    server.handle_error = lambda *_: None  # it prints a traceback when the JVM dies, which we report
    if threading.current_thread() is threading.main_thread():  # PySpark's handler garbles the call in progress
        signal.signal(signal.SIGINT, on_interrupt)
    for package in [jars.delta(), jars.s3a()] if needs_s3 else [jars.delta()]:
        _add_jars(context, package, settings)
    return SparkSession.builder.getOrCreate()


def _embed(wanted: dict[str, str], settings: Settings, brief: bool) -> None:
    """Start the JVM with its output in a file. Half of the memory is left to the Python workers."""
    find_java()
    memory = settings.spark.memory or f"{max(1024, machine.memory_limit() // 2 >> 20)}m"
    megabytes = int(memory[:-1]) << (10 if memory.endswith("g") else 0)
    young = min(megabytes // 3, YOUNG_MEGABYTES_PER_CORE * machine.cores())
    own = {
        "spark.master": f"local[{machine.cores()}]",
        "spark.driver.memory": memory,
        "spark.driver.defaultJavaOptions": BRIEF_JVM if brief else f"{EMBEDDED_JVM} -Xmn{young}m -Xms{2 * young}m",
    }
    conf = SparkConf(loadDefaults=False).setAll(list((CONTEXT | own | wanted).items()))
    with jvm_log().path.open("a") as output:
        try:
            gateway = launch_gateway(conf, {"stdout": output, "stderr": output})
        except PySparkException as error:
            raise jvm_log().error("Spark did not start.") from error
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
            if not is_local(context):
                context._jsc.addJar(jar.as_uri())
