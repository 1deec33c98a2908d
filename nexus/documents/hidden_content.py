"""What a workbook carries out of sight. It may be the client's own, or the firm's costing."""

from collections.abc import Iterator

from nexus.documents.xlsx_package import Package
from nexus.documents.xlsx_sheet import Element, Sheet, address, reference_to
from nexus.domain.english import some

_COMMENTS = ("comments", "threadedComment")
_COPIES = {
    "externalLink": "figures copied from linked workbooks",
    "pivotCacheDefinition": "the data behind a pivot table",
    "oleObject": "an embedded file",
    "package": "an embedded file",
}
_SHOWS_NOTHING = ";;;"


def hidden_content(package: Package) -> list[str]:
    """Each kind that is there, with its places. Hidden rows and columns count only if they hold something."""
    hidden = package.hidden_sheets()
    shown = [sheet for name, sheet in package.sheets.items() if name not in hidden]
    blank = {style for style, code in enumerate(package.number_formats()) if code == _SHOWS_NOTHING}
    places = {
        "hidden sheets": [f"'{name}'" for name in hidden],
        "hidden columns": [place for sheet in shown for place in _columns(sheet)],
        "hidden rows": [place for sheet in shown for place in _rows(sheet)],
        "cells formatted to show nothing": [
            reference_to(sheet, cell)
            for sheet in (shown if blank else ())
            for cell, _ in sheet.contents()
            if sheet.style(cell) in blank
        ],
        "comments": [
            f"'{sheet.name}'!{comment.get('ref')}"
            for sheet in shown
            for part in package.attached(sheet, _COMMENTS)
            for comment in part.iterfind(".//*[@ref]")
        ],
    }
    copies = {_COPIES[kind] for kind in package.kinds_of_part() & _COPIES.keys()}
    found = [f"{kind} ({some(list(dict.fromkeys(each)))})" for kind, each in places.items() if each]
    return found + sorted(copies)


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) == 0


def _columns(sheet: Sheet) -> Iterator[str]:
    spans = [
        range(int(span.get("min", 0)), int(span.get("max", 0)) + 1)
        for span in sheet.root.iterfind("{*}cols/{*}col")
        if _is_hidden(span, "width")
    ]
    for column in sorted({column for (_, column), _ in sheet.contents()} if spans else ()):
        if any(column in span for span in spans):
            yield f"'{sheet.name}'!{address((1, column)).removesuffix('1')}"


def _rows(sheet: Sheet) -> Iterator[str]:
    for row in sheet.root.iterfind("{*}sheetData/{*}row"):
        if _is_hidden(row, "ht") and any(map(len, row)):
            yield f"'{sheet.name}'!{row.get('r')}"
