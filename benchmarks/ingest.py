"""Reading weekly USPTO XML on one core, beside a bare lxml parse of the same documents."""

import gzip
import re
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from lxml import etree

from lexboot.corpus.deliveries import read_deliveries
from lexboot.corpus.listing import list_corpus
from lexboot.location import Location
from lexboot.settings import Settings

COPIES = 3
ROUNDS = 5


def weekly_xml(data: Path) -> bytes:
    parts = []
    for file in sorted((data / "dumps/uspto-weekly").glob("ipg*")):
        if file.suffix == ".gz":
            parts.append(gzip.decompress(file.read_bytes()))
        else:
            with zipfile.ZipFile(file) as archive:
                parts += [archive.read(name) for name in archive.namelist() if name.endswith(".xml")]
    return b"".join(parts)


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(data: Path, scratch: Path) -> dict[str, float]:
    """CPU seconds, the best of several. lexboot goes from the file to Arrow rows; lxml is handed each document."""
    xml, settings = weekly_xml(data) * COPIES, Settings()
    scratch.mkdir(parents=True, exist_ok=True)
    (scratch / "week.xml").write_bytes(xml)
    files, _ = list_corpus([scratch / "week.xml"], settings.s3, Location.parse(scratch / "store"))
    documents = re.split(rb"(?=<\?xml )", xml)[1:]
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)

    def parse() -> None:
        for document in documents:
            etree.fromstring(document, parser)

    def read() -> None:
        rows = sum(len(batch) for batch in read_deliveries(files, settings.corpus, batch=0))
        assert rows == len(documents) + 1  # the last row is the file's own

    ours, peer = map(min, zip(*((seconds(read), seconds(parse)) for _ in range(ROUNDS)), strict=True))
    return {
        "ingest_share_of_lxml_rate": peer / ours,
        "ingest_megabytes_per_second": len(xml) / 1e6 / ours,
        "lxml_megabytes_per_second": len(xml) / 1e6 / peer,
    }
