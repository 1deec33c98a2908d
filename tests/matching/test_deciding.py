"""When a match is sure, and when a person must look."""

from decimal import Decimal

import pytest

from tests.matching.asking import by_length, choice, choices, item, line, matcher

SOCKETS = ["SSO SINGLE 16A 4X4 WHT", "SSO DOUBLE 16A 4X4 WHT", "SSO DOUBLE 16A 4X4 BLK"]
FANS = ["Aero 150mm Wall Extractor Fan", "Aero 150mm Ceiling Extractor Fan", "Aero 200mm Wall Extractor Fan"]


def test_a_conflict_is_never_a_match_and_the_reason_names_it():
    [match] = matcher(by_length("SWA 16MM 3C")).match([line("16 mm² 4 core SWA cable", unit="m")])
    assert choice(match) == "none"
    assert match.candidates[0].conflicts == ("cores 3 where the line has cores 4",)
    assert "cores 3" in match.reason


def test_a_line_that_fits_two_different_items_goes_to_review():
    match = matcher(SOCKETS).find("16 A switched socket")
    assert (choice(match), match.reason) == ("review", "Several items fit, and they differ in gangs.")
    assert [each.product.item.code for each in match.candidates[:2]] == SOCKETS[:2]


def test_a_line_without_what_its_family_needs_is_unsure_even_of_the_only_item():
    assert choices(["MCB 1P 20A 6KA"], line("Single pole circuit breaker")) == ["review"]


def test_the_trade_s_defaults_fill_a_silence():
    assert choice(matcher(SOCKETS).find("double sockets")) == SOCKETS[1]
    cables = by_length("SWA 16MM 4C ALU", "SWA ECC 16MM 4C", "SWA 16MM 4C")
    assert choice(matcher(cables).find("16 mm 4-core armoured")) == "SWA 16MM 4C"


def test_an_unusual_item_must_be_asked_for():
    assert choice(matcher(by_length("SWA 16MM 4C ALU")).find("16 mm 4-core armoured")) == "review"


@pytest.mark.parametrize(
    "text",
    [
        "16 A double socket, vandal resistant",
        "16 A double socket with neon indicator",
        "Quixotic 16 A double socket",
        "16 A double socket, 250 mA",
        "16 A double socket to match existing",
        "Crabtree 16 A double socket",
        "16 A single or double socket",
        "16 A double socket" + ", white" * 400,
    ],
    ids=lambda text: text[:45],
)
def test_a_demand_that_the_product_does_not_confirm_is_not_sure(text):
    assert choices(SOCKETS, line(text)) == ["review"]


def test_a_decisive_word_in_a_heading_counts():
    assert choices(SOCKETS, line("16 A double", "Sockets", "Acid resistant")) == ["review"]


def test_a_brand_or_equal_is_no_demand():
    assert choices(SOCKETS, line("16 A double socket, Crabtree or equal approved")) == [SOCKETS[1]]


@pytest.mark.parametrize(
    "text", ["Bracket for 50 W floodlight", "50 W floodlight bracket", "Guard to 50 W floodlight"]
)
def test_a_part_is_not_the_thing(text):
    assert choices(["LED FLOOD 50W"], line(text, "Floodlights")) == ["review"]


def test_a_part_in_the_catalogue_is_not_the_thing_s_cheap_equivalent():
    items = [item("LED FLOOD 50W", price="300"), item("LED FLOOD BRACKET 50W", price="20")]
    assert choices(items, line("50 W floodlight")) == ["LED FLOOD 50W"]
    assert choices(items[1:], line("50 W floodlight")) == ["review"]


def test_a_higher_rating_than_asked_is_offered_but_not_taken():
    assert choices(["MCB 1P 20A 10KA"], line("20 A SP 6 kA MCB"), line("20 A SP 15 kA MCB")) == [
        "review",
        "none",
    ]


def test_a_line_in_metres_is_not_sure_of_an_item_sold_each():
    assert choices(["CONDUIT PVC 20MM"], line("20 mm PVC conduit", unit="m")) == ["review"]


def test_packs_of_one_thing_are_one_answer_chosen_by_the_cost_of_the_order():
    wire = [
        item("GP WIRE 2.5MM RED CUT LENGTH", "m", "12", code="cut"),
        item("GP WIRE 2.5MM RED 100M COIL", "m", "9", code="coil", pack_size=Decimal(100)),
        item("GP WIRE 2.5MM RED 500M DRUM", "m", "8", code="drum", pack_size=Decimal(500)),
    ]
    lines = [line("2,5 mm² red house wire", unit="m", quantity=metres) for metres in (20, 180, 950)]
    assert choices(wire, *lines) == ["cut", "coil", "drum"]


