from decimal import Decimal

import pytest

from nexus.readers.bill import read_bill

HEADER = "Item|Description|Unit|Qty|Rate|Amount\n"
SOCKET = "9|Socket|No|4\n"


@pytest.mark.parametrize(
    ("written", "quantity"),
    [
        ("0", 0),
        ("", None),
        ("-", None),
        ("12.000000000000002", 12),
        ("1 250", 1250),
        ("40 m", 40),
        ("=12+3*4", 24),
    ],
)
def test_a_quantity_is_never_invented(lines, written, quantity):
    line = lines(f"1|Cable|m|{written}")["1"]
    assert (line.kind, line.quantity, line.doubt) == ("measured", quantity, None)


@pytest.mark.parametrize("written", ["TBC", "#REF!", "1,234", "=VLOOKUP(A2,Takeoff!A:B,2)"])
def test_a_quantity_that_cannot_be_read_is_in_doubt(lines, written):
    line = lines(f"1|Cable|m|{written}")["1"]
    assert line.quantity is None
    assert line.doubt


@pytest.mark.parametrize(
    "row",
    [
        "Cable|m|Rate only",
        "Cable|m|R/O",
        "Cable|m|1||RATE ONLY",
        "Cable|Rate only",
        "Cable (rate only)|m|0",
        "Cable|m||Rate Only",
    ],
)
def test_rate_only_is_found_in_any_column(lines, row):
    line = lines(f"1|{row}")["1"]
    assert (line.kind, line.quantity, line.needs_goods) == ("rate_only", None, True)


def test_rate_only_labour_needs_no_goods(lines):
    line = lines("1|Excavate in hard rock|m³|Rate only")["1"]
    assert (line.kind, line.needs_goods) == ("rate_only", False)


@pytest.mark.parametrize(
    "row",
    [
        "Electrician|h|8",
        "Excavate trench and backfill|m|40",
        "Allow for testing and commissioning|Sum|1",
        "Disconnect and remove old cable|m|40",
        "Install only LED panel|No|4",
        "Fix luminaire supplied by the Employer|No|4",
        "LED panel (free issue)|No|4",
    ],
)
def test_work_that_buys_nothing_is_labour(lines, row):
    line = lines(f"1|{row}")["1"]
    assert (line.kind, line.needs_goods) == ("labour", False)


@pytest.mark.parametrize(
    "description",
    [
        "Test link",
        "Clean earth socket outlet",
        "Install 20 mm conduit",
        "Cable laid in trench excavated by others",
        "Remove old board and install new 12 way board",
        "Excavate and plant 9 m pole",
        "Isolator for fan supplied by others",
        "Install isolator for geyser supplied by the plumber",
        "16 mm cable (provisional)",
        "Total insulated enclosure",
        "Supply cable to pump",
        "R410 rated isolator",
    ],
)
def test_goods_are_never_taken_for_anything_else(lines, description):
    line = lines(f"|*Trenching and installation*\n1|{description}|No|4")["1"]
    assert (line.kind, line.needs_goods, line.scope, line.doubt) == ("measured", True, "both", None)


def test_preliminaries_are_known_by_their_heading(lines):
    found = lines("|*P & G*\n1|Storage|Month|6\n2|Armoured cable|m|40\n|_Dayworks_\n3|Artisan|h|8")
    assert [line.kind for line in found.values()] == ["preliminary", "measured", "labour"]


@pytest.mark.parametrize(
    "row",
    [
        "Connection fee|Prov Sum|1||25000",
        "Connection fee|P.C. Sum|1|25000|=D3*E3",
        "Connection fee|Prov. sum|25000",
        "Connection fee|Sum|1||R 25 000,00",
        "Allow the sum of R25,000 for a connection|Item",
        "Provisional sum of R25k for a connection",
        "Contingencies||||25000",
    ],
)
def test_the_clients_sum_is_carried_from_wherever_it_stands(lines, row):
    line = lines(f"{SOCKET}10|{row}")["10"]
    assert (line.kind, line.allowance, line.needs_goods, line.doubt) == ("provisional", 25000, False, None)


def test_sums_that_disagree_are_in_doubt(lines):
    line = lines("1|Allow R20 000 for a connection|Prov Sum|1||25000")["1"]
    assert line.allowance is None
    assert "by its amount" in line.doubt


@pytest.mark.parametrize(
    "description",
    ["Allow for insurance of R5 000 000", "Add contractor's profit on the provisional sum of R50 000"],
)
def test_a_sum_that_is_only_mentioned_is_no_allowance(lines, description):
    assert lines(f"1|{description}|Sum|1")["1"].allowance is None


def test_a_prime_cost_rate_leaves_the_labour_to_a_person(lines):
    line = lines("1|Supply and install pendant, PC rate of R450.00 each|No|20")["1"]
    assert (line.kind, line.allowance) == ("provisional", 9000)
    assert "goods only" in line.doubt


def test_the_amounts_of_a_bill_priced_before_are_not_the_clients_sums(lines):
    found = lines("1|Socket|No|4|100|400\n2|Testing|Sum|1|900|900")
    assert [(line.allowance, line.doubt) for line in found.values()] == [(None, None)] * 2


