"""Find a Java that Spark runs on."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pyspark

from lexboot.errors import SetupError

ADVICE = "Install JDK 17 or 21 (Debian and Ubuntu: apt install default-jdk-headless), or point JAVA_HOME at one."


def find_java() -> str:
    """The `java` that Spark's own scripts would start."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(Path(home, "bin", "java") if home else "java")
    if java is None:
        raise SetupError(f"No Java {f'in JAVA_HOME ({home})' if home else 'found'}. {ADVICE}")
    output = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    match = re.search(r'version "(?:1\.)?(\d+)', output)
    newest = 25 if pyspark.__version__ >= "4.2" else 21
    if not match or not 17 <= int(match[1]) <= newest:
        raise SetupError(f"Spark cannot run on {f'Java {match[1]}' if match else java}. {ADVICE}")
    return java
