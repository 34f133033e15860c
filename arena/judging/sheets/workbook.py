"""The little of the .xlsx format that a sheet needs. Cells are written as text, never formulas."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from xml.etree import ElementTree
from xml.sax.saxutils import escape

MAX_ROWS = 100_000
MAX_COLUMNS = 100

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_PARTS = {"workbook": "sheet.main", "worksheets/sheet1": "worksheet", "styles": "styles"}
_PLAIN, _HEADING, _TO_FILL = 1, 2, 3  # places in cellXfs
_FILLS = (
    '<patternFill patternType="none"/>',
    '<patternFill patternType="gray125"/>',
    '<patternFill patternType="solid"><fgColor rgb="FFFFF2CC"/></patternFill>',
)
_LOOK = 'applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>'
_STYLES = (
    f'<styleSheet {_MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    f'<fills count="3">{"".join(f"<fill>{fill}</fill>" for fill in _FILLS)}</fills>'
    '<borders count="2"><border/><border><top style="thin"/></border></borders>'
    '<cellStyleXfs count="1"><xf/></cellStyleXfs>'
    f'<cellXfs count="4"><xf fontId="0"/><xf fontId="0" {_LOOK}<xf fontId="1" applyFont="1" {_LOOK}'
    f'<xf fontId="0" fillId="2" borderId="1" applyFill="1" applyBorder="1" {_LOOK}</cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile("_x(00[0-9A-Fa-f]{2})_")


class WorkbookError(Exception):
    """The file is damaged, too large, or another kind of archive."""


def as_workbook(widths: Mapping[str, int], rows: Sequence[Sequence[str]], to_fill: range) -> bytes:
    """`widths` holds the headings. The columns `to_fill` are coloured beside a first cell."""
    columns = "".join(
        f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>'
        for n, width in enumerate(widths.values(), 1)
    )
    data = _row(1, 1, [(heading, _HEADING) for heading in widths])
    for number, row in enumerate(rows, 2):
        styles = (_TO_FILL if row[0] and n in to_fill else _PLAIN for n in range(len(row)))
        lines = max(map(lines_needed, row, widths.values()))
        data += _row(number, lines, list(zip(row, styles, strict=True)))
    overrides = "".join(
        f'<Override PartName="/xl/{part}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for part, kind in _PARTS.items()
    )
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{overrides}</Types>',
        "_rels/.rels": _links(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _links(
            worksheet="worksheets/sheet1.xml", styles="styles.xml"
        ),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}"><bookViews><workbookView/>'
        '</bookViews><sheets><sheet name="Cards" sheetId="1" r:id="rId1"/></sheets></workbook>',
        "xl/styles.xml": _STYLES,
        "xl/worksheets/sheet1.xml": f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>'
        f"</sheetViews><cols>{columns}</cols><sheetData>{data}</sheetData></worksheet>",
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, xml in files.items():
            # A ZipInfo has a fixed date, so the same cards give the same bytes.
            text = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def lines_needed(text: str, width: int) -> int:
    return sum(1 + len(line) // width for line in text.splitlines())


def tables_in(workbook: bytes, limit: int) -> list[list[list[str]]]:
    """Each worksheet's rows of cells. `limit` is in bytes, after unpacking."""
    try:
        with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limit:
                raise WorkbookError
            texts = _parts(archive, "xl/sharedstrings")
            strings = [_text(item) for table in texts for item in table]
            return [_table(sheet, strings) for sheet in _parts(archive, "xl/worksheets/")]
    except (zipfile.BadZipFile, zlib.error, SyntaxError, ValueError, LookupError, RuntimeError):
        raise WorkbookError from None


def _links(**targets: str) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _row(number: int, lines: int, cells: Sequence[tuple[str, int]]) -> str:
    """It states its height, because not every program fits a row to its text."""
    written = []
    for column, (text, style) in enumerate(cells):
        safe = escape(_NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
        body = f' t="inlineStr"><is><t xml:space="preserve">{safe}</t></is>' if text else ">"
        written.append(f'<c r="{chr(ord("A") + column)}{number}" s="{style}"{body}</c>')
    height = min(409, 15 * (lines + 1))  # in points, up to the most that Excel takes
    return f'<row r="{number}" ht="{height}" customHeight="1">{"".join(written)}</row>'


def _parts(archive: zipfile.ZipFile, prefix: str) -> Iterator[ElementTree.Element]:
    for name in archive.namelist():
        if name.lower().startswith(prefix) and name.endswith(".xml"):
            yield ElementTree.fromstring(archive.read(name))


def _table(sheet: ElementTree.Element, strings: Sequence[str]) -> list[list[str]]:
    """A file leaves out empty rows and cells; here they keep their places."""
    table: list[list[str]] = []
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        cells: list[str] = []
        for cell in row.iterfind("{*}c"):
            value = cell.findtext("{*}v") or _text(cell)
            column = _column(cell.get("r", ""))
            if value and column <= MAX_COLUMNS:
                cells += [""] * (column - 1 - len(cells))
                cells.append(strings[int(value)] if cell.get("t") == "s" else value)
        if cells:
            table += [[]] * (min(int(row.get("r", 0)), MAX_ROWS) - 1 - len(table))
            table.append(cells)
    return table


def _column(reference: str) -> int:
    letters = reversed(reference.rstrip("0123456789")[:3])
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters))


def _text(item: ElementTree.Element) -> str:
    text = "".join(piece.text or "" for piece in item.iterfind(".//{*}t"))
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
