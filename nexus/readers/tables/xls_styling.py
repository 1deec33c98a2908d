"""The fonts and hidden rows of an Excel 97 workbook. No library gives its formulas."""

import io

import xlrd  # type: ignore[import-untyped]

from nexus.readers.tables.grid import Look, Sheet
from nexus.readers.tables.number_formats import changes_meaning

TWIPS_PER_POINT = 20


def add_styling(content: bytes, sheets: list[Sheet], *, always: bool) -> None:
    """Unless `always`, the pass is made only where a number format changes what a value means."""
    with xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    ) as book:
        looks = [_look(book, style) for style in book.xf_list]
        if not always and not any(changes_meaning(look.number_format) for look in looks):
            return
        for sheet in sheets:
            tab = book.sheet_by_name(sheet.name)
            for row in sheet.rows:
                index = row.number - 1
                styled = {column: looks[cell.xf_index] for column, cell in enumerate(tab.row(index))}
                for column, look in styled.items():
                    runs = tab.rich_text_runlist_map.get((index, column), ())
                    if any(book.font_list[font].struck_out for _, font in runs):
                        styled[column] = look._replace(struck=True)
                row.looks = styled
                row.hidden = index in tab.rowinfo_map and bool(tab.rowinfo_map[index].hidden)


def _look(book: xlrd.Book, style: xlrd.formatting.XF) -> Look:
    font = book.font_list[style.font_index]
    # The built-in currency formats, 5 to 8 and 41 to 44, show the reader's own symbol and not xlrd's dollar.
    is_local = 5 <= style.format_key <= 8 or 41 <= style.format_key <= 44
    return Look(
        bold=font.weight > 400,
        underline=bool(font.underline_type),
        italic=bool(font.italic),
        size_pt=font.height / TWIPS_PER_POINT,
        indent=style.alignment.indent_level,
        struck=bool(font.struck_out),
        number_format="" if is_local else book.format_map[style.format_key].format_str or "",
    )