def test_the_cheapest_supplier_with_a_price_wins():
    breakers = [
        item("MCB 1P 20A 6KA C CURVE DIN", price="60", supplier="A", code="a"),
        item("Voltara 20A single pole circuit breaker 6kA", price="50", supplier="B", code="b"),
        item("C/B SP 20A 6KA", price=None, supplier="C", code="c"),
    ]
    assert choices(breakers, line("20 A SP 6 kA MCB")) == ["b"]


def test_a_line_content_with_any_colour_gets_the_cheapest():
    wire = [
        item(f"GP WIRE 4MM {colour}", "m", price)
        for colour, price in (("RED", "9"), ("BLU", "8"), ("G/Y", "7"))
    ]
    assert choices(wire, line("4 mm² house wire, red or blue", unit="m")) == ["GP WIRE 4MM BLU"]


def test_work_without_goods_gets_no_candidates():
    [match] = matcher(SOCKETS).match([line("Remove 16 A double socket", needs_goods=False)])
    assert (choice(match), match.candidates) == ("none", ())


def test_outside_the_vocabulary_only_the_same_wording_is_sure():
    lines = line("150 mm wall extract fan"), line("150 mm fan"), line("250 mm wall extractor fan")
    assert choices(FANS, *lines) == [FANS[0], "review", "review"]


def test_a_quoted_code_is_sure_unless_the_words_contradict_it():
    items = [item("SWA 16MM 4C", "m", code="CA2202"), item(FANS[0], code="77120")]
    lines = line("CA2202", unit="m"), line("Fan, code 77120"), line("3 core SWA cable CA2202", unit="m")
    assert choices(items, *lines) == ["CA2202", "77120", "review"]


def test_a_unique_model_number_is_sure_but_not_of_what_merely_suits_it():
    items = [
        "Gatemaster GZ-500 sliding gate operator",
        "Rack for GZ-500",
        "Gatemaster GZ-700 sliding gate operator",
    ]
    lines = line("Gate operator GZ500"), line("GZ-500 antenna"), line("Antenna for GZ-700")
    assert choices(items, *lines) == [items[0], "review", "review"]


def test_search_is_called_once_with_the_distinct_wordings_that_need_it():
    searches = []
    lines = [line("16 A double socket"), line("Window fan"), line("Window fan"), line("Hand dryer")]
    matches = matcher(SOCKETS + FANS, searches).match(lines)
    assert searches == [["Window fan", "Hand dryer"]]
    assert len(matches[1].candidates) == 5


def test_an_empty_catalogue_finds_nothing():
    assert choices([], line("16 A double socket")) == ["none"]


def test_a_person_s_choice_is_remembered_while_the_item_is_listed():
    vague = line("Socket outlet")
    key = matcher(SOCKETS).match([vague])[0].fingerprint
    remembered = {key: ("", SOCKETS[2])}
    assert choice(matcher(SOCKETS).match([vague], remembered)[0]) == SOCKETS[2]
    assert choice(matcher(SOCKETS[:2]).match([vague], remembered)[0]) == "review"


def test_a_choice_stored_for_a_line_that_points_to_a_drawing_is_not_used():
    pointing = line("Socket outlet as per drawing")
    key = matcher(SOCKETS).match([pointing])[0].fingerprint
    assert choice(matcher(SOCKETS).match([pointing], {key: ("", SOCKETS[2])})[0]) == "review"


def test_lines_that_ask_for_one_thing_share_a_fingerprint():
    lines = line("20 A", "Single pole MCBs"), line("Supply and install twenty amp SP circuit breaker (MCB)")
    first, second = matcher([]).match(lines)
    assert first.fingerprint == second.fingerprint


def test_lines_that_may_ask_for_different_things_never_share_a_fingerprint():
    lines = [
        line("20 A", "Single pole MCBs"),
        line("20 A", "Double pole MCBs"),
        line("20 A", "Single pole MCBs", "Tropicalised"),
        line("Ditto, but zinged"),
        line("32 A", "Single pole MCBs"),
        line("Ditto, but zinged"),
        line("Size 2", "Rubber shrouds"),
        line("Size 2", "PVC shrouds"),
        line("Type A: 18 W bulkhead"),
        line("Type B: 18 W bulkhead"),
        line("Control panel", section="Fire detection"),
        line("Control panel", section="Intruder alarm"),
        line("20 mm PVC conduit", unit="m"),
        line("20 mm PVC conduit", unit="No"),
    ]
    assert len({match.fingerprint for match in matcher([]).match(lines)}) == len(lines)
