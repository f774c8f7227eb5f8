"""One spelling for the numbers, dates and classification codes that each office writes its own way."""

import datetime
import re
from collections.abc import Iterable

from dateutil import parser as date_parser

US_KINDS = {"D": "S", "RE": "E", "H": "H", "T": "I4"}  # by the letters before the number
US_FIRST_OF_2001 = 6_167_569  # utility patents before it are all kind A; later ones are B1 or B2
US_SERIES_YEARS = {
    2: (1935, 1947),
    3: (1948, 1959),
    4: (1960, 1969),
    5: (1970, 1978),
    6: (1979, 1986),
    7: (1987, 1992),
    8: (1993, 1997),
    9: (1998, 2001),
}

CODE = re.compile(
    r"(?<![A-Z])([A-H]) ?(\d\d) ?([A-Z])(?![A-Z])"
    r"(?: *(\d{1,4}) ?/ ?(\d{1,6})"  # A61K 31/445
    r"|(  \d| \d\d|\d{3})(\d{2,5})\b)?"  # the USPTO's fixed columns before 2006: A61K 31445
)


def publication(country: str, number: str, kind: str) -> tuple[str, str | None]:
    """The doc_id, as US7272630B2 or EP0600083A1, and the kind code in it. No number gives an empty id."""
    country, kind = country.strip().upper(), kind.strip().upper()
    number = re.sub(r"[\s,/]", "", number.upper())
    if country == "US" and (parts := re.fullmatch(r"([A-Z]*)0*(\d{1,11})", number)):
        letters, digits = parts.groups()
        if len(digits) == 10:  # DOCDB drops a zero from the numbers of published applications
            digits = f"{digits[:4]}0{digits[4:]}"
        number = letters + digits
        if kind in ("", "S1", "E1", "H1"):
            early = not letters and int(digits) < US_FIRST_OF_2001
            kind = kind[:1] or ("A" if early else US_KINDS.get(letters, ""))
    elif country == "EP" and number:
        number = number.zfill(7)
    return (country + number + kind if number else ""), kind or None


def patentsview_id(number: str, kind: str | None) -> str:
    """PatentsView leaves out the country."""
    is_bare = re.fullmatch(r"(D|RE|PP|H|T)?\d+", number)
    return publication("US", number, kind or "")[0] if is_bare else number


def us_application(number: str, series: str = "") -> str | None:
    """US, the two-digit series and the six-digit serial. A serial alone is reused by every series."""
    digits, series = re.sub(r"[\s,/]", "", number), series.strip()
    if len(digits) <= 6 and series.isdecimal() and digits.isdecimal():
        digits = series.zfill(2) + digits.zfill(6)
    sound = re.fullmatch(r"(?!00)\d\d(?!0{6})\d{6}", digits)
    return f"US{digits}" if sound else None


def early_us_application(doc_id: str, serial: str, series: str, filed: datetime.date | None) -> str | None:
    """As `us_application`, from sources whose series code has to be checked against the filing date.

    Designs have had a series of their own since 1992, which a one-character code cannot name.
    """
    code = int(series) if re.fullmatch(r"\s*\d\d?\s*", series) else 0
    first, last = US_SERIES_YEARS.get(code, (2001, 9999) if code > 9 else (0, 0))
    if not filed or len(serial) > 6 or (doc_id.startswith("USD") and code != 29):
        return None
    return us_application(serial, series) if code == 29 or first - 1 <= filed.year <= last + 1 else None


def ep_application(number: str) -> str | None:
    """EP and eight digits, without the check digit that follows the dot."""
    digits = re.fullmatch(r"\s*(\d{8})(\.\w)?\s*", number)
    return f"EP{digits[1]}" if digits else None


def written_application(text: str | None) -> str | None:
    """From a user's table. Placeholders such as `n/a` or `0` must not make one application of many rows."""
    if not text or not re.search(r"[1-9]", text) or sum(map(str.isdecimal, text)) < 3:
        return None
    if ep := re.fullmatch(r"EP ?(\d{8}(\.\w)?)", text):
        return ep_application(ep[1])
    us = re.fullmatch(r"US[ -]?(\d\d/?\d{3},?\d{3})|(\d\d/\d{3},?\d{3})", text)
    return us_application(us[1] or us[2]) if us else text


def date(text: str | None) -> datetime.date | None:
    """None for a date that is incomplete or ambiguous."""
    readings = date_readings(text)
    return readings[0] if len(readings) == 1 else None


def date_readings(text: str | None) -> list[datetime.date]:
    """The days that the text could mean: two for 01/02/2024, none for May 2024."""
    text = (text or "").strip()
    try:
        if year_first := re.match(r"(\d{4})(?:(\d\d)(\d\d)|[-/.](\d\d?)[-/.](\d\d?))(?!\d)", text):
            return [datetime.date(*(int(part) for part in year_first.groups() if part))]
        if re.fullmatch(r"[2-5]\d{4}", text):  # a spreadsheet's count of days
            return [datetime.date(1899, 12, 30) + datetime.timedelta(days=int(text))]
        if re.fullmatch(r"\d{11,13}", text):  # pandas writes JSON dates as milliseconds
            return [datetime.date(1970, 1, 1) + datetime.timedelta(milliseconds=int(text))]
        if not text or len(text) > 40 or text.isdecimal():
            return []

        def parse(day_first: bool, default: int = 1) -> datetime.date:
            fill = datetime.datetime(default, default, default)
            return date_parser.parse(text, default=fill, dayfirst=day_first, ignoretz=True).date()

        if parse(True) != parse(True, default=2):  # a part is missing
            return []
        dotted = bool(re.match(r"\d\d?\.", text))  # nobody writes the month first with dots
        return sorted({parse(True), parse(dotted)})
    except (ValueError, ArithmeticError):
        return []


def codes(texts: Iterable[str | None]) -> list[str]:
    """The distinct IPC and CPC symbols in these texts, in order, as A61K31/445."""
    found = CODE.findall(";".join(filter(None, texts)).upper())
    return list(
        dict.fromkeys(
            f"{a}{b}{c}{int(group or fixed)}/{sub or fixed_sub}" if group or fixed else f"{a}{b}{c}"
            for a, b, c, group, sub, fixed, fixed_sub in found
        )
    )
