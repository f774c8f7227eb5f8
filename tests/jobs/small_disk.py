"""Add a corpus to a store on a disk with too little room, again and again. Run by test_faults.py."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from lexboot.errors import SetupError
from lexboot.spark import session
from tests.jobs.support import run, settings

corpus, original, scratch = map(Path, sys.argv[1:])
disk = scratch / "disk"
disk.mkdir()
subprocess.run(["mount", "-t", "tmpfs", "tmpfs", disk], check=True)
store = shutil.copytree(original, disk / "store", symlinks=True)
session.start(settings(spark={"memory": "1g"}), brief=True)
failures = []
for attempt, room in enumerate([0, 16, 48, 96, 128, 96, 64, 10_000]):
    size = shutil.disk_usage(disk).used + room * 1024
    subprocess.run(["mount", "-o", f"remount,size={size}", disk], check=True)
    try:
        run(corpus, store)
        break
    except SetupError as error:
        failures.append(str(error))
    finally:
        shutil.copytree(store, scratch / f"after{attempt}", symlinks=True)
print(json.dumps(failures))
