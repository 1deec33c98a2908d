from datetime import date
from decimal import Decimal

import pytest

from nexus.domain.money import VatRate, VatTable
from nexus.errors import BadInput
from nexus.readers.price_list import read_price_list

HEADER = "Code|Description|Unit|Price\n"


@pytest.fixture
def items(text_file):
    return lambda table, **options: read_price_list(text_file(table), **options).items


def bought(item):
    return (item.price_per, item.unit, item.pack_size, item.order_unit)


@pytest.mark.parametrize(
    ("unit", "description", "expected"),
    [
        ("EA", "Socket", (1, "each", 1, "")),
        ("", "Socket", (1, "each", 1, "")),
        ("p/m", "Cable", (1, "m", 1, "")),
        ("M", "Wire 100m coil", (1, "m", 100, "coil")),
        ("per 100 m", "Wire", (100, "m", 1, "")),
        ("/km", "Wire", (1000, "m", 1, "")),
        ("C", "Wire", (100, "m", 1, "")),
        ("C", "Cable gland", (100, "each", 1, "")),
        ("per 1 000", "Ferrule", (1000, "each", 1, "")),
        ("COIL 100M", "Wire", (100, "m", 100, "coil")),
        ("500m drum", "Wire", (500, "m", 500, "drum")),
        ("LENGTH 2,5M", "Skirting", (Decimal("2.5"), "m", Decimal("2.5"), "length")),
        ("BOX 100", "Saddle", (100, "each", 100, "box")),
        ("ROLL", "Wire 2.5mm red (100m)", (100, "m", 100, "roll")),
        ("LGTH", "Conduit 20mm x 4m", (4, "m", 4, "length")),
        ("PKT", "Cable ties 200mm pack of 50", (50, "each", 50, "pack")),
        ("BOX", "Cat6 cable 305m", (305, "m", 305, "box")),
        ("EA", "Conduit 20mm 4m", (4, "m", 4, "length")),
        ("EA", "Earth rod 1.8m", (1, "each", 1, "")),
        ("Set", "Stay assembly", (1, "set", 1, "")),
    ],
)
def test_a_price_knows_what_it_buys(items, unit, description, expected):
    [item] = items(f"{HEADER}A1|{description}|{unit}|22.00")
    assert (item.price, bought(item)) == (22, expected)


def test_the_price_unit_is_not_ignored(items):
    [item] = items(HEADER + "A1|Wire|100 m|2200.00")
    assert 250 * item.price / item.price_per == Decimal("5500.00")


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Code|Description|UOM|Pack size|Price\nA1|Wire|ROLL|100|22", (100, "m", 100, "roll")),
        ("Code|Description|UOM|Pack size|Price\nA1|Saddle|EA|50|22", (1, "each", 50, "")),
        ("Code|Description|UOM|Pack size|Price\nA1|Conduit 4m|LGTH|25|22", (4, "m", 4, "length")),
        ("Code|Description|UOM|Price|Per\nA1|Wire|M|22|100", (100, "m", 1, "")),
        ("Code|Description|Unit|Price per 100m\nA1|Wire|Coil 500m|22", (100, "m", 500, "coil")),
        ("Code|Description|Unit|Price/unit\nA1|Wire|m|22", (1, "m", 1, "")),
        ("Code|Description|Price\nA1|Wire|R22.00/m", (1, "m", 1, "")),
        ("Code|Description|Price\nHouse wire (price per 100 m)\nA1|Wire|22", (100, "m", 1, "")),
        ("E = each, C = 100, M = 1000\n" + HEADER + "A1|Wire|M|22", (1000, "m", 1, "")),
    ],
)
def test_the_unit_may_stand_outside_the_unit_column(items, table, expected):
    [item] = items(table)
    assert (item.price, bought(item)) == (22, expected)


