from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nexus.domain.estimating.catalogue import Spec
from nexus.domain.estimating.decision import Settlement
from nexus.domain.estimating.match import Suggestion
from nexus.domain.estimating.ordering import order_list
from nexus.domain.estimating.quote import Quote
from nexus.domain.money import cents
from tests.pricing.making import book, cable, chosen, excluded, line, match, one, priced, quote, socket

ATTENDANCE = '[[own_rates]]\nname = "Attendance"\nsays = ["attendance"]\nper = "%"\nsell = 7.5\n'
POINT = """
[[own_rates]]
name = "Point"
says = ["plug point*"]
per = "each"
hours = 1
with_item = true
parts = [{ find = "cable", quantity = 10, unit = "m" }, { sundries = "box", cost = 20 }]
"""


def figures(found):
    return tuple(None if each is None else str(each) for each in (found.supply, found.install, found.amount))


def test_rates_are_rounded_before_the_quantity_multiplies_them():
    coil = cable(discounts_pct=(35, 5), pack_size=100)
    result = quote([line(unit="m", quantity=340)], [match(coil)])
    assert figures(result.lines[0]) == ("19.06", "24.00", "14640.40")
    assert [(order.needed, order.packs) for order in order_list(result)] == [(357, 4)]


def test_vat_is_taken_once_on_the_net():
    keys = [str(number) for number in range(50)]
    result = quote(map(line, keys), settlements=dict.fromkeys(keys, priced("10.03")))
    assert tuple(map(str, (result.net, result.vat, result.total))) == ("501.50", "75.23", "576.73")


def test_a_quantity_of_zero_is_not_priced_as_one():
    lines = [line("1", quantity=0), line("2", quantity=4)]
    assert str(quote(lines, settlements={"1": priced(450), "2": priced(120)}).net) == "480.00"


def test_the_price_unit_is_honoured():
    assert 250 * one(line(unit="m"), cable(price=2200)).build_up.materials[0].net_cost == 5500


@pytest.mark.parametrize(
    ("unit", "product", "rate"),
    [
        ("m", cable(), "54.87"),
        ("100 m", cable(), "5487.00"),
        ("per 100m", cable(), "5487.00"),
        ("km", cable(), "54870.00"),
        ("Coils", cable(order_unit="coil", pack_size=100), "5487.00"),
        ("No.", socket(), "220.00"),
        ("pair", socket(), "440.00"),
        ("pair", socket(description="Connector pair"), "220.00"),
    ],
)
def test_units_are_converted_where_that_is_certain(unit, product, rate):
    assert str(one(line(unit=unit), product).rate) == rate


@pytest.mark.parametrize(
    ("bill_line", "products", "reason"),
    [
        (line(), [], "Nothing in the catalogue"),
        (line(), [socket(), socket(code="B")], "Two items"),
        (line(), [socket(price=None)], "no price"),
        (line(), [socket(price=0)], "no price"),
        (line(), [socket(valid_until=date(2027, 1, 3))], "expired on 2027-01-03"),
        (line(), [socket(currency="USD")], "priced in USD"),
        (line(), [cable()], "sold per m"),
        (line(unit="m"), [socket()], "sold per each"),
        (line(unit="Item"), [socket()], "sold per each"),
        (line(), [socket(unit="pair")], "sold per pair"),
        (line(), [socket(family="gong")], "no labour hours"),
        (line(unit="m"), [cable(size="25")], "no labour hours"),
        (line(quantity=None), [socket()], "no quantity"),
        (line(doubt="Is 1,250 more than a thousand?"), [socket()], "1,250"),
        (line(unit="Item", kind="preliminary"), [], "lump sum"),
        (line(kind="provisional"), [], "no amount"),
        (line(unit="%", quantity=None, kind="preliminary"), [], "no percentage"),
    ],
)
def test_an_unknown_is_a_gap_and_never_r0(bill_line, products, reason):
    result = quote([bill_line], [match(*products)])
    (found,) = result.lines
    assert reason in found.gap
    assert (found.rate, found.amount, result.gaps, result.complete) == (None, None, 1, False)


