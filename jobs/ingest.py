"""spark-submit jobs/ingest.py takes the arguments of `lexboot ingest`."""

import sys

from lexboot.cli import main

main(["ingest", *sys.argv[1:]])
