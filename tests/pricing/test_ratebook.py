import tomllib
from decimal import Decimal
from importlib.resources import files

import pytest
from pydantic import ValidationError

from nexus.domain.estimating.ratebook import Uplift
from tests.pricing.making import STARTER, TODAY, book, cable, line, one, socket

DISCOUNTS = """
[[discounts]]
group = "Cable"
chain_pct = [35, 5]
[[discounts]]
supplier = "acme"
chain_pct = [10]
"""


def test_markup_is_on_cost_and_margin_is_on_price():
    assert Uplift(markup_pct=25).sell(Decimal(100)) == 125
    assert round(Uplift(margin_pct=25).sell(Decimal(100)), 2) == Decimal("133.33")


@pytest.mark.parametrize(
    "uplift", [{}, {"pct": 25}, {"markup_pct": 25, "margin_pct": 20}, {"margin_pct": 100}]
)
def test_a_percentage_must_say_whether_it_is_markup_or_margin(uplift):
    with pytest.raises(ValidationError):
        Uplift(**uplift)


@pytest.mark.parametrize(
    ("item", "cost"),
    [
        ({}, "24.5"),
        ({"group": "CABLE"}, "15.12875"),
        ({"supplier": "acme"}, "22.05"),
        ({"supplier": "acme", "group": "cable"}, "15.12875"),
        ({"group": "CABLE", "discounts_pct": (50,)}, "12.25"),
        ({"group": "CABLE", "discounts_pct": (0,)}, "24.5"),
    ],
)
def test_the_lists_own_discount_outranks_the_groups_and_that_the_suppliers(item, cost):
    assert book(DISCOUNTS).net_cost(cable(**item).item, TODAY) == Decimal(cost)


def test_a_dollar_price_is_converted_at_the_rate_in_force():
    rates = "".join(
        f'[[exchange_rates]]\ncurrency = "USD"\nsince = {since}\nrands = {rands}\n'
        for since, rands in (("2026-12-01", 18), ("2026-01-01", 17), ("2027-02-01", 19))
    )
    assert book(rates).net_cost(socket(currency="USD").item, TODAY) == 1800
    assert book(rates).net_cost(socket(currency="EUR").item, TODAY) is None


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ('[[labour_units]]\nfamilies = ["a"]\nhours = 1', "per"),
        ('[[labour_units]]\nfamilies = ["a"]\nper = "m"\nby = "x"\nup_to = [1, 2]\nhours = [1]', "as many"),
        ('[[labour_units]]\nfamilies = ["a"]\nper = "m"\nby = "x"\nup_to = [2, 1]\nhours = [1, 2]', "rise"),
        ('[[own_rates]]\nname = "a"\nsays = ["a"]\nper = "m"', "either sell"),
        ('[[own_rates]]\nname = "a"\nsays = ["a|"]\nper = "m"\nsell = 1', "needs a word"),
        ('[[own_rates]]\nname = "a"\nsays = ["a"]\nper = "m"\nparts = [{ sundries = "x" }]', "need a cost"),
        ("[[discounts]]\nchain_pct = [100]", "less than 100"),
    ],
)
def test_an_entry_that_could_be_misread_is_refused(entry, fault):
    with pytest.raises(ValidationError, match=fault):
        book(entry)


def vocabulary_families():
    folder = files("nexus").joinpath("starter/vocabulary")
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in folder.iterdir())
    return {family for table in tables for family in table.get("families", {})}


def test_the_starter_book_has_labour_for_exactly_the_vocabularys_families():
    named = {family for entry in book(base=STARTER).labour_units for family in entry.families}
    assert named == vocabulary_families()


@pytest.mark.parametrize(
    ("description", "unit", "rate"),
    [
        ("Installation electrician", "hr", "420.00"),
        ("Semi-skilled assistant", "Hours", "165.00"),
        ("Electrician, overtime", "h", None),
        ("Electrician and assistant", "h", None),
        ("Excavate in pickable soil 450mm wide x 750mm deep", "m", "140.00"),
        ("Excavate in pickable soil 450 mm wide x 1500 mm deep", "m", None),
        ("Excavate in soft rock", "m³", None),
        ("Excavate in hard rock", "m³", "1562.50"),
        ("Site establishment", "Sum", None),
        ("Supervision", "Month", None),
    ],
)
def test_the_starter_book_prices_plain_labour_and_guesses_no_p_and_g(description, unit, rate):
    found = one(line(description=description, unit=unit, kind="labour"), rates=book(base=STARTER))
    assert found.rate == (rate and Decimal(rate))
