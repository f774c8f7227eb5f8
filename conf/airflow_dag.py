"""An Airflow 3 DAG that brings a store up to date every night. It has not been run under Airflow."""

import datetime

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

SUBMIT = "spark-submit --properties-file conf/standalone.conf --master spark://spark-master:7077"
BUCKET = "s3a://patents"
STORE_BUSY = 3

with DAG("lexboot", schedule="0 2 * * *", catchup=False, max_active_runs=1):
    BashOperator(
        task_id="run",
        bash_command=f"{SUBMIT} jobs/run.py {BUCKET}/dumps --store {BUCKET}/store --seeds {BUCKET}/seeds --name main",
        cwd="/opt/lexboot/dist",
        skip_on_exit_code=STORE_BUSY,
        retries=2,  # a run goes on from where the last one stopped, and a download may have finished by then
        retry_delay=datetime.timedelta(hours=1),
    )