def test_a_models_suggestion_prices_nothing():
    hint = Suggestion(supplier="", code="B", reason="It is white.")
    (found,) = quote([line()], [match(socket(), socket(code="B"), suggestion=hint)]).lines
    assert (found.rate, found.code, found.suggestion, found.candidates) == (None, None, hint, ("SOC16", "B"))


def test_a_chosen_item_is_sure_and_leads_the_candidates():
    found = one(line(), socket(), socket(code="B"), settlement=chosen(socket(code="B", price=200)))
    assert (found.match, found.code, found.candidates) == ("sure", "B", ("B", "SOC16"))
    assert (found.rate, found.settled_by) == (340, "estimator")


def test_a_persons_rate_leaves_the_match_as_it_was():
    found = one(line(quantity=2), socket(), socket(code="B"), settlement=priced("10.005", 5))
    assert (found.match, found.code, figures(found)) == ("review", None, ("10.01", "5.00", "30.02"))


def test_an_excluded_line_has_no_price_and_is_no_gap():
    result = quote([line()], [match(socket())], {"1": excluded()})
    assert (result.lines[0].rate, result.lines[0].excluded, result.complete) == (None, "By others", True)
    assert order_list(result) == []


def test_a_doubtful_quantity_is_settled_only_by_a_quantity():
    doubtful = line(quantity=None, doubt="The quantity is smudged.")
    assert "no quantity" in one(doubtful, settlement=priced(10)).gap
    assert one(doubtful, socket(), settlement=Settlement(quantity=3)).amount == 660


def test_a_lump_sum_needs_no_quantity():
    assert one(line(unit="Item", quantity=None, kind="preliminary"), settlement=priced(0, 900)).amount == 900


def test_a_rate_only_line_has_a_rate_and_no_amount():
    found = one(line(kind="rate_only", quantity=None), socket())
    assert (found.rate, found.amount, found.gap) == (220, None, None)


def test_a_provisional_sum_is_carried_unchanged_whatever_is_settled():
    result = quote([line(kind="provisional", allowance=185000)], [match(socket())], {"1": priced(200000)})
    assert str(result.net) == "185000.00"
    assert "carried unchanged" in result.warnings[0]


def test_a_person_may_give_a_missing_provisional_sum():
    assert one(line(kind="provisional", quantity=None), settlement=priced(5000)).amount == 5000


def test_supply_and_install_rows_each_take_their_half():
    assert figures(one(line(scope="supply"), socket(family="gong"))) == ("120.00", "0.00", "120.00")
    assert figures(one(line(scope="install"), socket(price=None))) == ("0.00", "100.00", "100.00")


def test_fixing_free_issue_goods_needs_no_catalogue_item():
    fixing = line(kind="labour", scope="install")
    assert quote([fixing], find=lambda text: match(socket(), socket(), spec=Spec(family="socket"))).net == 100
    assert quote([fixing], find=lambda text: match(spec=Spec(family="socket"))).gaps == 1


def test_a_sum_in_doubt_needs_a_persons_figure():
    doubtful = line(
        kind="provisional", quantity=4, allowance=2000, doubt="The prime cost covers the goods only."
    )
    assert one(doubtful, settlement=Settlement(quantity=4)).gap == doubtful.doubt
    assert one(doubtful, settlement=priced(550, 100)).amount == 2600


def test_the_clients_own_percentage_is_used_unchanged():
    lines = [line(), line("2", "Contingencies", "", None, "provisional", percent=10, percent_of=("1",))]
    result = quote(lines, [match(socket())], {"2": priced(0, 20)})
    assert (result.lines[1].amount, len(result.warnings)) == (22, 1)


def attendance(key, *on):
    return line(key, "Profit and attendance", "%", None, "provisional", percent_of=on)


def test_a_percentage_is_taken_on_its_lines_wherever_they_stand():
    lines = [
        attendance("4", "3"),
        attendance("3", "1", "2"),
        line("1", kind="provisional", allowance=1000),
        line("2"),
    ]
    result = quote(lines, [match(socket(), key="2")], rates=book(ATTENDANCE))
    assert [str(each.amount) for each in result.lines] == ["6.86", "91.50", "1000.00", "220.00"]


