"""The USPTO's Green Book (APS) text: grants of 1976 to 2001.

Four letters open a group. A field is a three-character tag and a value, continued on indented lines.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from lexboot.corpus import identifiers, limits
from lexboot.corpus.markup import ENTITIES
from lexboot.corpus.records import Broken, Document, IncompleteFileError, Record
from lexboot.corpus.source import Source
from lexboot.text import byte_lines, decode

FIELD = re.compile(r"^([A-Z][A-Z0-9]{2,3})\b(.*(?:\n(?![A-Z]).*)*)", re.MULTILINE)
PROSE = re.compile(r"PA[A-Z0-9]|FNT")  # paragraphs, headings and footnotes; not TBL or EQU
PARTS = {"ABST": "abstract", "CLMS": "claims", "DCLM": "claims"}
PARTS |= dict.fromkeys(("GOVT", "PARN", "BSUM", "DRWD", "DETD"), "description")

# Characters outside ASCII are names between dots. The Greek letters have their usual names.
SIGNS = {name: text for name, text in ENTITIES.items() if len(text) == 1 and "α" <= text <= "ω" and len(name) > 1}
SIGNS |= {name.upper(): text.upper() for name, text in SIGNS.items()}
SIGNS |= {
    "degree": "°", "times": "×", "div": "÷", "+-": "±", "-+": "∓", "ltoreq": "≤", "gtoreq": "≥", "noteq": "≠",
    "about": "~", "apprxeq": "≈", "congruent": "≅", "ident": "≡", "varies": "∝", "infin": "∞", "sqroot": "√",
    "intg": "∫", "differential": "∂", "increment": "∆", "gradient": "∇", "multidot": "·", "cndot": "•",
    "vertline": "|", "parallel": "∥", "perp": "⊥", "angle": "∠", "fwdarw": "→", "rarw": "←", "uparw": "↑",
    "dwnarw": "↓", "revreaction": "⇌", "dbd": "=", "tbd": "≡", "sym": "⊕", "crclbar": "⊖", "ANG": "Å",
    "RTM": "®", "TM": "™", "SM": "℠", "COPYRGT": "©", "sctn": "§", "cent": "¢", "permill": "‰",
    "quadrature": "□", "smallcircle": "○", "prime": "′", "dblprime": "″", "[": "[", "]": "]",
    "Iadd": "", "Iaddend": "",
}  # fmt: skip
SIGN = re.compile(r"\.(%s)\." % "|".join(map(re.escape, SIGNS)))  # noqa: UP031
# A space ends a subscript even within a formula: H.sub.2 SO.sub.4 and C.sub.1 -C.sub.6 are single words.
SCRIPT = re.compile(r"\.s(?:u|[bp]s)[bp]\.(?:(\d+) (?=(?:[A-Z][a-z]?)+\b)|(\w+) (?=[-/)\]]))?")
DRAWING = re.compile(r" ?##[A-Z]{3}\d+## ?")  # stands for a structure, equation or table


def recognises(source: Source) -> bool:
    return bool(re.search(r"(?:\A|[\r\n])PATN *[\r\n]+WKU ", source.head_text))


def read(source: Source) -> Iterator[Record]:
    lines: list[bytes] = []
    start = size = 0
    for number, line in enumerate(byte_lines(source.stream, limits.DOCUMENT_BYTES), 1):
        if line.startswith((b"PATN", b"\xef\xbb\xbfPATN")):
            if start:
                yield _record(lines, size, start)
            lines, start, size = [], number, 0
        size += len(line)
        if size < limits.DOCUMENT_BYTES:
            lines.append(line)
    last = _record(lines, size, start)
    # The format has no end mark. Claims come last, and a whole file ends with a whole line.
    if isinstance(last, Document) and not last.claims and not line.endswith(b"\n"):
        raise IncompleteFileError(f"{source.name} is cut short: it stops inside a document")
    yield last


def _record(lines: list[bytes], size: int, start: int) -> Record:
    if size >= limits.DOCUMENT_BYTES:
        return Broken(limits.TOO_LARGE, position=f"line {start}")
    fields: dict[str, list[str]] = defaultdict(list)
    group = ""
    for tag, value in FIELD.findall(decode(b"".join(lines))):
        if len(tag) == 4:
            group = tag
        elif group not in PARTS:
            fields[f"{group} {tag}"].append(value.strip())
        elif PROSE.match(tag):
            fields[PARTS[group]].append(value)

    def first(name: str) -> str:
        return next(iter(fields[name]), "")

    # Both numbers end in a check digit.
    number = first("PATN WKU")[:8]
    doc_id, kind = identifiers.publication("US", number, "P" if number.startswith("PP") else "")
    serial = first("PATN APN")[:6] if len(first("PATN APN")) == 7 else ""
    filed = identifiers.date(first("PATN APD"))
    return Document(
        doc_id,
        _prose(fields["description"]),
        title=_prose(fields["PATN TTL"]),
        abstract=_prose(fields["abstract"]),
        claims=_prose(fields["claims"]),
        application=identifiers.early_us_application(doc_id, serial, first("PATN SRC"), filed),
        kind=kind,
        date=identifiers.date(first("PATN ISD")),
        applicant=_prose(["; ".join(fields["ASSG NAM"]) or first("INVT NAM").replace(";", ",")]),
        language="en",
        codes=identifiers.codes(fields["CLAS ICL"]),
        position=f"line {start}",
    )


def _prose(values: list[str]) -> str:
    text = "\n".join(" ".join(value.split()) for value in values)
    text = SIGN.sub(lambda sign: SIGNS[sign[1]], SCRIPT.sub(r"\1\2", text))
    return "\n\n".join(filter(None, DRAWING.sub("\n", text).split("\n")))
