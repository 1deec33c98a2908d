"""An xls workbook's cells, copied to the same sheets and places of an xlsx one."""

from datetime import date
from io import BytesIO
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from nexus.documents.new_workbook import BOLD, MONEY, NewWorkbook, Style
from nexus.domain.estimating.bill import Columns
from nexus.domain.estimating.offer import Offer

_MIN_WIDTH, _MONEY_WIDTH, _MAX_WIDTH = 8, 15, 60


def as_xlsx(data: bytes, offer: Offer) -> bytes:
    """The old format's formulas and styles cannot be read, so the copy holds values in a plain look."""
    workbook = NewWorkbook(offer.project, offer.dated)
    with CalamineWorkbook.from_filelike(BytesIO(data)) as old:
        for about in old.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.book.add_worksheet(about.name)
                lines = {
                    line.place.row: line.columns for line in offer.lines if line.place.sheet == about.name
                }
                _copy(
                    workbook, sheet, old.get_sheet_by_name(about.name).to_python(skip_empty_area=False), lines
                )
                if about.visible != SheetVisibleEnum.Visible:
                    sheet.hide()
    return workbook.to_bytes()


def _copy(workbook: NewWorkbook, sheet: Any, rows: list[list[Any]], lines: dict[int, Columns]) -> None:
    money = {
        each - 1 for at in lines.values() for each in (at.rate, at.supply, at.install, at.amount) if each
    }
    widths = dict.fromkeys(money, _MONEY_WIDTH)
    for row, values in enumerate(rows):
        filled = [(column, value) for column, value in enumerate(values) if value != ""]
        # A title alone in the first column runs on across the sheet.
        is_title = row + 1 not in lines and [column for column, _ in filled] == [0]
        for column, value in filled:
            style: Style = {"text_wrap": not is_title} | (BOLD if lines and row + 1 not in lines else {})
            if column in money:
                style |= {"num_format": MONEY, "align": "right"}
            kept = (
                value if isinstance(value, int | float | date) and not isinstance(value, bool) else str(value)
            )
            workbook.write(sheet, row, column, kept, style)
            if not is_title:
                widths[column] = max(widths.get(column, _MIN_WIDTH), min(len(str(value)) + 2, _MAX_WIDTH))
    if not lines and widths:
        money = {max(widths)}
        widths[max(widths)] = max(widths[max(widths)], _MONEY_WIDTH)
    look = workbook.book.add_format({"num_format": MONEY, "font_size": 10, "valign": "top"})
    for column, width in widths.items():
        sheet.set_column(column, column, width, look if column in money else None)
    sheet.set_paper(9)
    sheet.fit_to_pages(1, 0)