@pytest.mark.parametrize(
    "lines", [[attendance("2", "1"), line()], [attendance("2", "1"), attendance("1", "2")]]
)
def test_a_percentage_of_an_unknown_is_unknown(lines):
    assert "not priced yet" in quote(lines, rates=book(ATTENDANCE)).lines[0].gap


def test_an_assembly_adds_its_parts_and_looks_each_up_once():
    asked = []

    def find(text):
        asked.append(text)
        return match(cable())

    lines = [line(key, "Plug points") for key in "12"]
    matches = [match(socket(), key=key) for key in "12"]
    result = quote(lines, matches, rates=book(POINT), find=find)
    assert figures(result.lines[1]) == ("452.70", "500.00", "952.70")
    assert asked == ["cable"]


def test_an_assembly_with_a_part_in_doubt_is_a_gap():
    assert "'cable' is not one item" in one(line(description="Plug point"), socket(), rates=book(POINT)).gap


def test_a_labour_rate_never_prices_a_line_that_names_goods():
    rates = book('[[own_rates]]\nname = "Dig"\nsays = ["trench"]\nper = "m"\nsell = 90')
    assert (
        one(line(description="Cable in trench", unit="m"), cable(), cable(code="B"), rates=rates).rate is None
    )
    assert one(line(description="Dig a trench", unit="m", kind="labour"), rates=rates).rate == 90


def test_two_own_rates_that_fit_equally_are_a_gap():
    rates = book(
        "".join(
            f'[[own_rates]]\nname = "{word}"\nsays = ["{word}"]\nper = "m"\nsell = 9\n'
            for word in ("dig", "fill")
        )
    )
    assert "equally" in one(line(description="Dig and fill", unit="m", kind="labour"), rates=rates).gap


def test_goods_outside_the_vocabulary_take_their_groups_hours():
    rates = book('[[labour_units]]\ngroups = ["Fans"]\nper = "each"\nhours = 2')
    assert one(line(), socket(family=None, group="FANS"), rates=rates).install == 800


def test_an_old_price_draws_a_warning():
    assert "SOC16" in quote([line()], [match(socket(priced_on=date(2026, 6, 1)))]).warnings[0]


def test_packs_are_counted_after_lines_are_added_together():
    lines = [line(key, unit="m", quantity=40) for key in "12"]
    (order,) = order_list(quote(lines, [match(cable(pack_size=100), key=key) for key in "12"]))
    assert (order.needed, order.packs, order.cost) == (84, 1, 2450)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(st.decimals(-50, 9000, places=3), st.none() | st.decimals(1, 99999, places=2)), max_size=8
    )
)
def test_every_quote_adds_up_and_survives_json(rows):
    lines = [
        line(str(n), unit="m", quantity=quantity, section=str(n % 2)) for n, (quantity, _) in enumerate(rows)
    ]
    result = quote(lines, [match(cable(price=price), key=str(n)) for n, (_, price) in enumerate(rows)])
    amounts = [cents(each.quantity * each.rate) for each in result.lines if each.gap is None]
    assert result.net == sum(amounts) == sum(section.amount for section in result.sections)
    assert Quote.model_validate_json(result.model_dump_json()) == result


def test_a_percentage_goes_out_with_the_last_line_that_it_is_taken_on():
    lines = [line(), line("2", kind="provisional", percent=10, percent_of=("1",))]
    result = quote(lines, settlements={"1": excluded()})
    assert (result.complete, bool(result.lines[1].excluded)) == (True, True)


def test_goods_that_no_discount_covers_are_pointed_out():
    rates = book('[[discounts]]\nsupplier = "Acmee"\nchain_pct = [30]\n')
    [warning] = quote([line()], [match(socket(supplier="Acme"))], rates=rates).warnings
    assert "covers Acme" in warning


def test_an_install_row_names_no_item_since_it_buys_none():
    fixing = one(line(scope="install"), socket())
    assert (fixing.match, fixing.code, fixing.candidates, fixing.gap) == ("none", None, ("SOC16",), None)
