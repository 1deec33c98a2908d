"""An xls workbook copied into an xlsx one: its sheets, values and look. No library reads its formulas."""

from io import StringIO
from typing import Any

import xlrd  # type: ignore[import-untyped]

from nexus.documents.new_workbook import NewWorkbook, Style
from nexus.domain.estimating.offer import Offer
from nexus.errors import BadInput

_TWIPS_PER_POINT = 20
_WIDTH_UNITS_PER_CHARACTER = 256
_ACROSS = {1: "left", 2: "center", 3: "right", 5: "justify", 6: "center_across"}
_DOWN = {0: "top", 1: "vcenter"}
# These built-in formats show the reader's own currency and date, so they are kept by number.
_LAST_BUILT_IN_FORMAT = 49


def as_xlsx(data: bytes, offer: Offer) -> bytes:
    try:
        old = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=StringIO())
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise BadInput(
            "The xls bill cannot be opened to fill in its rates. Save it again as xlsx."
        ) from error
    workbook = NewWorkbook(offer.project, offer.dated)
    workbook.book.date_1904 = bool(old.datemode)
    styles = [_style(old, look) for look in old.xf_list]
    for tab in old.sheets():
        sheet = workbook.book.add_worksheet(tab.name)
        _lay_out(sheet, tab)
        for row in range(tab.nrows):
            for column, cell in enumerate(tab.row(row)):
                value = None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value
                workbook.write(sheet, row, column, value, styles[cell.xf_index])
    # The active sheet is always shown, and would otherwise be the first, hidden or not.
    shown = next((tab for tab in old.sheets() if not tab.visibility), old.sheet_by_index(0))
    workbook.book.get_worksheet_by_name(shown.name).activate()
    return workbook.to_bytes()


def _lay_out(sheet: Any, tab: Any) -> None:
    for column, about in tab.colinfo_map.items():
        width = about.width / _WIDTH_UNITS_PER_CHARACTER
        sheet.set_column(column, column, width, None, {"hidden": about.hidden})
    for row, about in tab.rowinfo_map.items():
        sheet.set_row(row, about.height / _TWIPS_PER_POINT, None, {"hidden": about.hidden})
    for top, below, left, beyond in tab.merged_cells:
        if (below - top, beyond - left) != (1, 1):
            sheet.merge_range(top, left, below - 1, beyond - 1, "")
    if tab.visibility:
        sheet.hide()
    sheet.set_paper(9)
    sheet.fit_to_pages(1, 0)


def _style(old: Any, look: Any) -> Style:
    font, border = old.font_list[look.font_index], look.border
    number_format = old.format_map.get(look.format_key)
    is_built_in = look.format_key <= _LAST_BUILT_IN_FORMAT or number_format is None
    style = {
        "font_name": font.name,
        "font_size": font.height / _TWIPS_PER_POINT,
        "bold": font.weight >= 700,
        "italic": bool(font.italic),
        "underline": font.underline_type,
        "font_color": _colour(old, font.colour_index),
        "bg_color": _colour(old, look.background.pattern_colour_index)
        if look.background.fill_pattern
        else None,
        "num_format": look.format_key if is_built_in else number_format.format_str,
        "align": _ACROSS.get(look.alignment.hor_align),
        "text_wrap": bool(look.alignment.text_wrapped),
        "indent": look.alignment.indent_level,
        **{side: getattr(border, f"{side}_line_style") for side in ("top", "bottom", "left", "right")},
    }
    return {key: value for key, value in style.items() if value} | {
        "valign": _DOWN.get(look.alignment.vert_align, "bottom")
    }


def _colour(old: Any, index: int) -> str | None:
    rgb = old.colour_map.get(index)
    return f"#{bytes(rgb).hex()}" if rgb else None
