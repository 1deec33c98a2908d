import re
import textwrap

import openpyxl
import pytest
from openpyxl.styles import Font

from nexus.readers.bill import read_bill

HEADER = "Item|Description|Unit|Qty|Rate|Amount"
FONTS = {"*": Font(bold=True), "_": Font(underline="single"), "/": Font(italic=True), "~": Font(strike=True)}


def fill(sheet, table):
    """Cells are parted by bars. `*bold*`, `_underlined_`, `/italic/` and `~struck~` set the font."""
    for row, line in enumerate(textwrap.dedent(table).strip("\n").splitlines(), 1):
        for column, text in enumerate(line.split("|"), 1):
            cell = sheet.cell(row, column)
            if len(text) > 2 and text[0] == text[-1] and text[0] in FONTS:
                cell.font, text = FONTS[text[0]], text[1:-1]
            is_number = column > 1 and re.fullmatch(r"-?\d+(\.\d+)?", text)
            cell.value = float(text) if is_number else text or None


@pytest.fixture
def workbook(tmp_path):
    def make(sheets, edit=None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, table in ({"Sheet1": sheets} if isinstance(sheets, str) else sheets).items():
            fill(book.create_sheet(name), table)
        if edit:
            edit(book)
        book.save(tmp_path / "file.xlsx")
        return tmp_path / "file.xlsx"

    return make


@pytest.fixture
def text_file(tmp_path):
    def make(text, encoding="utf-8"):
        (tmp_path / "file.csv").write_bytes(textwrap.dedent(text).strip("\n").encode(encoding))
        return tmp_path / "file.csv"

    return make


@pytest.fixture
def lines(workbook):
    """The lines, by key, of a bill with the usual header on row 1."""

    def read(rows, edit=None):
        table = HEADER + "\n" + textwrap.dedent(rows).strip("\n")
        return {line.key: line for line in read_bill(workbook(table, edit)).lines}

    return read
