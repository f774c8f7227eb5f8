"""`make dist` on a standalone cluster of two workers, whose Python has neither lexboot nor its libraries."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pyspark
import pytest

from lexboot.spark.session import BRIEF_JVM
from tests.jobs.support import ROOT, download, free_port, is_listening, published, wait_for

pytestmark = pytest.mark.slow

SPARK_HOME = Path(pyspark.__file__).parent


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("cluster"), free_port()
    subprocess.run(["make", "-o", "install", "dist", f"DIST={folder}", "PACK=--s3"], cwd=ROOT, check=True)
    (folder / "environment").mkdir()
    subprocess.run(["tar", "-xf", "environment.tar.gz", "-C", "environment"], cwd=folder, check=True)
    subprocess.run([sys._base_executable, "-m", "venv", "--without-pip", folder / "bare"], check=True)
    path = [str(folder / "bare/bin"), str(Path(shutil.which("java")).parent), "/usr/bin", "/bin"]
    node = {name: value for name, value in os.environ.items() if name in ("JAVA_HOME", "AWS_EC2_METADATA_DISABLED")} | {
        "PATH": os.pathsep.join(path),
        "HOME": str(folder),  # no cache of jars either
        "SPARK_HOME": str(SPARK_HOME),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_DAEMON_JAVA_OPTS": f"{BRIEF_JVM} -Dspark.master.rest.enabled=false",
    }
    assert subprocess.run(["python3", "-c", "import lexboot"], env=node, cwd=folder, capture_output=True).returncode
    with ExitStack() as stack:

        def start(role, *arguments):
            command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1"]
            command += ["--webui-port", "0", *arguments]
            log = stack.enter_context((folder / "daemons.log").open("a"))
            daemon = stack.enter_context(subprocess.Popen(command, env=node, cwd=folder, stdout=log, stderr=log))
            stack.callback(daemon.terminate)
            return daemon

        url, master = f"spark://127.0.0.1:{port}", start("master.Master", "--port", str(port))
        wait_for(lambda: is_listening(port), master)
        workers = [start("worker.Worker", "-c", "1", "-m", "1g", "-d", folder / f"work{n}", url) for n in (1, 2)]
        yield SimpleNamespace(folder=folder, url=url, node=node, workers=workers)
    shutil.rmtree(folder)  # some gigabytes


def executors(cluster):
    return [child for worker in cluster.workers for child in psutil.Process(worker.pid).children()]


def test_a_run_on_s3_outlives_an_executor_and_equals_the_commands(cluster, weeks, bucket, s3_endpoint, tmp_path):
    for file in weeks.files:
        (bucket / "in" / file.name).write(file.read_bytes())
    conf = {
        "spark.pyspark.driver.python": cluster.folder / "environment/bin/python",
        "spark.executor.memory": "1g",
        "spark.executor.cores": 1,
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.parquet.compression.codec": "snappy",  # not lexboot's own choice
        "spark.driver.extraJavaOptions": BRIEF_JVM,
        "spark.executor.extraJavaOptions": BRIEF_JVM,
        "spark.executorEnv.AWS_EC2_METADATA_DISABLED": "true",
        "spark.hadoop.fs.s3a.endpoint": s3_endpoint,
        "spark.hadoop.fs.s3a.access.key": "test",
        "spark.hadoop.fs.s3a.secret.key": "test",
    }
    command = [SPARK_HOME / "bin/spark-submit", "--properties-file", "conf/standalone.conf", "--master", cluster.url]
    command += [part for key, value in conf.items() for part in ("--conf", f"{key}={value}")]
    command += ["jobs/run.py", f"{bucket}/in", "--store", f"{bucket}/store", *weeks.flags]
    log = tmp_path / "submit.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=cluster.node, cwd=cluster.folder, stdout=output, stderr=output) as job,
    ):
        try:
            wait_for((bucket / "store/delta/documents/_delta_log").files, job)
            victim = wait_for(lambda: next((each for each in executors(cluster) if each.children()), None), job)
            victim.kill()
            job.wait(600)
        finally:
            job.kill()
            print(log.read_text()[-4000:])
    assert job.returncode == 0
    assert "Lost executor" in log.read_text()
    assert all(list(cluster.folder.glob(f"work{n}/app-*/*/environment")) for n in (1, 2))
    copy = download(bucket / "store", tmp_path / "copy")
    assert published(copy) == published(weeks.store)
    assert {file.base_name.split(".")[-2] for file in (bucket / "store/versions/tables/phrases").files()} == {"snappy"}
    (summary,) = (bucket / "store/runs").files()
    assert json.loads((bucket / "store/runs" / summary.base_name).read())["status"] == "succeeded"
