"""spark-submit jobs/tag.py takes the arguments of `lexboot tag`."""

import sys

from lexboot.cli import main

main(["tag", *sys.argv[1:]])
