"""A workbook of one sheet, as SpreadsheetML (ECMA-376). It can hold no formula.

General-purpose writers build an object for each cell, which takes seconds on a large lexicon.
"""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Sequence

from lexboot.errors import LexbootError

Cell = str | int | float | bool | None

MAX_ROWS, MAX_CELL, MAX_EXACT = 1_048_576, 32_767, 10**15  # Excel's own limits
ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
SPECIAL = re.compile("[&<>\r\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml"
BODY, HEADING = 1, 2  # indices into cellXfs. Their number format, 49, keeps a cell text when it is edited.


def _relations(*targets: tuple[str, str]) -> str:
    items = (f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{to}"/>' for kind, to in targets)
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(items)}</Relationships>'


FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{MEDIA}.sheet.main+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{MEDIA}.styles+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{MEDIA}.worksheet+xml"/></Types>',
    "_rels/.rels": _relations(("officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": _relations(("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")),
    "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}"><bookViews><workbookView/></bookViews>'
    '<sheets><sheet name="lexboot" sheetId="1" r:id="worksheet"/></sheets></workbook>',
    "xl/styles.xml": f'<styleSheet {MAIN}><fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    "</fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
    '<cellXfs><xf xfId="0"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/>'
    '<xf xfId="0" numFmtId="49" fontId="1" applyNumberFormat="1" applyFont="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}


def workbook(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    table: list[Sequence[Cell]] = [header, *rows]
    if len(table) > MAX_ROWS:
        raise LexbootError(f"A workbook holds {MAX_ROWS:,} rows, not {len(table):,}. Write CSV instead.")
    letters = [_letters(index) for index in range(len(header))]
    lines = []
    for number, row in enumerate(table, 1):
        style = HEADING if number == 1 else BODY
        cells = [
            f'<c r="{letter}{number}"{_content(cell, style)}</c>'
            for letter, cell in zip(letters, row, strict=True)
            if cell is not None
        ]
        lines.append(f'<row r="{number}">{"".join(cells)}</row>')
    widths = (min(max(len(str(cell)) for cell in column) + 4, 50) for column in zip(*table[:200], strict=True))
    columns = "".join(f'<col min="{n}" max="{n}" width="{w}" customWidth="1"/>' for n, w in enumerate(widths, 1))
    extent = f"A1:{letters[-1]}{len(table)}"
    sheet = (
        f'<worksheet {MAIN}><dimension ref="{extent}"/><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{columns}</cols><sheetData>{''.join(lines)}</sheetData>"
        f'<autoFilter ref="{extent}"/></worksheet>'
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in {**FIXED_PARTS, "xl/worksheets/sheet1.xml": sheet}.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}')
    return data.getvalue()


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _content(cell: str | float, style: int) -> str:
    if isinstance(cell, bool):
        return f' t="b"><v>{cell:d}</v>'
    if not isinstance(cell, str) and math.isfinite(cell) and abs(cell) < MAX_EXACT:
        return f"><v>{cell}</v>"
    text = str(cell)
    if len(text) > MAX_CELL:
        raise LexbootError(f"A workbook's cell holds {MAX_CELL:,} characters: {text[:40]!r}… needs CSV.")
    text = SPECIAL.sub(_escape, text)
    return f' s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'


def _escape(match: re.Match[str]) -> str:
    return ENTITIES.get(match[0]) or f"_x{ord(match[0]):04X}_"
