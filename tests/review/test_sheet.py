import csv
import io

import openpyxl
import pytest

from lexboot import LexbootError
from tests.lexicon.lexicon_support import AWKWARD
from tests.review.review_support import command, publish, saved

EXPECTED = {("substance", term): "reject" for term in ["methanol", *AWKWARD]} | {("disease", "gout"): "reject"}


def review(store, *arguments):
    return command("review", "--store", store, "--name", "long", *arguments).stdout


@pytest.fixture
def rows(store, tmp_path):
    """The header, methanol, the awkward terms and gout, all marked as rejected."""
    review(store, "--out", tmp_path / "out.csv", "--top", 1 + len(AWKWARD))
    header, *body = csv.reader(io.StringIO((tmp_path / "out.csv").read_bytes().decode("utf-8-sig"), newline=""))
    return [header] + [["n", *row[1:]] for row in body]


def bring_back(store, rows, encoding="utf-8", **dialect):
    text, file = io.StringIO(), store.parent / "back.csv"
    csv.writer(text, **dialect).writerows(rows)
    file.write_bytes(text.getvalue().encode(encoding, "replace"))
    return review(store, "--in", file)


def test_a_workbook_goes_out_and_comes_back(store, tmp_path):
    file = tmp_path / "sheet.xlsx"
    review(store, "--out", file, "--top", 1 + len(AWKWARD))
    book = openpyxl.load_workbook(file)
    body = list(book.active.iter_rows(min_row=2))
    assert "methanol" in body[0][3].value
    assert body[0][4].value in ("US1", "US2")
    assert {cell.data_type for row in body for cell in row} <= {"s", "n"}
    for row in body:
        row[0].value = False
    book.save(file)
    with pytest.raises(LexbootError, match="may hold decisions"):
        review(store, "--out", file)
    publish(store, "long", substance=["ethanol"], disease=["asthma"])  # a rerun meanwhile
    review(store, "--in", file)
    assert saved(store) == EXPECTED
    assert f"0 rejected, 0 moved. {len(EXPECTED)} known already" in review(store, "--in", file)


@pytest.mark.parametrize(
    ("encoding", "delimiter"),
    [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t"), ("mac-roman", ","), ("cp437", ",")],
)
def test_however_excel_saved_it(store, rows, encoding, delimiter):
    shuffled = [
        ["My review"],
        [],
        [name.title() for name in rows[0][::-1]],
        *(row[::-1] for row in rows[:0:-1]),
        [""] * 9,
    ]
    bring_back(store, shuffled, encoding, delimiter=delimiter)
    assert saved(store) == EXPECTED


def test_without_ids_the_terms_serve(store, rows):
    with pytest.raises(LexbootError, match="Saving has damaged the term"):
        bring_back(store, [row[:3] for row in rows], "cp1252")
    bring_back(store, [row[:3] for row in rows] + [["y", "Sodium Nitrates", "Substance"]])
    assert saved(store) == EXPECTED | {("substance", "sodium nitrate"): "accept"}


@pytest.mark.parametrize(
    ("decision", "label", "verdict"),
    [
        (" YES ", "substance", "accept"),
        ("1", "substance", "accept"),
        ("Reject.", "substance", "reject"),
        ("Disease", "substance", "disease"),
        ("move to disease", "substance", "disease"),
        ("", "disease", "disease"),
        ("y", "Disease", "disease"),
        ("?", "substance", None),
    ],
)
def test_ways_to_answer(store, rows, decision, label, verdict):
    bring_back(store, [rows[0], [decision, "methanol", label, *rows[1][3:]]])
    assert saved(store).get(("substance", "methanol")) == verdict


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        (0, "x", "'x' is no decision"),
        (0, "y", "Row 2 has another decision"),
        (1, "toluene", "The id is that of 'methanol'"),
        (2, "disease", "The class was changed"),
        (8, "long@1:000000000000", "not of this store"),
    ],
)
def test_an_unclear_row_saves_nothing(store, rows, column, cell, message):
    unclear = [*rows[1][:column], cell, *rows[1][column + 1 :]]
    with pytest.raises(LexbootError, match=f"back.csv, row 3: .*{message}"):
        bring_back(store, [*rows[:2], unclear])
    assert not saved(store)


def test_the_next_sheet_goes_on_from_the_last(store, rows, tmp_path):
    bring_back(store, rows)
    assert "Wrote 2 terms" in review(store, "--out", tmp_path / "next.csv", "--top", 2)
    assert [line.split(",")[1] for line in (tmp_path / "next.csv").read_text().splitlines()[1:]] == ["term 1", "term 2"]
