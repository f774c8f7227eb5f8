import datetime
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexboot.corpus import limits, splitting
from lexboot.corpus.records import Document
from tests.corpus.samples import grant, green_book, listing, outline, patdoc, read, read_until_break, texts

FORMULA = '<?in-line-formulae description="In-line Formulae" end="{}"?>'


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>vitamin D<sub>3</sub> and <i>E. coli</i></p><p>Next</p>", "vitamin D3 and E. coli\n\nNext"),
        ('<p>sodium<!-- EPO <DP n="4"> --> chloride\n   salt</p>', "sodium chloride salt"),
        ("<p>&ldquo;&agr;&rdquo; &mgr;m &PHgr;&EEacgr; &b.beta; &lt;&amp;agr;</p>", "“α” μm ΦΉ β <&agr;"),
        ("<p>a &nosuchname; b & c</p>", "a \ufffd b & c"),
        ("<p>iron<tables><table><entry>cell</entry></table></tables>zinc</p>", "iron\n\nzinc"),
        ("<p>iron<maths><mml:math><mml:mi>x</mml:mi></mml:math></maths>zinc</p>", "iron\n\nzinc"),
        ("<p>iron<chemistry><img/></chemistry>zinc<br/>tin</p>", "iron\n\nzinc\n\ntin"),
        (f"<p>iron{FORMULA.format('lead')}<i>x</i>=1{FORMULA.format('tail')}zinc</p>", "iron\n\nzinc"),
        ("<heading>Field</heading><ul><li>iron</li><li>zinc</li></ul>", "Field\n\niron\n\nzinc"),
        ("<heading><First Embodiment></heading><p>a\x0cb</p>", "<First Embodiment>\n\na b"),
    ],
)
def test_prose(body, text):
    assert texts(read(grant(body))) == [("US9000001B2", text)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert texts(read(grant("<p>café</p>").encode(encoding))) == [("US9000001B2", "café")]


def test_declared_entities_are_neither_read_nor_expanded(tmp_path):
    (tmp_path / "outside.txt").write_text("outside")
    subset = f'<!ENTITY e SYSTEM "{(tmp_path / "outside.txt").as_uri()}"><!ENTITY a "x"><!ENTITY b "&a;&a;">'
    assert texts(read(grant("<p>one &e; &b;</p>", subset=subset))) == [("US9000001B2", "one \ufffd \ufffd")]


def test_depth_limit():
    def nested(depth):
        return read(grant("<ul>" * depth + "deep" + "</ul>" * depth))[0]

    assert nested(limits.ELEMENT_DEPTH - 3).description == "deep"
    assert "nested deeper than the limit" in nested(limits.ELEMENT_DEPTH).cause


@pytest.mark.parametrize("chunk", [1, 7, 300, 2**18])
def test_a_week_with_listings_and_broken_documents(monkeypatch, chunk):
    monkeypatch.setattr(splitting, "CHUNK_BYTES", chunk)
    cut = grant(number=3)[:-30]
    week = [grant(number=1), listing(), grant("<p>", 2), cut, grant(number=4), listing()[:-30], cut, patdoc()]
    found = read("".join(week))
    assert outline(found) == [
        "US1B2",
        "Skipped",
        "Broken",
        "Broken",
        "US4B2",
        "Skipped",
        "Broken",
        "US6400001B1",
    ]
    assert [(r.doc_id, r.position) for r in found[2:4]] == [("US2B2", "document 3"), ("US3B2", "document 4")]


def test_an_unknown_document_in_a_week_is_reported():
    found = read(grant(number=1) + '<?xml version="1.0"?><notice>Late</notice>' + grant(number=2))
    assert outline(found) == ["US1B2", "Broken", "US2B2"]


@given(st.data())
def test_a_week_that_stops_inside_a_document(data):
    last = data.draw(st.sampled_from([grant(number=2), listing()])).strip()
    found, incomplete = read_until_break(grant(number=1) + last[: data.draw(st.integers(1, len(last) - 1))])
    assert (outline(found), incomplete) == (["US1B2"], True)


@pytest.mark.parametrize("sgml", [False, True])
def test_patdoc(sgml):
    assert texts(read(patdoc(sgml))) == [("US6400001B1", "An α-olefin in SiO2 gel\n\nis used.")]


def test_green_book():
    body = """PAC  FIELD
PAR  A C.sub.1 -C.sub.6 alkyl, H.sub.2 SO.sub.4, CO.sub.2 gas or an
      .alpha.-olefin at 20.degree. C., e.g. ##STR1## where R is tin.
TBL  ______
     cell  cell

     cell
EQU  x=1
PA1  Last."""
    first, second = read("HHHHHT APS1\n" + green_book(body) + green_book(number="D04100012", series="D"))
    assert first.description.split("\n\n") == [
        "FIELD",
        "A C1-C6 alkyl, H2SO4, CO2 gas or an α-olefin at 20° C., e.g.",
        "where R is tin.",
        "Last.",
    ]
    assert (first.doc_id, first.title, first.claims) == ("US6100001A", "Pump for slurries", "1. A pump.")
    assert (first.date, first.codes, first.position) == (datetime.date(2000, 8, 8), ["A61K31/445"], "line 2")
    assert (second.doc_id, second.application) == ("USD410001S", None)


def test_green_book_that_stops_inside_a_document():
    found, incomplete = read_until_break(green_book() + green_book().partition("pump.")[0])
    assert (outline(found), incomplete) == (["US6100001A"], True)


def test_one_us_application_in_every_format():
    marec = """<patent-document country="US" doc-number="6100001" kind="A"><bibliographic-data>
    <application-reference ucid="US-12345698-A" us-series-code="9 "><document-id><date>19980728</date>
    </document-id></application-reference></bibliographic-data><description>A pump.</description>
    </patent-document>"""
    assert {read(dump)[0].application for dump in (grant(), patdoc(), green_book(), marec)} == {"US09123456"}


def test_one_ep_publication_in_every_format():
    claims = {"de": "Eine Pumpe.", "en": "A pump.", "fr": "Une pompe."}
    parts = '<description lang="en"><p>Text.</p></description>' + "".join(
        f'<claims lang="{language}"><claim>{text}</claim></claims>' for language, text in claims.items()
    )
    dumps = [
        f'<{root} country="EP" doc-number="0000012" kind="B1">{parts}</{root}>'
        for root in ("ep-patent-document", "patent-document")
    ]
    rows = [("en", "DESCR", "Text."), *((language, "CLAIM", text) for language, text in claims.items())]
    dumps.append("".join("EP\t0000012\tB1\t1981-01-07\t{}\t{}\t<p>{}</p>\n".format(*row) for row in rows))
    found = {(d.doc_id, d.description, d.claims) for dump in dumps for d in read(dump)}
    assert found == {("EP0000012B1", "Text.", "A pump.")}


def test_one_ep_application_in_every_format():
    start = 'country="EP" doc-number="1000000" kind="A1">'
    text = '<description lang="en"><p>Text.</p></description>'
    server = f"<ep-patent-document {start}<SDOBI><B200><B210>99203729.1</B210></B200></SDOBI>{text}"
    marec = f'<patent-document {start}<bibliographic-data><application-reference ucid="EP-99203729-A"/>'
    dumps = (
        f"{server}</ep-patent-document>",
        f"{marec}</bibliographic-data>{text}</patent-document>",
        '{"id": "x", "text": "Text.", "application": "EP 99203729.1"}',
    )
    assert {read(dump)[0].application for dump in dumps} == {"EP99203729"}


def test_bad_rows_in_the_epo_tsv():
    row = "EP\t{}\tA1\t1981-01-07\ten\tDESCR\t{}\n"
    found = read(row.format(1, "<p>") + row.format(2, "<p>Two.</p>") + "junk\n" + row.format(3, "Three."))
    assert outline(found) == ["Broken", "EP0000002A1", "Broken", "EP0000003A1"]


@pytest.mark.parametrize(
    ("folder", "counts"),
    [
        ("uspto-weekly", {"document": 229, "sequence listing": 5}),
        ("uspto-single", {"document": 17}),
        ("epo-server", {"document": 13, "description not in English": 1, "no description": 4}),
        ("epo-tsv", {"document": 1, "description not in English": 2}),
        ("marec", {"document": 5, "no description": 3}),
    ],
)
def test_real_dumps(shared, folder, counts):
    found = [r for file in (shared / "data/dumps" / folder).iterdir() for r in read(file.read_bytes(), file.name)]
    assert Counter("document" if isinstance(r, Document) else r.reason for r in found) == counts
    documents = [record for record in found if isinstance(record, Document)]
    assert len({document.doc_id for document in documents}) == len(documents)
    for document in documents:
        assert re.fullmatch(r"(US|EP|WO)[A-Z]*\d+[A-Z]\d?", document.doc_id)
        assert all((document.title, document.date, document.kind, document.claims))
        assert folder == "epo-tsv" or re.fullmatch(r"(US|EP)\d{8}|US\d{7}W", document.application)
        assert folder == "epo-tsv" or document.applicant
        assert folder == "epo-tsv" or document.kind == "S" or document.codes
        assert not re.search(r"&[a-zA-Z]+;|</\w+>|\ufffd|\n\n\n", document.description)


def test_a_paragraph_of_very_many_elements():
    assert read(grant(f"<p>{'H<sub>2</sub>' * 20_000}</p><p>End.</p>"))[0].description == "H2" * 20_000 + "\n\nEnd."
