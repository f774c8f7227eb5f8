import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot.errors import LexbootError
from lexboot.lexicon import sheets
from lexboot.lexicon.sheets import read_sheet, write_sheet
from lexboot.location import Location

RISKY = ["-CH3", "=O", "+ve", "@x", "'=O", "007", "1-2", "1E5", "SEPT2", "2-Sep", "true", "#N/A"]
PLAIN = ["1,3-dioxolane", 'a<b & "c"', "'s", "α\x07β", "_x0041_", "5-FU", "marchantin", "may"]


def round_trip(file, terms):
    location = Location.parse(file)
    write_sheet(location, ["rank", "term"], list(enumerate(terms)))
    return [row.cells["term"] for row in read_sheet(location, ["term"])]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_awkward_terms_come_back(tmp_path, name):
    assert round_trip(tmp_path / name, RISKY + PLAIN) == RISKY + PLAIN


@given(st.lists(st.text("'=-+@\"&<,;\n\r\t _x01aé", min_size=1).map(str.strip)), st.sampled_from(["csv", "xlsx"]))
def test_any_trimmed_text_comes_back(tmp_path, terms, kind):
    assert round_trip(tmp_path / f"a.{kind}", terms) == terms


def test_csv_marks_only_what_a_spreadsheet_would_misread(tmp_path):
    round_trip(tmp_path / "a.csv", RISKY + PLAIN)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["term"] for row in csv.DictReader(file)] == [f"'{term}" for term in RISKY] + PLAIN


def test_csv_saved_again_as_a_workbook(tmp_path):
    round_trip(tmp_path / "a.csv", RISKY)
    book = openpyxl.Workbook()
    for row in csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert [row.cells["term"] for row in read_sheet(Location.parse(tmp_path / "a.xlsx"), ["term"])] == RISKY


def test_a_workbook_with_notes_a_title_and_other_headings(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in ([], ["Review"], [None, " Term", "RANK"], [], [None, "ethanol ", 3.0]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    [row] = read_sheet(Location.parse(tmp_path / "a.xlsx"), ["term", "rank"])
    assert (row.line, row.cells["term"], row.cells["rank"]) == (5, "ethanol", "3")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04cut short", "not a readable workbook"),
        (b"a,b\n1,2", "columns found: a, b"),
        (b"x" * 99, "MB"),
    ],
)
def test_unreadable_sheets(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(sheets, "MAX_BYTES", 50)
    (tmp_path / "a.xlsx").write_bytes(data)
    with pytest.raises(LexbootError, match=message):
        read_sheet(Location.parse(tmp_path / "a.xlsx"), ["term"])


def test_what_cannot_be_written(tmp_path):
    with pytest.raises(LexbootError, match="is a folder"):
        write_sheet(Location.parse(tmp_path), ["term"], [])
    with pytest.raises(LexbootError, match="32,767"):
        write_sheet(Location.parse(tmp_path / "a.xlsx"), ["term"], [["a" * 40_000]])
