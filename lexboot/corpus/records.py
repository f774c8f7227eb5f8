"""What a reader yields: every record of a file becomes exactly one of these."""

import datetime
from dataclasses import dataclass, field


@dataclass
class Document:
    """One publication with an English description. Blank lines separate the paragraphs of each text."""

    doc_id: str
    description: str
    title: str | None = None
    abstract: str | None = None
    claims: str | None = None
    application: str | None = None  # the same string in every format and publication of one application
    kind: str | None = None
    date: datetime.date | None = None
    applicant: str | None = None
    language: str | None = None
    codes: list[str] = field(default_factory=list)  # IPC and CPC, as A61K31/445
    position: str = ""  # where in its file: the archive member, and the line or document number


@dataclass
class Skipped:
    """A sound record that has no place in the corpus. Reasons are counted, so they come from a fixed few."""

    reason: str
    doc_id: str | None = None
    position: str = ""


@dataclass
class Broken:
    """A record that could not be read. It goes to the quarantine table."""

    cause: str
    doc_id: str | None = None
    position: str = ""


Record = Document | Skipped | Broken


class IncompleteFileError(Exception):
    """The file ends early or its container is corrupt, so it must be read again by the next run."""
