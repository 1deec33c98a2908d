from decimal import Decimal

import pytest
import xlwt

from nexus.domain.estimating.bill import Columns, Place
from nexus.readers.bill import read_bill

HEADER = "Item|Description|Unit|Qty|Rate|Amount\n"


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        (HEADER + "1|Socket|No|4", Columns(quantity=4, rate=5, amount=6)),
        (
            "ITEM|DISCRIPTION|UNIT|QUANTITIY|SUPLY|INSTAL|AMMOUNT\n1|Socket|No|4",
            Columns(quantity=4, supply=5, install=6, amount=7),
        ),
        (
            "Q'ty|U.O.M.|Item description|Ref|Unit price (R)|Total price\n4|No|Socket|1",
            Columns(quantity=1, rate=5, amount=6),
        ),
        (
            "Item|Description|Unit|Qty|Rate||Amount\nNo||||Material|Labour\n1|Socket|No|4",
            Columns(quantity=4, supply=5, install=6, amount=7),
        ),
        (
            "Item|Description|Unit|Qty|Supply||Install||Total\n||||Rate|Amount|Rate|Amount\n1|Socket|No|4",
            Columns(quantity=4, supply=5, install=7, amount=9),
        ),
        (
            "Item|Payment ref|Description||Unit|Qty|Rate|Amount\n||||||R|R\n1|PSA 8||Socket|No|4",
            Columns(quantity=6, rate=7, amount=8),
        ),
        ("Item|Description|Unit|Qty A|Qty B|Total qty|Rate\n1|Socket|No|1|3|4", Columns(quantity=6, rate=7)),
        (
            "Nr|Beskrywing|Eenheid|Hoeveelheid|Tarief|Bedrag\n1|Socket|No|4",
            Columns(quantity=4, rate=5, amount=6),
        ),
    ],
)
def test_columns_are_known_by_their_headers(workbook, table, columns):
    [line] = read_bill(workbook(table)).lines
    assert (line.item, line.description, line.unit, line.quantity) == ("1", "Socket", "No", 4)
    assert (line.columns, line.doubt) == (columns, None)


def test_a_place_counts_the_empty_rows_and_columns_before_it(workbook):
    bill = read_bill(workbook({"Power": "|New clinic\n\n\n|Item|Description|Unit|Qty\n\n|1|Socket|No|4"}))
    assert (bill.source, bill.title) == ("file.xlsx", "New clinic")
    assert (bill.lines[0].place, bill.lines[0].columns.quantity) == (Place(sheet="Power", row=6), 5)


def test_a_heading_just_under_the_header_is_no_part_of_it(workbook):
    [line] = read_bill(workbook(HEADER + "SECTION 1\n|CABLES\n1|16 mm|m|4")).lines
    assert line.section == "SECTION 1: CABLES"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_csv_is_read_as_it_is_saved(text_file, separator, encoding):
    table = 'Clinic, phase 2\n\nItem|Description|Unit|Qty\n1|"2,5 mm² cable"|m|"1 250,5"'
    [line] = read_bill(text_file(table.replace("|", separator), encoding)).lines
    assert (line.description, line.quantity, line.place.row) == ("2,5 mm² cable", Decimal("1250.5"), 4)


