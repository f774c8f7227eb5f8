from datetime import date

import pytest

from lexboot.corpus import identifiers


@pytest.mark.parametrize(
    ("parts", "doc_id"),
    [
        (("US", "07272630", "B2"), "US7272630B2"),
        (("US", "D0435854", "S1"), "USD435854S"),
        (("US", "D435854", ""), "USD435854S"),
        (("US", "RE028671", "E1"), "USRE28671E"),
        (("US", "2005004437", "A1"), "US20050004437A1"),
        (("US", "3,937,375", ""), "US3937375A"),
        (("US", "10000000", ""), "US10000000"),
        (("EP", "2", "a1"), "EP0000002A1"),
        (("EP", "", "A1"), ""),
    ],
)
def test_publication(parts, doc_id):
    assert identifiers.publication(*parts)[0] == doc_id


@pytest.mark.parametrize(
    ("doc_id", "serial", "series", "year", "application"),
    [
        ("US1A", "518454", "5", 1974, "US05518454"),
        ("US1A", "518454", "6 ", 1983, "US06518454"),
        ("US1A", "4521", "8", 1993, "US08004521"),
        ("US1A", "518454", "5", 1990, None),  # the series contradicts the date
        ("US1A", "518454", "", 1974, None),
        ("US1A", "000000", "5", 1974, None),
        ("USD1S", "018454", "8", 1994, None),
        ("USD1S", "018454", "29", 1994, "US29018454"),
    ],
)
def test_series_codes(doc_id, serial, series, year, application):
    assert identifiers.early_us_application(doc_id, serial, series, date(year, 6, 1)) == application


@pytest.mark.parametrize(
    ("text", "application"),
    [("10/991,571", "US10991571"), ("US 10991571", "US10991571"), ("X-1234", "X-1234")]
    + [(placeholder, None) for placeholder in ("n/a", "0", "000000", "-1", "medical")],
)
def test_written_application(text, application):
    assert identifiers.written_application(text) == application


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("A61K 31445", ["A61K31/445"]),
        ("B60R  900", ["B60R9/00"]),
        ("C07D40112", ["C07D401/12"]),
        ("G06F017/60", ["G06F17/60"]),
        (" 7C 07C  29/44   A", ["C07C29/44"]),
        ("F25B2313/0233 20130101 LA20200715BHEP", ["F25B2313/0233"]),
        ("A61K               20060101AFI20051220RMEP", ["A61K"]),
        ("a61k 31/00; C07D, A61K31/00", ["A61K31/00", "C07D"]),
        ("1402", []),  # a Locarno class
    ],
)
def test_codes(text, codes):
    assert identifiers.codes([text]) == codes


@pytest.mark.parametrize(
    "text",
    [
        "20240213",
        "2024-02-13T10:00:00Z",
        "2024/2/13",
        "13/02/2024",
        "2/13/2024",
        "13.02.2024",
        "Feb 13, 2024",
        "45335",
        "1707782400000",
    ],
)
def test_dates(text):
    assert identifiers.date(text) == date(2024, 2, 13)


@pytest.mark.parametrize("text", ["01/02/2024", "19981000", "2024", "May 2024", "unknown", "", None])
def test_dates_are_never_guessed(text):
    assert identifiers.date(text) is None
