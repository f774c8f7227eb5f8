"""A lexicon in the formats of other tools."""

import json
import re
import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc
from pydantic_core import to_json

from lexboot.errors import LexbootError
from lexboot.lexicon.sheets import to_csv, to_xlsx
from lexboot.lexicon.xlsx import Cell
from lexboot.store.lexicons import Lexicon

FORM_SEPARATOR = " | "
ABSOLUTE_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|^`\\]*")


def export(lexicon: Lexicon, format: str, top: int | None = None, base: str | None = None) -> bytes:
    """A file's content. `top` keeps the seeds and that many ranks a class; `base` starts the IRIs of skos."""
    rows = lexicon.rows if top is None else lexicon.rows.filter(pc.less_equal(lexicon.rows["rank"], top))
    writers: dict[str, Callable[[], bytes]] = {
        "csv": lambda: to_csv(rows.column_names, _cells(rows)),
        "xlsx": lambda: to_xlsx(rows.column_names, _cells(rows)),
        "jsonl": lambda: _json_lines(rows.to_pylist()),
        "spacy": lambda: _json_lines(_ruler_patterns(rows)),
        "skos": lambda: "\n".join(_turtle(replace(lexicon, rows=rows), base)).encode(),
    }
    if format not in writers:
        raise LexbootError(f"There is no format {format!r}. Choose from {', '.join(writers)}.")
    return writers[format]()


def _columns(rows: pa.Table, *names: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(rows[name].to_pylist() for name in names), strict=True)


def _cells(rows: pa.Table) -> Iterator[tuple[Cell, ...]]:
    columns = rows.to_pydict()
    columns["forms"] = map(FORM_SEPARATOR.join, columns["forms"])
    return zip(*columns.values(), strict=True)


def _json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    return b"".join(to_json(record, inf_nan_mode="null") + b"\n" for record in records)


def _ruler_patterns(rows: pa.Table) -> Iterator[dict[str, str]]:
    """Phrase patterns, which the user's own pipeline tokenises.

    A ruler compares either all phrases as written or none, so a lower-case form comes in its usual cases.
    """
    for name, term, forms in _columns(rows, "class", "term", "forms"):
        spellings = list(forms)
        for form in forms:
            if form == form.lower():
                spellings += [form.capitalize(), string.capwords(form), form.title(), form.upper()]
        for spelling in dict.fromkeys(spellings):
            yield {"label": name, "pattern": spelling, "id": term}


def _turtle(lexicon: Lexicon, base: str | None) -> Iterator[str]:
    """A concept scheme, with a top concept for each class and its terms beneath."""
    base = base or f"urn:lexboot:{quote(lexicon.name)}:"
    if not ABSOLUTE_IRI.fullmatch(base):
        raise LexbootError(f"--base {base!r} is not an absolute IRI, such as https://example.org/lexicon/")
    if base[-1] not in "/#:":
        base += "/"
    literal = json.JSONEncoder(ensure_ascii=False).encode  # each of JSON's escapes is also Turtle's
    scheme = f"<{base}scheme>"
    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
    yield "@prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    yield f"{scheme} a skos:ConceptScheme ; skos:prefLabel {literal(lexicon.name)}@en ;"
    yield f'  owl:versionInfo "{lexicon.version}" .\n'
    parents = {name: f"{base}class/{quote(name, safe='')}" for name in lexicon.rows["class"].unique().to_pylist()}
    for name, parent in parents.items():
        yield f"{scheme} skos:hasTopConcept <{parent}> ."
        yield f"<{parent}> a skos:Concept ; skos:prefLabel {literal(name)}@en ;"
        yield f"  skos:inScheme {scheme} ; skos:topConceptOf {scheme} .\n"
    for name, term, forms, rank in _columns(lexicon.rows, "class", "term", "forms", "rank"):
        yield f"<{parents[name]}/{quote(term, safe='')}> a skos:Concept ; skos:prefLabel {literal(term)}@en ;"
        yield from (f"  skos:altLabel {literal(form)}@en ;" for form in forms if form != term)
        yield f'  skos:note "rank {rank}"@en ;' if rank else '  skos:note "seed"@en ;'
        yield f"  skos:broader <{parents[name]}> ; skos:inScheme {scheme} .\n"
