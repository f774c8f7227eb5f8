"""spark-submit jobs/run.py takes the arguments of `lexboot run`."""

import sys

from lexboot.cli import main

main(["run", *sys.argv[1:]])
