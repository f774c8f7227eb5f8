"""Small model-written documents in each format, and ways to pack and read them."""

import io
import json
import tarfile
import zipfile

from lexboot.corpus.read import Columns, read_file
from lexboot.corpus.records import Document, IncompleteFileError

UNNAMED = Columns()


def records(data, name="dump", columns=UNNAMED):
    data = data.encode() if isinstance(data, str) else data
    return read_file(name, io.BufferedReader(io.BytesIO(data)), columns)


def read(data, name="dump", columns=UNNAMED):
    return list(records(data, name, columns))


def read_until_break(data, name="dump"):
    """The records, and whether the file was reported incomplete."""
    found = []
    try:
        for record in records(data, name):
            found.append(record)
    except IncompleteFileError:
        return found, True
    return found, False


def outline(found):
    return [r.doc_id if isinstance(r, Document) else type(r).__name__ for r in found]


def texts(found):
    return [(r.doc_id, r.description) for r in found if isinstance(r, Document)]


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def grant(body="<p>A pump.</p>", number=9000001, subset=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "grant.dtd" [{subset}]>
<us-patent-grant lang="EN">
<us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>{number:08}</doc-number>
<kind>B2</kind><date>20150407</date></document-id></publication-reference>
<application-reference><document-id><doc-number>09123456</doc-number></document-id></application-reference>
<invention-title>Pump for D<sub>2</sub>O</invention-title>
</us-bibliographic-data-grant>
<description>{body}</description>
</us-patent-grant>
"""


def listing(size=10):
    return f'<?xml version="1.0"?>\n<sequence-cwu id="s">{"<s400>acgt</s400>" * size}</sequence-cwu>\n'


def patdoc(sgml=False):
    prolog = '<!DOCTYPE PATDOC PUBLIC "-//USPTO//DTD" []>' if sgml else '<?xml version="1.0"?>'
    end = ">" if sgml else "/>"
    return f"""{prolog}
<PATDOC><SDOBI><B100><B110><DNUM><PDAT>06400001</PDAT></DNUM></B110><B130><PDAT>B1</PDAT></B130></B100>
<B200><B210><DNUM><PDAT>09123456</PDAT></DNUM></B210></B200><B500><B597US{end}</B500></SDOBI>
<SDODE><PARA><PTEXT><PDAT>An &agr;-olefin in SiO</PDAT><HIL><SB><PDAT>2 </PDAT></SB></HIL><PDAT>gel</PDAT>
<CWU><EMI ID="a"{end}</CWU><PDAT>is used.</PDAT></PTEXT></PARA></SDODE></PATDOC>
"""


def green_book(body="PAR  A pump.", number="061000012", series="9", serial="1234567", filed="19980728"):
    return f"""PATN
WKU  {number}
SRC  {series}
APN  {serial}
APD  {filed}
TTL  Pump for
      slurries
ISD  20000808
CLAS
ICL  A61K 31445
UREF
ISD  19510200
BSUM
{body}
CLMS
STM  I claim:
NUM  1.
PAR  1. A pump.
"""
