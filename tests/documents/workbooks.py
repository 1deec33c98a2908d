"""A client's bill as a workbook, and the lines that are read from it."""

from nexus.documents.priced_bill import fill_bill
from nexus.domain.estimating.bill import Columns, Place
from tests.pricing.making import line, offer, quote

HEADER = ["Item", "Description", "Qty", "Rate", "Amount"]
COLUMNS = Columns(quantity=3, rate=4, amount=5)


def at(row, quantity=1, sheet="Bill", columns=COLUMNS, key=None, **more):
    return line(
        key or str(row), quantity=quantity, place=Place(sheet=sheet, row=row), columns=columns, **more
    )


def fill(path, lines, settlements):
    return fill_bill(offer(quote(lines, settlements=settlements)), path)
