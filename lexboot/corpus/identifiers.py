"""One spelling for the numbers, dates and classification codes that each office writes its own way."""

import datetime
import re
from collections.abc import Iterable


def patentsview_id(number: str, kind: str | None) -> str:
    return number


def written_application(text: str | None) -> str | None:
    return text if text and re.search(r"\d{3}", text) else None


def date(text: str | None) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat((text or "")[:10])
    except ValueError:
        return None


def codes(texts: Iterable[str | None]) -> list[str]:
    return [code for text in texts for code in re.findall(r"[A-H]\d\d[A-Z](?:\d+/\d+)?", text or "")]
