"""From a row of named values (CSV, TSV, Parquet, JSON) to a document."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lexboot.corpus import identifiers
from lexboot.corpus.records import Broken, Document, Record
from lexboot.text import column_name, decode

# The names of each field, in order of preference. PatentsView's come last.
NAMES = {
    "id": ("id", "doc_id", "patent_id", "pgpub_id", "document_number"),
    "text": ("text", "description_text", "detail_description_text", "summary_text"),
    "title": ("title", "patent_title", "application_title"),
    "abstract": ("abstract", "patent_abstract", "application_abstract"),
    "claims": ("claims",),
    "application": ("application", "application_number", "application_id"),
    "kind": ("kind", "kind_code", "wipo_kind"),
    "date": ("date", "publication_date", "patent_date", "published_date"),
    "applicant": ("applicant", "assignee"),
    "language": ("language", "lang"),
    "codes": ("codes",),
    "ipc": ("ipc",),
    "cpc": ("cpc",),
}


@dataclass(frozen=True)
class Columns:
    """The columns or keys that hold the id and the text, where the user names them."""

    id: str | None = None
    text: str | None = None
    verbatim: bool = False  # leave the text's padding and line ends, so that offsets hold for the user's copy

    @property
    def required(self) -> list[tuple[str, ...]]:
        return [(self.id,) if self.id else NAMES["id"], (self.text,) if self.text else NAMES["text"]]

    def missing(self, found: Iterable[str]) -> str:
        """What to tell the user of a table that lacks them."""
        found = list(found)
        keys = field_keys(tuple(found), self)
        lacking = [
            repr(names[0]) for field, names in zip(("id", "text"), self.required, strict=True) if field not in keys
        ]
        shown = ", ".join(name[:40] for name in found[:30]) or "none"
        return (
            f"no column {' or '.join(lacking)} (columns found: {shown}); "
            "name the right ones with --id-column and --text-column"
        )


@lru_cache(maxsize=256)
def field_keys(keys: tuple[str, ...], columns: Columns) -> dict[str, str]:
    """The key that holds each field."""
    spelled = {column_name(key): key for key in reversed(keys)}
    names = NAMES | dict(zip(("id", "text"), columns.required, strict=True))
    found = {}
    for field, choices in names.items():
        for name in choices:
            if (key := name if name in keys else spelled.get(column_name(name))) is not None:
                found[field] = key
                break
    return found


def row_record(row: Mapping[str, Any], columns: Columns, position: str) -> Record:
    keys = field_keys(tuple(row), columns)
    values = {field: _as_text(row[key]) for field, key in keys.items()}
    doc_id = values.get("id")
    if "id" not in keys or "text" not in keys:
        return Broken(columns.missing(row), doc_id, position)
    if not doc_id:
        return Broken(f"the id in {keys['id']!r} is empty", None, position)
    if not isinstance(row[keys["text"]], str | bytes | list | None) or (
        isinstance(row[keys["text"]], list) and row[keys["text"]] and not values["text"]
    ):
        return Broken(f"{keys['text']!r} does not hold text", doc_id, position)
    dates = identifiers.date_readings(values.get("date"))
    if len(dates) > 1:
        cause = f"the date {values['date']} could be {dates[0]} or {dates[1]}; write dates as YYYY-MM-DD"
        return Broken(cause, doc_id, position)
    if column_name(keys["id"]) in NAMES["id"][2:] and column_name(keys["text"]) in NAMES["text"][1:]:
        doc_id = identifiers.patentsview_id(doc_id, values.get("kind"))
    return Document(
        doc_id,
        row[keys["text"]] if columns.verbatim and isinstance(row[keys["text"]], str) else values["text"] or "",
        title=values.get("title"),
        abstract=values.get("abstract"),
        claims=values.get("claims"),
        application=identifiers.written_application(values.get("application")),
        kind=values.get("kind"),
        date=dates[0] if dates else None,
        applicant=(values.get("applicant") or "").replace("\n\n", "; "),
        language=values.get("language"),
        codes=identifiers.codes(values.get(field) for field in ("codes", "ipc", "cpc")),
        position=position,
    )


def _as_text(value: Any) -> str | None:
    """A list becomes paragraphs. A whole number that a spreadsheet or pandas made a float loses its `.0`."""
    if isinstance(value, list):
        return "\n\n".join(filter(None, (_as_text(item) for item in value if not isinstance(item, list))))
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return decode(value)
    return None if value is None or isinstance(value, dict) else str(value).strip()
