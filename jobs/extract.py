"""spark-submit jobs/extract.py takes the arguments of `lexboot extract`."""

import sys

from lexboot.cli import main

main(["extract", *sys.argv[1:]])
