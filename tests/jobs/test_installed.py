"""The wheel, installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress

import psutil
import pytest

from lexboot.spark import jars
from tests.jobs.support import ROOT, content, messages, wait_for

pytestmark = pytest.mark.slow


def test_a_run_with_jars_from_a_folder_listens_on_loopback_only(weeks, tmp_path):
    environment, store = tmp_path / "environment", tmp_path / "store"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "--python", environment / "bin/python", "install", "--no-deps", wheel], check=True)
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))  # which lends no editable install
    for source in (ROOT / "lexboot").rglob("*.py"):  # lend Numba's machine code too, which takes long to make
        if (target := packages / source.relative_to(ROOT)).exists():
            shutil.copystat(source, target)
            for compiled in source.parent.glob(f"__pycache__/{source.stem}.*.nb?"):
                shutil.copy(compiled, target.parent / "__pycache__")
    jars.copy_jars(tmp_path / "jars", with_s3=False)

    command = [environment / "bin/lexboot", "run", weeks.corpus, "--store", store, *weeks.flags, "--jars", "jars"]
    (tmp_path / "tmp").mkdir()
    variables = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "TMPDIR": str(tmp_path / "tmp")}
    addresses = set()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=variables, **pipes) as job:
        wait_for((store / "delta/sentences").exists, job)
        for process in (driver := psutil.Process(job.pid), *driver.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                addresses |= {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}
        output, errors = job.communicate()
    assert job.returncode == 0, errors
    assert {address.removeprefix("::ffff:") for address in addresses} == {"127.0.0.1"}
    assert content(store) == weeks.expected
    assert "25 documents" in output
    assert f"Lexicon: {store}/lexicons/c" in output
    assert messages(errors) == []
    assert not list(tmp_path.glob("cache/lexboot/jars/*")) + list(tmp_path.glob("tmp/*.log"))