@pytest.mark.parametrize(
    "rows",
    [
        "A1|Wire 2.5mm|COIL|22",
        "A1|Wire 100m or 500m|ROLL|22",
        "A1|Wire 100m||22",
        "A1|Saddle|BOX|22",
        "A1|Cable ties (100)|EA|22",
        "A1|Ferrule|M|22\nA2|Lug|C|5",
    ],
)
def test_a_price_whose_unit_is_unknown_is_not_used(text_file, rows):
    found = read_price_list(text_file(HEADER + rows))
    assert found.items[0].price is None
    assert "no usable price" in found.warnings[0]
    assert "A1 (row 2)" in found.warnings[0]


@pytest.mark.parametrize("price", ["POA", "Price on request", "", "0", "0.00", "-", "-5.00", "#N/A"])
def test_no_price_is_none_and_never_zero(items, price):
    assert [item.price for item in items(f"{HEADER}A0|Socket|EA|5\nA1|Name plate|EA|{price}")] == [5, None]


def test_the_column_settles_its_decimal_mark(items):
    assert [item.price for item in items(HEADER + "A|Kiosk|EA|25,000\nB|Board|EA|R1,500.00")] == [25000, 1500]
    with pytest.raises(BadInput, match=r"row 2.*25,000"):
        items(HEADER + "A|Kiosk|EA|25,000")


def test_a_workbook_is_read_as_the_supplier_sends_it(workbook):
    header = "Stock No.|Brand|Descripton|Size|U/M|List Price|Barcode\n"
    sheets = {
        "Terms": "Effective 1 March 2027, valid until 31/03/2027",
        "Gear": f"Acme Wholesale\n\n{header}BREAKERS\nB1|Volt|MCB|20A|EA|50|600123\n"
        f"{header}ISOLATORS\nI1||Isolator|63A|EA|90",
        "Lamps": f"{header}L1||Lamp|9W|EA|20",
    }
    found = read_price_list(workbook(sheets)).items
    assert [(item.code, item.description, item.group, item.row) for item in found] == [
        ("B1", "Volt MCB 20A", "BREAKERS", 5),
        ("I1", "Isolator 63A", "ISOLATORS", 8),
        ("L1", "Lamp 9W", "Lamps", 2),
    ]
    assert {(item.priced_on, item.valid_until, item.supplier) for item in found} == {
        (date(2027, 3, 1), date(2027, 3, 31), "")
    }


@pytest.mark.parametrize(
    ("written", "chain"),
    [
        ("35+5", (35, 5)),
        ("35% / 2,5%", (35, Decimal("2.5"))),
        ("35", (35,)),
        ("0.35", (35,)),
        ("NETT", (0,)),
        ("", ()),
    ],
)
def test_discounts_are_read_as_a_chain(items, written, chain):
    [item] = items(f"Code|Description|Disc group|List|Disc %\nA1|Socket|S2|100|{written}")
    assert (item.price, item.discounts_pct, item.group) == (100, chain, "S2")


def test_a_net_price_is_preferred_and_never_discounted_again(items):
    found = items("Code|Description|List price|Discount|Nett price\nA|Socket|100|40|60\nB|Switch|100|40|")
    assert [(item.price, item.discounts_pct) for item in found] == [(60, (0,)), (100, (40,))]


def test_two_columns_that_could_each_be_the_price_are_refused(items):
    with pytest.raises(BadInput, match="'Price A' and 'Price B'"):
        items("Code|Description|Price A|Price B\nA|Socket|10|9")


@pytest.mark.parametrize(
    "table",
    [
        "Code|Description|Price incl VAT|Price excl VAT\nA|Socket|115|100",
        "Code|Description|Price (incl. 15% VAT)\nA|Socket|115",
        "Code|Description|Price\nA|Socket|115\nAll prices include VAT at 15%",
        "Prices do not include VAT\nCode|Description|Price\nA|Socket|100",
        "Code|Description|Old price|New price\nA|Socket|90|100",
    ],
)
def test_prices_are_given_without_vat(items, table):
    assert items(table)[0].price == 100


