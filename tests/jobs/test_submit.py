import os
import subprocess

import pytest

from lexboot.errors import SetupError
from lexboot.spark import session
from tests.jobs.support import BIN, ROOT, rows


@pytest.mark.slow
def test_a_local_spark_submit_finds_delta_and_passes_on_the_exit_code(weeks, tmp_path):
    (tmp_path / "next.zip").write_bytes(b"PK")
    command = [BIN / "spark-submit", "--master", "local[1]", "--driver-java-options", session.BRIEF_JVM]
    command += [ROOT / "jobs/ingest.py", weeks.corpus, tmp_path / "next.zip", "--store", tmp_path / "store"]
    activated = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    job = subprocess.run(command, env=activated, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert job.returncode == 4, job.stdout + job.stderr
    assert rows(tmp_path / "store/tables/documents") == weeks.expected["documents"]
    assert len(list(tmp_path.glob("store/delta/deliveries/*.parquet"))) == 1  # one core, so one task


def test_executors_must_see_a_store_on_a_disk(spark, tmp_path):
    session.check_executors_see(spark.sparkContext, str(tmp_path))
    with pytest.raises(SetupError, match="The executors cannot see"):
        session.check_executors_see(spark.sparkContext, str(tmp_path / "store.json"))
