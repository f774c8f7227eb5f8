"""The jars that Spark lacks: Delta Lake's, and the S3 connector's. Resolved once, then kept in a cache."""

import logging
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import pyspark
from pyspark.find_spark_home import _find_spark_home

from lexboot.errors import SetupError
from lexboot.spark.java import find_java

log = logging.getLogger(__name__)

IVY_MODULE = """<ivy-module version="2.0"><info organisation="lexboot" module="jars"/><dependencies>
<dependency org="{0.group}" name="{0.name}" rev="{0.version}" conf="default->default"/>
<exclude org="(?!{0.groups}).*" matcher="regexp"/></dependencies></ivy-module>"""


@dataclass(frozen=True)
class Package:
    group: str
    name: str
    version: str
    groups: str  # a pattern for the dependencies to take; Spark ships the others
    main_class: str


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lexboot")


def _spark_jar(name: str) -> Path:
    return next(Path(_find_spark_home(), "jars").glob(f"{name}-*.jar"))


def delta() -> Package:
    spark = ".".join(pyspark.__version__.split(".")[:2])
    main_class = "io.delta.sql.DeltaSparkSessionExtension"
    groups = r"io\.(delta|unitycatalog)"
    return Package("io.delta", f"delta-spark_{spark}_2.13", version("delta-spark"), groups, main_class)


def s3a() -> Package:
    hadoop = _spark_jar("hadoop-client-api").stem.removeprefix("hadoop-client-api-")
    groups = r"org\.apache\.hadoop|software\.amazon|org\.wildfly"
    return Package("org.apache.hadoop", "hadoop-aws", hadoop, groups, "org.apache.hadoop.fs.s3a.S3AFileSystem")


def find_jars(package: Package, folder: Path | None = None) -> list[Path]:
    """From the user's folder if there is one, else from the cache, which Maven Central fills."""
    if folder is None:
        folder = cache_folder() / "jars" / f"{package.name}-{package.version}"
        if not folder.is_dir():
            _resolve(package, folder)
    jars = sorted(folder.expanduser().absolute().glob("*.jar"))
    if not any(f"{package.name}-{package.version}" in jar.name for jar in jars):
        raise SetupError(f"{folder} has no {package.name}-{package.version}.jar. `lexboot jars` fetches it.")
    return jars


def _resolve(package: Package, folder: Path) -> None:
    log.info("Fetching %s %s from Maven Central (first use only)", package.name, package.version)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        Path(scratch, "ivy.xml").write_text(IVY_MODULE.format(package))
        arguments = ["-ivy", "ivy.xml", "-cache", "cache", "-retrieve", "jars/[artifact]-[revision].[ext]"]
        command = [find_java(), "-jar", str(_spark_jar("ivy")), *arguments, "-error"]
        if subprocess.run(command, cwd=scratch, capture_output=True, check=False).returncode:
            raise SetupError(
                f"Could not fetch {package.group}:{package.name}:{package.version} from Maven Central. Run "
                "`lexboot jars FOLDER` on a machine that reaches it, and give that folder with --jars."
            )
        try:
            Path(scratch, "jars").rename(folder)
        except OSError:
            if not folder.is_dir():  # else another job fetched them at the same moment
                raise


def copy_jars(target: Path, with_s3: bool) -> list[Path]:
    """Fill a folder for machines that cannot reach Maven Central."""
    target.mkdir(parents=True, exist_ok=True)
    packages = [delta(), s3a()] if with_s3 else [delta()]
    return [Path(shutil.copy(jar, target)) for package in packages for jar in find_jars(package)]