def test_vat_at_an_unstated_rate_needs_the_table(items):
    table = "Code|Description|Price inc VAT\nA|Socket|115"
    vat = VatTable(rates=(VatRate(since=date(2018, 4, 1), rate_pct=15),))
    assert items(table, vat=vat, today=date(2027, 1, 4))[0].price == 100
    with pytest.raises(BadInput, match="include VAT"):
        items(table)


@pytest.mark.parametrize(
    "table",
    [
        "Code|Description|Price\nA|Socket|$5.00",
        "Code|Description|Price (USD)\nA|Socket|5",
        "Code|Description|Price|Currency\nA|Socket|5|usd",
        "All prices in US dollars\nCode|Description|Price\nA|Socket|5",
    ],
)
def test_a_dollar_price_is_never_taken_for_rands(items, table):
    assert [(item.price, item.currency) for item in items(table)] == [(5, "USD")]


def test_a_cells_format_gives_its_currency_and_leading_zeros(workbook):
    def edit(book):
        sheet = book.active
        sheet["A2"], sheet["A2"].number_format = 417, "00000"
        sheet["D2"].number_format, sheet["D3"].number_format = "[$$-409]0.00", "[$R-1C09] 0.00"

    found = read_price_list(workbook(HEADER + "A|Socket|EA|5\nB|Switch|EA|6", edit)).items
    assert [(item.code, item.currency) for item in found] == [("00417", "USD"), ("B", "ZAR")]


def test_a_repeated_code_never_hides_a_price(items):
    rows = "A|Socket|EA|5\nA|Socket|EA|5\nB|Switch|EA|5\nB|Switch|EA|6\nC|Lamp|EA|7\nC|Tube|EA|8"
    assert [(item.code, item.price) for item in items(HEADER + rows)] == [
        ("A", 5),
        ("B", None),
        ("C", 7),
        ("C#2", 8),
    ]


def test_the_later_of_two_dated_prices_stands(items):
    [item] = items(
        "Code|Description|Price|Price date|Valid until\n"
        "A|Socket|6|2027-02-01|2027-03-01\nA|Socket|5|2027-01-01|"
    )
    assert (item.price, item.priced_on, item.valid_until) == (6, date(2027, 2, 1), date(2027, 3, 1))


def test_a_total_is_no_item(items):
    assert [item.code for item in items(HEADER + "A|Socket|EA|5\nTotal|||5")] == ["A"]


def test_a_period_of_validity_runs_from_the_lists_date(items):
    [item] = items(f"Price list February 2027\n{HEADER}A|Socket|EA|5\nPrices valid for 30 days")
    assert (item.priced_on, item.valid_until) == (date(2027, 2, 1), date(2027, 3, 3))


@pytest.mark.parametrize(
    ("first", "second", "price"),
    [("01/02/2027", "02/01/2027", None), ("01/02/2027", "03/04/2027", 12), ("01/02/2027", "13/01/2027", 10)],
)
def test_an_ambiguous_date_makes_a_price_the_newer_only_on_both_readings(items, first, second, price):
    [item] = items(f"Code|Description|Price|Date\nA|Socket|10|{first}\nA|Socket|12|{second}")
    assert item.price == price


def test_an_ambiguous_expiry_is_its_earlier_reading(text_file):
    found = read_price_list(text_file("Code|Description|Price|Expiry\nA|Socket|10|01/06/2027"))
    assert found.items[0].valid_until == date(2027, 1, 6)
    assert "2027-02-01" in found.warnings[0]


def test_a_range_is_the_group_where_the_list_has_no_other(items):
    [item] = items("Code|Range|Description|Price\nA|Motor control|Contactor|10")
    assert (item.group, item.description) == ("Motor control", "Contactor")


@pytest.mark.parametrize("goods", ["FLOAT SW 10M CBL", "SLAB CBL PROTECT CONC 1M"])
def test_goods_that_only_mention_a_cable_are_not_sold_by_the_metre(items, goods):
    assert [(item.unit, item.price_per) for item in items(f"{HEADER}A1|{goods}|EA|220")] == [("each", 1)]