def test_xls_keeps_its_styling_and_hidden_rows(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Power")
    rows = [
        ["Item", "Description", "Unit", "Qty"],
        ["", "Steel"],
        [1.1, "Box", "No", 4],
        ["", "Grey"],
        [1.2, "Lid", "No", 5],
    ]
    for index, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(index, column, value, xlwt.easyxf("font: bold on" if index == 1 else ""))
    sheet.row(4).hidden = True
    book.save(tmp_path / "bill.xls")
    box, lid = read_bill(tmp_path / "bill.xls").lines
    assert (box.item, box.quantity, box.doubt, lid.headings) == ("1.1", 4, None, ("Steel", "Grey"))
    assert "hidden" in lid.doubt


def test_covers_and_summaries_are_accounted_for_and_not_priced(workbook):
    bill = read_bill(
        workbook(
            {
                "Cover": "New clinic\nTender 7 of 2027",
                "Summary": HEADER + "1|Power|Sum|1||=Power!F3\n2|Lighting|Sum|1\n|VAT|%|15\n|Total",
                "Power": HEADER + "1|Socket|No|4\n|Total carried to summary||||=SUM(F2:F2)",
                "Lighting": HEADER + "2|Bulkhead|No|6",
                "Totals": "Item|Description|Amount\n1|Power\n2|Lighting",
            }
        )
    )
    assert [(line.section, line.description) for line in bill.lines] == [
        ("Power", "Socket"),
        ("Lighting", "Bulkhead"),
    ]
    assert len(bill.skipped) == 13


def test_a_sheet_without_a_header_continues_the_one_before(workbook):
    sheets = {
        "Cables": HEADER + "|*Armoured*\n1|16 mm|m|4",
        "Cables (2)": "2|Details of supply|Item|Rate only\n3|25 mm|m|5",
    }
    line = read_bill(workbook(sheets)).lines[-1]
    assert (line.section, line.headings, line.quantity) == ("Cables", ("Armoured",), 5)


def test_items_in_columns_that_no_header_names_are_in_doubt(workbook):
    line = read_bill(workbook({"Power": HEADER + "1|Socket|No|4", "Extras": "Bulkhead|6|No"})).lines[-1]
    assert (line.description, line.quantity) == ("Bulkhead", 6)
    assert "no header" in line.doubt


def test_a_sheet_of_amounts_only_holds_lump_sums(workbook):
    bill = read_bill(workbook({"Sundries": "Item|Description|Amount\n1|Labelling of boards\n2|Spare lamps"}))
    assert [(line.unit, line.quantity, line.doubt) for line in bill.lines] == [("Sum", None, None)] * 2


def test_a_hidden_sheet_is_left_out_with_a_warning(workbook):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    bill = read_bill(workbook({"New": HEADER + "1|Socket|No|4", "Old": HEADER + "1|Socket|No|9"}, hide))
    assert [line.quantity for line in bill.lines] == [4]
    assert "'Old' is hidden" in bill.warnings[0]


def test_hidden_and_struck_rows_are_never_priced_unasked(lines):
    def hide(book):
        book.active.row_dimensions[2].hidden = True

    found = lines("1|Socket|No|4\n2|~Switch~|No|5\n3|Bulkhead|No|6", hide)
    assert [bool(line.doubt) for line in found.values()] == [True, True, False]


def test_item_1_10_is_not_item_1_1(lines):
    def as_numbers(book):
        for (cell,) in book.active["A2:A5"]:
            cell.value = float(cell.value)
        book.active["A5"].number_format = "0.00"

    assert list(lines("1.1|A|No|1\n1.9|B|No|1\n1.10|C|No|1\n2.20|D|No|1", as_numbers)) == [
        "1.1",
        "1.9",
        "1.10",
        "2.20",
    ]


def test_keys_are_unique_and_need_no_quoting(workbook):
    power = HEADER + "1|Socket|No|4\n2|Switch|No|4\n2|Dimmer|No|4\n|Box|No|4\n3|Cable\n(a)|16 mm|m|4"
    bill = read_bill(workbook({"Power": power, "Lighting": HEADER + "1|Bulkhead|No|6"}))
    assert [line.key for line in bill.lines] == ["1/1", "1/2@r3", "1/2@r4", "r5", "3a", "2/1"]


def test_every_row_is_a_line_a_heading_or_skipped(workbook):
    rows = (
        "|*Cables*\n|Note: measured net\n1|16 mm|m|4\n|Carried forward||||0\n"
        + HEADER
        + "|Brought forward\n|Cables (continued)\n2|25 mm|m|5\n3|Not used\n|Sub-total||||90"
    )
    bill = read_bill(workbook(HEADER + rows))
    assert [(line.place.row, line.headings) for line in bill.lines] == [(4, ("Cables",)), (9, ("Cables",))]
    assert sorted(skipped.place.row for skipped in bill.skipped) == [1, 3, 5, 6, 7, 8, 10, 11]


def test_item_numbers_saved_with_a_decimal_comma_keep_their_point(text_file):
    assert read_bill(text_file("Item;Description;Unit;Qty\n1,2;Socket;No;4")).lines[0].item == "1.2"


@pytest.mark.parametrize(
    ("above", "title"),
    [("SUMMARY", ""), ("FINAL SUMMARY\nNew clinic", "New clinic"), ("New clinic - Summary", "New clinic")],
)
@pytest.mark.parametrize(
    "summary",
    [
        "Bill|Description|Amount\n1|Power|0\n2|Lighting|0",
        "Description|Amount\nBill 1: Power|0\nBill 2: Lighting|0\nTotal|0",
        HEADER + "1|Power installation|Sum|1\n2|Lights|Sum|1",
        HEADER + "1|Total of bill 1|Sum|1\n2|Brought forward from bill 2|Sum|1",
        "Item|Description|Amount\n1|Power|0\n2|Lights|0\n|Sub-total|0\n|Add 15% VAT|0",
        "Power|0\nLighting|0",
    ],
)
def test_a_summary_in_front_gives_neither_a_title_nor_a_section(workbook, above, title, summary):
    sheets = {
        "Summary": f"{above}\n{summary}",
        "Power": f"BILL 1: POWER\n{HEADER}1|Socket|No|4",
        "Lighting": f"BILL 2: LIGHTING\n{HEADER}1|Bulkhead|No|6",
    }
    bill = read_bill(workbook(sheets))
    assert (bill.title, [line.section for line in bill.lines]) == (
        title,
        ["BILL 1: POWER", "BILL 2: LIGHTING"],
    )
