"""The USPTO's three XML dialects."""

from lxml import etree

from lexboot.corpus import identifiers
from lexboot.corpus.markup import Element, names, paragraphs, phrase
from lexboot.corpus.records import Document

V4_NUMBER = etree.XPath(
    "concat(publication-reference/*/doc-number, '|', publication-reference/*/kind, '|',"
    " publication-reference/*/date, '|', application-reference/*/doc-number, '|', us-application-series-code)",
    regexp=False,
)
V4_SYMBOL = etree.XPath("concat(section, class, subclass, main-group, '/', subgroup)", regexp=False)
# Until 2012 the applicants of record were the inventors, so a company appears only as the assignee.
V4_APPLICANTS = (
    "us-parties/us-applicants/us-applicant/addressbook/orgname",
    "assignees/assignee//orgname",
    "parties/applicants/applicant/addressbook/orgname",
)


def read_v4(root: Element) -> Document:
    """us-patent-grant and us-patent-application, DTD versions 4.0 and later: from 2005."""
    front = next(root.iterchildren("us-bibliographic-data-grant", "us-bibliographic-data-application"), root)
    number, kind, date, application, series = V4_NUMBER(front).split("|")[:5]
    doc_id, kind = identifiers.publication("US", number, kind)
    symbols = []
    for scheme in front.iterchildren("classification-ipc", "classifications-ipcr", "classifications-cpc"):
        symbols += [element.text for element in scheme.iter("main-classification", "further-classification")]
        symbols += map(V4_SYMBOL, scheme.iter("classification-ipcr", "classification-cpc"))
    companies: list[Element] = next(filter(None, map(front.findall, V4_APPLICANTS)), [])
    return Document(
        doc_id,
        paragraphs(root.iterchildren("description")),
        title=phrase(front.iterchildren("invention-title")),
        abstract=paragraphs(root.iterchildren("abstract")),
        claims=paragraphs(root.iterchildren("claims")),
        application=identifiers.us_application(application, series),
        kind=kind,
        date=identifiers.date(date),
        applicant=names(companies) or _first_person(front),
        language="en",
        codes=identifiers.codes(symbols),
    )


def _first_person(front: Element) -> str:
    for parties in front.iterchildren("parties", "us-parties"):
        for person in parties.iter("applicant", "us-applicant"):
            return phrase([*person.iter("first-name"), *person.iter("last-name")])
    return ""


def read_patdoc(root: Element) -> Document:
    """Grants of 2001 to 2004, in the ST.32 tags of the Red Book."""

    def field(path: str) -> str:
        return phrase(root.iterfind(f"SDOBI/{path}"))

    doc_id, kind = identifiers.publication("US", field("B100/B110"), field("B100/B130"))
    inventor = "B700/B720/B721[1]/PARTY-US/NAM/*"
    return Document(
        doc_id,
        paragraphs(root.iterchildren("SDODE")),
        title=field("B500/B540"),
        abstract=paragraphs(root.iterchildren("SDOAB")),
        claims=paragraphs(root.iterfind("SDOCL/CL")),
        application=identifiers.us_application(field("B200/B210"), field("B200/B211US")),
        kind=kind,
        date=identifiers.date(field("B100/B140")),
        applicant=names(root.iterfind("SDOBI/B700/B730/B731/PARTY-US/NAM/ONM")) or field(inventor),
        language="en",
        codes=identifiers.codes(symbol.text for symbol in root.iterfind("SDOBI/B500/B510/*/PDAT")),
    )


def read_pap(root: Element) -> Document:
    """Published applications of 2001 to 2004."""
    front = "subdoc-bibliographic-information"

    def field(path: str) -> str:
        return phrase(root.iterfind(f"{front}/{path}"))

    doc_id, kind = identifiers.publication("US", field("document-id/doc-number"), field("document-id/kind-code"))
    inventor = "inventors/first-named-inventor/name"
    symbols = root.iterfind(f"{front}/technical-information/classification-ipc//ipc")
    return Document(
        doc_id,
        paragraphs(root.iterchildren("subdoc-description")),
        title=field("technical-information/title-of-invention"),
        abstract=paragraphs(root.iterfind("subdoc-abstract/paragraph")),
        claims=paragraphs(root.iterfind("subdoc-claims/claim")),
        application=identifiers.us_application(
            field("domestic-filing-data/application-number"),
            field("domestic-filing-data/application-number-series-code"),
        ),
        kind=kind,
        date=identifiers.date(field("document-id/document-date")),
        applicant=names(root.iterfind(f"{front}/assignee/organization-name"))
        or f"{field(f'{inventor}/given-name')} {field(f'{inventor}/family-name')}",
        language="en",
        codes=identifiers.codes(symbol.text for symbol in symbols),
    )
