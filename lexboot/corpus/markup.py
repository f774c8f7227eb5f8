"""Parsing one patent's XML without its DTD, and getting paragraphs out of it."""

import re
from collections.abc import Iterable
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from lexboot.corpus import limits
from lexboot.text import decode

Element: TypeAlias = etree._Element

# Elements within a sentence. Every other element starts and ends a paragraph.
INLINE = """
    b i u o sub sup sub2 sup2 smallcaps figref crossref claim-ref patcit nplcit text ins del
    PDAT PTEXT STEXT HIL BOLD ITALIC ULINE SB SP SMALLCAPS FGREF CLREF CRF DFREF LSTREF PAREF SEQREF TBLREF
    DNUM FOR DEL-S DEL-E INS-S INS-E
    highlight bold italic underline uline duline subscript superscript cross-reference
    dependent-claim-reference drawing-reference-character
""".split()  # noqa: SIM905
# Elements that hold no prose. They are emptied, and the text on either side stays apart.
OPAQUE = """
    tables {*}table maths {*}math chemistry pre sequence-list
    CWU F
    table-cwu math-cwu chemistry-cwu sequence-cwu in-line-formula program-listing number
""".split()  # noqa: SIM905

# HTML took over the ISO 8879 entity sets that the offices' DTDs include, all but the two Greek ones.
GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh aac eac eeac iac oac uac ohac idi udi"
GREEK = dict(zip(GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρςστυφχψωάέήίόύώϊϋ", strict=True))
ENTITIES = {name[:-1]: text for name, text in html5.items() if name.endswith(";")}
for _name, _letter in GREEK.items():
    ENTITIES[f"{_name}gr"] = _letter
    ENTITIES[re.sub(r"^.+?(?=ac$|di$|$)", lambda stem: stem[0].upper(), _name) + "gr"] = _letter.upper()
ENTITIES |= {"idiagr": "ΐ", "udiagr": "ΰ"}
ENTITIES |= {f"b.{name}": ENTITIES[name] for name in list(ENTITIES) if "Α" <= ENTITIES[name] <= "ϵ"}  # bold
REFERENCES = {name.encode(): "".join(f"&#{ord(c)};" for c in text).encode() for name, text in ENTITIES.items()}

ENTITY = re.compile(rb"&(?!#|amp;|lt;|gt;|quot;|apos;)(?:([A-Za-z][\w.-]{0,60});|(?=\s))")
CONTROL = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*1?[0-9a-fA-F]|0*(?:[12]?\d|3[01]));")
BRACKETED_WORDS = re.compile(rb"<(?=\w+ \w[\w .,-]{0,200}[<>])")  # <First Embodiment>, left unescaped
PREFIX = re.compile(rb"(</?)[A-Za-z]+:")

# Documents reach the parser without their DOCTYPE, so there is no entity to expand and nothing to fetch.
PARSER = etree.XMLParser(
    resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, collect_ids=False
)
FRAGMENTED = etree.XPath("boolean(descendant::text()[20000])", regexp=False)


class MarkupError(Exception):
    """The XML of one document is not well formed."""


def parse(data: bytes) -> Element:
    """One element, from its start tag to its end tag. An entity that no set defines becomes U+FFFD."""
    data = ENTITY.sub(lambda entity: REFERENCES.get(entity[1], b"&#xFFFD;") if entity[1] else b"&amp;", data)
    try:
        return etree.fromstring(data, PARSER)
    except etree.XMLSyntaxError:
        # Another encoding, a stray control character, a prefix that only the DTD declares, or a bare <.
        data = PREFIX.sub(rb"\1", CONTROL.sub(b" ", decode(data).encode()))
        data = BRACKETED_WORDS.sub(b"&lt;", data)
    try:
        return etree.fromstring(data, PARSER)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg.partition(":")[0]:
            raise MarkupError(f"elements are nested deeper than the limit of {limits.ELEMENT_DEPTH}") from error
        raise MarkupError(f"malformed XML: {error.msg[:200]} of the document") from error


def close_empty_elements(sgml: bytes) -> bytes:
    """SGML to XML: an element that is never closed is an empty one."""
    closed = set(re.findall(rb"</([\w.-]+)", sgml))
    tag = re.compile(rb"<([A-Za-z][\w.-]*+)([^<>]*+)(?<!/)>")
    return tag.sub(lambda start: start[0] if start[1] in closed else start[0][:-1] + b"/>", sgml)


def paragraphs(elements: Iterable[Element]) -> str:
    """The prose in these elements, with a blank line between paragraphs. It consumes their markup."""
    texts: list[str] = []
    for element in elements:
        for node in list(element.iter(etree.PI, *OPAQUE)):
            if node.tag is not etree.PI:
                node.clear(keep_tail=True)
            elif node.target == "in-line-formulae" and node.get("end") == "lead":
                _empty_formula(node)
        etree.strip_tags(element, etree.PI, *INLINE)
        if FRAGMENTED(element):  # lxml joins neighbouring text nodes in quadratic time, and the parser in linear
            element = etree.fromstring(etree.tostring(element, with_tail=False), PARSER)
        texts += filter(None, map(str.strip, element.itertext()))
    # Most paragraphs are on one line already, and looking is far cheaper than splitting.
    return "\n\n".join([" ".join(t.split()) if "\n" in t else t for t in texts])


def _empty_formula(lead: Element) -> None:
    """The USPTO sets a formula between two processing instructions, instead of in an element."""
    parent = lead.getparent()
    if parent is None:  # it was inside a table or another formula
        return
    lead.tail = None
    while (node := lead.getnext()) is not None and (node.tag is not etree.PI or node.target != lead.target):
        parent.remove(node)
    lead.addnext(parent.makeelement("maths"))


def phrase(elements: Iterable[Element]) -> str:
    """The text of a title or a name, on one line."""
    return " ".join(" ".join("".join(element.itertext()) for element in elements).split())


def names(elements: Iterable[Element]) -> str:
    return "; ".join(dict.fromkeys(filter(None, (phrase([element]) for element in elements))))


def english(root: Element, path: str) -> list[Element]:
    """The first English version of a part that may come in several languages."""
    return [part for part in root.iterfind(path) if language(part, root) in ("en", "")][:1]


def language(part: Element, root: Element) -> str:
    return (part.get("lang") or root.get("lang") or "").strip().lower()


def salvage(data: bytes) -> Element | None:
    """As much of a broken document as will parse."""
    try:
        parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
        return etree.fromstring(decode(data).encode(), parser)
    except etree.XMLSyntaxError:
        return None
