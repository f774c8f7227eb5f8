"""spark-submit jobs/bootstrap.py takes the arguments of `lexboot bootstrap`."""

import sys

from lexboot.cli import main

main(["bootstrap", *sys.argv[1:]])