@pytest.mark.parametrize(
    ("row", "bases"),
    [
        ("Profit|%|||=F2*E5/100", ("1.1",)),
        ("Profit|%|=SUM(F3:F4)", ("1.2", "1.3")),
        ("Profit on items 1.1 to 1.2|%", ("1.1", "1.2")),
        ("Profit on items 1.1 and 1.3|%", ("1.1", "1.3")),
        ("Profit on the two items above|%", ("1.2", "1.3")),
        ("Profit on the above sums|%", ("1.1", "1.2", "1.3")),
        ("Profit|%", ()),
    ],
)
def test_a_percentage_knows_what_it_is_taken_on_or_is_in_doubt(lines, row, bases):
    sums = "1.1|Fees|Prov Sum|1||1000\n1.2|Lamps|Prov Sum|1||2000\n1.3|Signs|Prov Sum|1||4000\n"
    line = lines(f"{sums}1.4|{row}")["1.4"]
    assert (line.percent_of, bool(line.doubt)) == (bases, not bases)


def test_a_percentage_of_a_stated_sum_keeps_that_sum(lines):
    line = lines("1|Mark-up on daywork materials|%|20000")["1"]
    assert (line.quantity, line.percent_of, line.doubt) == (20000, (), None)


def test_a_summarys_contingency_is_taken_on_the_whole_bill(workbook):
    summary = "Bill|Description|Amount\n1|Power|=Power!F4\n|Sub-total|=C2\n|Add 7,5% contingencies|=C3*0.075"
    power = HEADER + "1|Socket|No|4\n2|Switch|No|Rate only\n|Total||||=SUM(F2:F3)"
    line = read_bill(workbook({"Summary": summary, "Power": power})).lines[-1]
    assert (line.percent, line.percent_of, line.columns.amount) == (Decimal("7.5"), ("1",), 3)


@pytest.mark.parametrize(
    "rows",
    [
        "1|16 mm cable\n|Supply|m|40\n|Install|m|40",
        "1|16 mm cable\n1.1|Supply only|m|40\n1.2|Install only|m|40",
        "1|16 mm cable\n(a)|Material|m|40\n(b)|Labour|m|40",
        "1|16 mm cable|m|40\n|a) Supply\n|b) Install",
        "1|Supply 16 mm cable|m|40\n2|Install|m|40",
        "1|Supply 16 mm cable|m|40\n2|Install 16 mm cable in trench|m|40",
        "1|Supply and deliver\n1.1|16 mm cable|m|40\n2|Installation of cables\n2.1|16 mm cable|m|40",
    ],
)
def test_supply_and_install_on_rows_of_their_own_each_get_their_half(lines, rows):
    found = lines(rows).values()
    assert [(line.scope, line.quantity, line.unit, line.needs_goods) for line in found] == [
        ("supply", 40, "m", True),
        ("install", 40, "m", True),
    ]
    assert all("16 mm cable" in line.description for line in found)


def test_halves_without_numbers_take_their_keys_from_the_item(lines):
    found = lines(
        "1|Cables\n1.1|16 mm\n|Supply|m|4\n|Install|m|4\n1.2|25 mm\n|Supply|m|Rate only\n|Install|m|Rate only"
    )
    assert list(found) == ["1.1-supply", "1.1-install", "1.2-supply", "1.2-install"]
    assert {line.headings for line in found.values()} == {("Cables",)}


def test_a_heading_that_says_installation_still_buys_its_goods(lines):
    line = lines("|*INSTALLATION*\n1|Socket|No|4")["1"]
    assert (line.scope, line.needs_goods) == ("both", True)


def test_decimal_commas_in_the_money_make_no_fraction_of_a_quantity(lines):
    found = lines("1|Fees|Prov Sum|1||R 5 500,00\n2|Profit|%|5 500,00\n3|Label|No|1,200")
    assert found["3"].quantity is None
    assert "may be 1200" in found["3"].doubt


def test_a_rate_that_the_client_states_provisionally_is_carried(lines):
    found = lines(SOCKET * 4 + "|*Sums stated provisionally*\n|a) Liaison officer|Month|6|5500|33000")
    line = list(found.values())[-1]
    assert (line.item, line.allowance, line.doubt) == ("a)", 33000, None)


@pytest.mark.parametrize("item", ["1|16 mm cable", "1|16 mm cable|m", "1|16 mm cable|m|40"])
@pytest.mark.parametrize(
    "fixing",
    [
        ["Lay"],
        ["Install in trench", "Install on cable tray"],
        ["Draw into 110 mm sleeves (measured elsewhere)"],
    ],
)
def test_a_cable_is_supplied_once_however_it_is_laid(lines, item, fixing):
    found = lines("\n".join([item, "|Supply|m|40", *(f"|{text}|m|20" for text in fixing)])).values()
    assert [line.scope for line in found] == ["supply", *["install"] * len(fixing)]
    assert all(line.description.startswith("16 mm cable - ") and not line.doubt for line in found)


@pytest.mark.parametrize(
    "rows", ["1|16 mm cable|m|90\n2|Supply|m|40\n3|Lay|m|40", "1|16 mm cable\n2|Install in trench|m|40"]
)
def test_halves_that_may_buy_the_goods_twice_or_never_are_in_doubt(lines, rows):
    assert lines(rows)["2"].doubt


def test_work_that_names_its_own_goods_is_no_half_of_the_row_above(lines):
    found = lines("1|Stove|No|1\n2|Labour only to move socket to wall|No|3")
    assert (found["1"].scope, found["2"].description) == ("both", "Labour only to move socket to wall")
