from decimal import Decimal

import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from crews.use_cases.settling import Rate
from nexus.readers.bill import read_bill

HEADER = "Item|Description|Unit|Qty|Rate|Amount\n"
WORK = "1|Socket|No|4\n2|Fees|Prov Sum|1||50000\n"


@pytest.mark.parametrize(
    "row",
    [
        "3|Add 10% contingencies|Sum|1||5000",
        "3|Add 10% contingencies||||5000",
        "|Add 10% contingencies to the sub-total||||5000",
        "|Contingencies (10 per cent)|Item|||5000",
        "3|Contingencies|Sum|1|10%|5000",
        "3|Contingencies|%|50000|10%|5000",
        "3|Contingencies|Sum|10%|50000|5000",
    ],
)
def test_a_saved_result_does_not_make_a_fixed_sum_of_a_percentage(text_file, row):
    line = read_bill(text_file(HEADER + WORK + row)).lines[-1]
    assert (line.percent, line.percent_of, line.allowance, line.doubt) == (10, ("1", "2"), None, None)


def test_an_amount_that_the_percentage_does_not_explain_is_in_doubt(lines):
    assert "old result" in lines(WORK + "3|Add 10% contingencies|Sum|1||8000")["3"].doubt


def test_a_percentage_of_a_sum_formula_is_no_total(lines):
    line = lines(WORK + "|Add 10% contingencies||||=SUM(F2:F3)*0.1")["r4"]
    assert (line.percent, line.percent_of) == (10, ("1", "2"))


def test_an_addition_is_not_taken_on_whatever_sum_stands_above_it(lines):
    assert "taken on" in lines(WORK + "3|Add 5% for sundries|Sum|1")["3"].doubt


@pytest.mark.parametrize(
    "row",
    [
        "3|Less 2.5% discount|Sum|1",
        "|*Less 2,5% discount*",
        "|Less: discount of 2.5% on total||||-1250",
        "3|Discount|%|2.5",
    ],
)
def test_a_discount_is_a_negative_percentage(lines, row):
    *_, line = lines(WORK + row).values()
    assert (line.percent, line.percent_of) == (Decimal("-2.5"), ("1", "2"))
    assert (line.needs_goods, line.doubt) == (False, None)


@pytest.mark.parametrize(
    "rows",
    [
        "3|Less discount|%",
        "3|Less discount|Sum|1||900",
        "3|Credit for old cable|Sum|1",
        "3|Omit socket|No|2",
        "|*OMISSIONS*\n3|Socket|No|2",
    ],
)
def test_a_deduction_is_never_added_unasked(lines, rows):
    line = lines(WORK + rows)["3"]
    assert "off the total" in line.doubt
    assert Rate(rate="100").on(line, "Ann").supply * (line.quantity or 1) < 0


@pytest.mark.parametrize(
    "rows",
    [
        "2.1|Alternative: aluminium cable, not to be included in the total|m|40",
        "2.1|Alternative to item 1.1: aluminium cable|m|40",
        "2.1|Aluminium cable (not carried to summary)|m|40",
        "2.1|Aluminium cable|m|40||Not to be extended",
        "|*Alternative: aluminium, not to be included in the total*\n2.1|Cable|m|40",
        "|*Alternatives (not carried to summary)*\n2.1|Cable|m|40",
        "|Note: the following items are not to be included in the total\n2.1|Cable|m|40",
    ],
)
def test_an_alternative_is_priced_but_not_carried(lines, rows):
    found = lines(f"|*Power*\n1.1|Cable|m|40\n{rows}\n|*Lighting*\n3.1|Bulkhead|No|2")
    assert [(line.kind, line.doubt) for line in found.values()] == [
        ("measured", None),
        ("rate_only", None),
        ("measured", None),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        "|*Option B: aluminium*\n2|Cable|m|40",
        "|*Alternatives*\n2|Cable|m|40",
        "2|Surge arrester (optional)|No|1",
        "|*Alternatives*\nA1|Cable|m|4\n2|Socket|No|4",
    ],
)
def test_a_row_that_may_stay_out_of_the_total_is_in_doubt(lines, rows):
    assert "out of the total" in lines(rows)["2"].doubt


@pytest.mark.parametrize(
    "row",
    [
        "Socket - DELETED|No|4",
        "Socket OMITTED|No|4",
        "Not used|No|4",
        "Socket (not applicable)|No|4",
        "Socket (included in item 3)|No|4",
        "Socket|No|N/A",
        "Socket|No|4|Incl.",
        "Socket|No|4||Included",
        "Socket|No|4|By others",
        "Socket|No|4|||Deleted by addendum 2",
        "Fees (deleted)|Prov Sum|1||5000",
    ],
)
def test_a_row_that_is_marked_as_withdrawn_is_in_doubt(lines, row):
    assert "marks this row" in lines(f"1|{row}")["1"].doubt


def test_a_withdrawn_heading_puts_its_rows_in_doubt(lines):
    found = lines("|*Lighting (omitted)*\n1|Bulkhead|No|4\n|*Power*\n2|Socket|No|4")
    assert [bool(line.doubt) for line in found.values()] == [True, False]


@pytest.mark.parametrize(
    "rows",
    [
        "1|Bulkhead, lamp included|No|4",
        "1|Cable, incl. glands|m|4",
        "1|Conduit in ceiling void|m|4",
        "1|Alternative supply changeover switch|No|1",
        "1|Bulkhead, or approved alternative|No|1",
        "1|Socket|No|4|||N/A",
        "1|Fees|Prov Sum|1|N/A|5000",
        "|Alternative offers will not be considered\n1|Socket|No|4",
        "|Rate only items are not to be included in the total\n1|Socket|No|4",
    ],
)
def test_the_same_words_in_an_ordinary_sense_change_nothing(lines, rows):
    line = lines(rows)["1"]
    assert line.quantity
    assert line.doubt is None


def test_a_row_struck_out_in_part_is_in_doubt(lines):
    def strike(book):
        book.active["B2"] = CellRichText(TextBlock(InlineFont(strike=True), "16 mm"), " 25 mm cable")

    found = lines("1|Cable|m|4\n2|Socket|No|~400~\n3|Switch|No|4", strike)
    assert ["struck" in (line.doubt or "") for line in found.values()] == [True, True, False]


def test_words_struck_out_in_an_xls_put_their_row_in_doubt(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Power")
    for index, row in enumerate([["Qty", "Unit", "Description"], [4, "m"]]):
        for column, value in enumerate(row):
            sheet.write(index, column, value)
    sheet.write_rich_text(1, 2, ["Cable ", ("16 mm", xlwt.easyfont("struck_out on")), " 25 mm"])
    book.save(tmp_path / "bill.xls")
    assert "struck" in read_bill(tmp_path / "bill.xls").lines[0].doubt
