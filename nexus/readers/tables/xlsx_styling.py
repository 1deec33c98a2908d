"""The fonts, formulas and hidden rows of an xlsx workbook.

Calamine gives values only. openpyxl shows hidden rows only after building every cell, several times slower.
"""

import io
import posixpath
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree

from nexus.readers.tables.grid import PLAIN, Look, Row, Sheet, column_index
from nexus.readers.tables.number_formats import changes_meaning

BUILT_IN_FORMATS = {"1": "0", "2": "0.00", "9": "0%", "10": "0.00%"}
USUAL_SIZE_PT = 11.0
"""For a font that states none."""
STRINGS = "xl/sharedStrings.xml"
TRUE = ("1", "true")
SHARED_FORMULA = "(shared)"
"""Stands for a formula that the file stores only as a copy of another cell's."""


def add_styling(content: bytes, sheets: list[Sheet], *, always: bool) -> None:
    """Unless `always`, the pass is made only where a number format changes what a value means."""
    with ZipFile(io.BytesIO(content)) as archive:
        looks = dict(_looks(archive))
        if always or any(changes_meaning(look.number_format) for look in looks.values()):
            parts = dict(_sheet_parts(archive))
            struck = _struck_strings(archive)
            for sheet in sheets:
                _style_sheet(archive, parts[sheet.name], sheet, looks, struck)


def _parse(archive: ZipFile, name: str) -> etree._Element:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def _sheet_parts(archive: ZipFile) -> Iterator[tuple[str | None, str]]:
    links = {link.get("Id"): link.get("Target", "") for link in _parse(archive, "xl/_rels/workbook.xml.rels")}
    for tab in _parse(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        link = next(str(value) for name, value in tab.items() if str(name).endswith("}id"))
        yield tab.get("name"), posixpath.normpath(posixpath.join("/xl", links[link])).lstrip("/")


def _looks(archive: ZipFile) -> Iterator[tuple[str, Look]]:
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = _parse(archive, "xl/styles.xml")
    fonts = {str(index): _font(font) for index, font in enumerate(styles.iterfind("{*}fonts/{*}font"))}
    formats = BUILT_IN_FORMATS | {
        entry.get("numFmtId", ""): entry.get("formatCode", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        alignment = style.find("{*}alignment")
        indent = 0 if alignment is None else int(float(alignment.get("indent", "0")))
        font = fonts.get(style.get("fontId", "0"), PLAIN)
        yield (
            str(index),
            font._replace(
                indent=indent,
                tint=font.tint + style.get("fillId", "").lstrip("0"),
                number_format=formats.get(style.get("numFmtId", ""), ""),
            ),
        )


def _font(font: etree._Element) -> Look:
    def has(tag: str) -> bool:
        found = font.find("{*}" + tag)
        return found is not None and found.get("val") not in ("0", "false", "none")

    size = font.find("{*}sz")
    size_pt = USUAL_SIZE_PT if size is None else float(size.get("val", USUAL_SIZE_PT))
    colour = font.find("{*}color")
    ink = "" if colour is None else colour.get("rgb", "")[-6:].replace("000000", "")
    return Look(has("b"), has("u"), has("i"), size_pt, struck=has("strike"), tint=ink)


def _struck_strings(archive: ZipFile) -> set[str]:
    """The indexes of the shared strings that have some of their words struck out."""
    if STRINGS not in archive.namelist() or b"strike" not in archive.read(STRINGS):
        return set()
    strings = _parse(archive, STRINGS).iterfind("{*}si")
    return {str(index) for index, string in enumerate(strings) if _has_struck_run(string)}


def _has_struck_run(string: etree._Element) -> bool:
    return any(_font(font).struck for font in string.iterfind("{*}r/{*}rPr"))


def _style_sheet(archive: ZipFile, part: str, sheet: Sheet, looks: dict[str, Look], struck: set[str]) -> None:
    rows = {row.number: row for row in sheet.rows}
    last = max(rows, default=0)
    number = 0
    with archive.open(part) as stream:
        for _, element in etree.iterparse(stream, tag="{*}row", resolve_entities=False):
            number = int(element.get("r") or number + 1)
            if number > last:
                break
            if number in rows:
                _style_row(element, rows[number], looks, struck)
            element.clear()


def _style_row(element: etree._Element, row: Row, looks: dict[str, Look], struck: set[str]) -> None:
    formula_tag = element.tag.removesuffix("row") + "f"
    styled, formulas = {}, {}
    column = -1
    for cell in element:
        name = cell.get("r")
        column = column_index(name.rstrip("0123456789")) if name else column + 1
        if len(cell):
            styled[column] = looks.get(cell.get("s", "0"), PLAIN)
            kind = cell.get("t")
            if (kind == "s" and cell[0].text in struck) or (kind == "inlineStr" and _has_struck_run(cell[0])):
                styled[column] = styled[column]._replace(struck=True)
            if cell[0].tag == formula_tag:
                formulas[column] = cell[0].text or SHARED_FORMULA
    row.looks, row.formulas, row.hidden = styled, formulas, element.get("hidden") in TRUE
