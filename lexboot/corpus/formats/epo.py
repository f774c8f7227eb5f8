"""The European publication server's ep-patent-document, DTD versions 1.0 to 1.5.1."""

from lxml import etree

from lexboot.corpus import identifiers
from lexboot.corpus.markup import Element, english, language, names, paragraphs, phrase
from lexboot.corpus.records import Document

TITLE = etree.XPath("SDOBI/B500/B540/B541[normalize-space() = 'en']/following-sibling::B542[1]")
SYMBOLS = etree.XPath(
    "SDOBI/B500/B510/*[self::B511 or self::B512]/text()"
    " | SDOBI/B500//*[self::classification-ipcr or self::classification-cpc]/text/text()"
)


def read_publication(root: Element) -> Document:
    document = read_st36(root, root.get("date-publ"))
    document.title = phrase(TITLE(root))
    document.application = identifiers.ep_application(root.findtext("SDOBI/B200/B210", ""))
    # B711 is the applicant of an application, and B731 the proprietor of a granted patent.
    document.applicant = names(root.findall("SDOBI/B700/B710/B711/snm") or root.findall("SDOBI/B700/B730/B731/snm"))
    document.codes = identifiers.codes(SYMBOLS(root))
    return document


def read_st36(root: Element, date: str | None) -> Document:
    """What the EPO and MAREC share from WIPO ST.36: the root's attributes, and parts marked by language."""
    country, number = root.get("country", "EP"), root.get("doc-number", "")
    doc_id, kind = identifiers.publication(country, number, root.get("kind", ""))
    description = english(root, "description") or root.findall("description")[:1]
    return Document(
        doc_id,
        paragraphs(description),
        abstract=paragraphs(english(root, "abstract")),
        claims=paragraphs(english(root, "claims")),
        kind=kind,
        date=identifiers.date(date),
        language=language(description[0], root) if description else None,
    )
