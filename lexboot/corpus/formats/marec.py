"""MAREC's patent-document: EP, WO, US and JP publications in one dialect."""

from lxml import etree

from lexboot.corpus import identifiers
from lexboot.corpus.formats.epo import read_st36
from lexboot.corpus.markup import Element, english, names, phrase
from lexboot.corpus.records import Document

TECHNICAL = "bibliographic-data/technical-data"
SYMBOLS = etree.XPath(
    f"{TECHNICAL}/classification-ipc/*[self::main-classification or self::further-classification]/text()"
    f" | {TECHNICAL}/*/*[self::classification-ipcr or self::classification-cpc]/text()"
)


def read_document(root: Element) -> Document:
    document = read_st36(root, root.get("date"))
    document.title = phrase(english(root, f"{TECHNICAL}/invention-title"))
    document.codes = identifiers.codes(SYMBOLS(root))
    for role in ("applicant", "assignee"):
        parties = root.findall(f"bibliographic-data/parties/{role}s/{role}")
        # Each party is listed once for every source that spells its name.
        first_source = [party for party in parties if party.get("format") == parties[0].get("format")]
        spelled = (name for party in first_source for name in party.iter("name", "last-name"))
        document.applicant = document.applicant or names(spelled)
    document.application = _application(root, document.doc_id)
    return document


def _application(root: Element, doc_id: str) -> str | None:
    reference = root.find("bibliographic-data/application-reference[@ucid]")
    if reference is None or reference.get("ucid").count("-") != 2:
        return None
    country, number, kind = reference.get("ucid").split("-")
    if country == "EP" and kind == "A":
        return identifiers.ep_application(number)
    if country != "US" or kind == "W":  # W marks a PCT application, under the office that received it
        return identifiers.written_application(country + number + kind)
    # DOCDB writes the serial and then the last two digits of the filing year, and no series.
    filed = identifiers.date(reference.findtext("document-id/date"))
    if not filed or number[-2:] != f"{filed:%y}":
        return None
    return identifiers.early_us_application(doc_id, number[:-2], reference.get("us-series-code", ""), filed)
