import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot.text import MissingColumnsError, decode, decode_lines, table_rows


def rows(text, **options):
    return list(table_rows(io.StringIO(text, newline=""), ["id", ("text", "body")], **options))


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")))
def test_valid_utf8_is_always_utf8(text):
    assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_however_saved(encoding, end):
    lines = ["plain"] * 20_000 + ["Sjögren’s – 5 µm"]
    stream = io.BytesIO("".join(line + end for line in lines).encode(encoding))
    assert list(decode_lines(stream)) == [line + "\n" for line in lines]
    assert not stream.closed


@given(st.binary())
def test_any_bytes_decode_to_valid_text(data):
    text = decode(data)
    assert text.encode().decode() == text


@pytest.mark.parametrize("mark", ",;\t|")
def test_header_under_titles(mark):
    text = 'sep=,\nExport of May\n\n ID , Text \n,\n1,"a\nb"\n\n2, c\nid,text\n'.replace(",", mark)
    assert rows(text) == [(6, {"id": "1", "text": "a\nb"}, None), (9, {"id": "2", "text": "c"}, None)]


@given(st.lists(st.text(',;|\t"\n ab', min_size=1).map(lambda cell: f"x{cell}x")), st.sampled_from(",;\t|"))
def test_round_trip(cells, mark):
    file = io.StringIO()
    csv.writer(file, delimiter=mark).writerows([("id", "body"), *enumerate(cells)])
    assert [(row.cells["body"], row.fault) for row in rows(file.getvalue())] == [(c, None) for c in cells]


def test_missing_columns_are_named():
    with pytest.raises(MissingColumnsError, match=r"id and text .*found: number, words"):
        rows("A title\nNumber;Words\n1;a\n")


@pytest.mark.parametrize("bad", ['2,"unclosed', "2,one,too many"])
@pytest.mark.parametrize("last", ["4,d", '4,"d"'])
def test_a_bad_row_costs_only_itself(bad, last):
    found = rows(f"id,text\n1,a\n{bad}\n3,c\n{last}\n")
    assert [(row.line, bool(row.fault)) for row in found] == [(2, False), (3, True), (4, False), (5, False)]


def test_tabs_without_quoting():
    found = rows('id\ttext\n1\t"Alkyl" means a chain\n2\t"open\n3\tlast\n')
    assert [row.cells["text"] for row in found] == ['"Alkyl" means a chain', '"open', "last"]


def test_row_limit():
    found = rows(f"id,text\n1,{'a' * 100}\n2,b\n", limit=50)
    assert "limit of 50" in found[0].fault
    assert found[1:] == [(3, {"id": "2", "text": "b"}, None)]
