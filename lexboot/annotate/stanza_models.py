"""A folder of Stanza's models: fetching it, telling it from another, and loading it offline."""

import importlib.util
import logging
from pathlib import Path
from typing import Any

import xxhash

from lexboot.errors import LexbootError, SetupError

PACKAGE_FILE = "lexboot-package.txt"  # names the package that was downloaded last; without it, Stanza's default
_KINDS = ("pos", "lemma", "pretrain", "forward_charlm", "backward_charlm")


def require_stanza() -> None:
    if importlib.util.find_spec("stanza") is None:
        raise SetupError("Stanza is not installed. Install lexboot with the extra [stanza], or use --tagger fast.")


def default_folder() -> Path:
    from stanza.resources.common import DEFAULT_MODEL_DIR

    return Path(DEFAULT_MODEL_DIR)


def _package(folder: Path) -> str:
    file = folder / PACKAGE_FILE
    return file.read_text("utf-8").strip() if file.exists() else "default"


def fingerprint(folder: Path, rules: str) -> str:
    """Of the weights, wherever the folder is, and of the rules for using them. It does not need PyTorch."""
    files = [file for kind in _KINDS for file in sorted((folder / "en" / kind).glob("*.pt"))]
    if not (folder / "resources.json").is_file() or not {"pos", "lemma"} <= {file.parent.name for file in files}:
        raise LexbootError(
            f"{folder} is no folder of Stanza's English models. Make one with `lexboot stanza download`, "
            "and name it with --model."
        )
    digest = xxhash.xxh3_64((rules + _package(folder)).encode())
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return str(digest.hexdigest())


def load(folder: Path, device: str | None = None, package: str | None = None) -> Any:
    """A pipeline that tags and lemmatises lists of words. With no device named, it takes a GPU if there is one."""
    import stanza

    try:
        pipeline = stanza.Pipeline(
            "en", str(folder), package or _package(folder), "tokenize,pos,lemma", tokenize_pretokenized=True,
            download_method=None, device=device, logging_level="ERROR",
        )  # fmt: skip
        known = pipeline.processors["pos"].get_known_xpos()
        pipeline.processors["lemma"]
    except Exception as error:  # damaged files and other versions fail in many ways, in PyTorch and in Stanza
        cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200]}"
        raise LexbootError(
            f"Stanza {stanza.__version__} cannot load {folder}: {cause}\nRun `lexboot stanza download` again."
        ) from error
    if "NN" not in known:
        raise LexbootError(f"The tagger in {folder} gives no Penn tags. Download another package.")
    return pipeline


def download(folder: Path | None, package: str) -> Path:
    """Fetch the tagger, the lemmatiser and what they depend on. Files that are already there are kept."""
    require_stanza()
    import stanza

    folder = folder or default_folder()
    logging.getLogger("stanza").setLevel(logging.ERROR)
    try:
        fetched = stanza.download("en", str(folder), package, "pos,lemma")
    except Exception as error:  # from requests, huggingface_hub or Stanza's checksums
        raise SetupError(f"Stanza's models could not be downloaded to {folder}: {str(error)[:300]}") from error
    if not {"pos", "lemma"} <= {processor for processor, _ in fetched}:
        raise LexbootError(f"Stanza has no English package {package!r} with a tagger and a lemmatiser.")
    load(folder, "cpu", package)
    (folder / PACKAGE_FILE).write_text(f"{package}\n", "utf-8")
    return folder
