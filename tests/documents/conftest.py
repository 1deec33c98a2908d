import pytest
import xlsxwriter

from tests.documents.workbooks import HEADER


@pytest.fixture
def saved(tmp_path):
    def save(*rows, decorate=None, **other_sheets):
        with xlsxwriter.Workbook(tmp_path / "bill.xlsx") as workbook:
            for name, its_rows in ({"Bill": [HEADER, *rows]} | other_sheets).items():
                sheet = workbook.add_worksheet(name)
                for number, row in enumerate(its_rows):
                    sheet.write_row(number, 0, row)
            if decorate:
                decorate(workbook, workbook.worksheets()[0])
        return tmp_path / "bill.xlsx"

    return save
