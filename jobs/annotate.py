"""spark-submit jobs/annotate.py takes the arguments of `lexboot annotate`."""

import sys

from lexboot.cli import main

main(["annotate", *sys.argv[1:]])
