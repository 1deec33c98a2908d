"""Habits of suppliers and surveyors that the vocabulary cannot list one by one."""

from decimal import Decimal

import pytest

from nexus.domain.estimating.matching import describe
from tests.matching.asking import by_length, choice, choices, item, line, matcher, vocabulary

BREAKERS = ["MCB 1P 20A 6KA", "MCB 1P 32A 6KA"]
CABLES = by_length("SWA CABLE 16MM 4C", "SWA CABLE 25MM 4C", "BARE COPPER EARTH WIRE 16MM")
FLOOD = "LED FLOODLIGHT 100W"


@pytest.mark.parametrize(
    ("description", "family", "attributes"),
    [
        ("TRANSFORMER,CURRENT,RING,800/5A", "current_transformer", {"ratio": "800"}),
        ("Clamp PV mid 30mm", "pv_clamp", {"part": "mid", "height_mm": "30"}),
        ("BAR,EARTH,CU,50X6,20HOLE", "earth_bar", {"height_mm": "6", "holes": "20"}),
        ("WIRE,GP,2,5MM,RED", "house_wire", {"size_mm2": "2.5"}),
        ("Switch 2 Lever 1 Way", "light_switch", {"gangs": "2", "ways": "1"}),
        ("30W C/W 4000K 600X600 LED PANEL", "led_panel", {"cct_k": "4000", "width_mm": "600"}),
        ("Ladder HDG H76 W800", "cable_ladder", {"height_mm": "76", "width_mm": "800"}),
        ("Energy meter 3~ 100A", "energy_meter", {"phases": "3", "rating_a": "100"}),
        ("MCB SP 16A D 6KA", "mcb", {"curve": "d", "fault_ka": "6"}),
    ],
)
def test_a_stock_list_is_read_in_its_own_order_and_notation(description, family, attributes):
    spec = describe(item(description), vocabulary())
    assert spec.family == family
    assert attributes.items() <= spec.attributes.items()


def test_a_group_of_several_kinds_gives_a_product_no_family():
    assert describe(item("30W LED gizmo", group="Lamps & fittings"), vocabulary()).family != "lamp"


def test_a_range_s_name_is_no_property_unless_a_rival_lacks_it():
    ranged, plain = "Voltara Guard 20A 1-pole MCB", "Voltara 20A 1-pole MCB"
    assert choices([ranged], line("20 A SP MCB")) == [ranged]
    assert choices([item(ranged, price="1"), plain], line("20 A SP MCB")) == [plain]


def test_one_strange_word_that_no_product_has_is_let_pass_and_named():
    [match] = matcher(BREAKERS).match([line("Tannery MCB, 20 A SP")])
    assert choice(match) == BREAKERS[0]
    assert "'tannery'" in match.reason


@pytest.mark.parametrize(
    "description",
    [
        "Ceramic MCB, 20 A SP",
        "Hardened MCB, 20 A SP",
        "20 A SP MCB caddy",
        "Tannery annexe MCB, 20 A SP",
        "20 A SP MCB (pop up floor box)",
    ],
)
def test_a_word_that_may_be_a_property_or_another_thing_is_not_let_pass(description):
    assert choices(BREAKERS, line(description)) == ["review"]


@pytest.mark.parametrize(
    "description",
    [
        "Supply and strap to tray at 600 mm centres four-core 16 mm² armoured cable",
        "Supply and bury 16 mm² 4-core armoured cable",
        "16 mm² 4-core armoured cable (air scour blowers)",
        "MDB to SDB-2: 16 mm² 4-core SWA",
        "Feeder F3: 16 mm² 4-core SWA, Level 3, see drawing E-102",
        "16 mm² 4-core SWA laid in ground, sleeves or on trays",
    ],
)
def test_verbs_places_and_remarks_do_not_hide_the_goods(description):
    assert choices(CABLES, line(description, unit="m")) == [CABLES[0].code]


def test_boards_of_different_names_are_remembered_apart():
    first, second = matcher([]).match([line("Board DB-A"), line("Board DB-B")])
    assert first.fingerprint != second.fingerprint


def test_a_bare_cable_is_not_sure_of_the_one_family_that_needs_no_cores():
    assert choices(CABLES, line("16 mm² cable", unit="m")) == ["review"]


@pytest.mark.parametrize(
    "description", ["Bend in item E3/01", "Additional cost of a bend in the above", "Bends"]
)
def test_a_fitting_takes_the_size_of_its_run(description):
    items = [*by_length("TRAY 300MM"), "TRAY FLAT BEND 300MM", "TRAY FLAT BEND 150MM", "TRAY RISER 300MM"]
    lines = line("300 mm", "Cable tray", unit="m", number="E3/01"), line(description, "Cable tray")
    assert choices(items, *lines)[1] == "TRAY FLAT BEND 300MM"


def test_a_fitting_under_several_runs_takes_no_size():
    runs = (line(size, "Cable tray", unit="m") for size in ("150 mm", "300 mm"))
    assert choices(["TRAY FLAT BEND 300MM"], *runs, line("Bends", "Cable tray"))[2] == "review"


def test_a_heading_s_qualities_joined_by_and_both_hold():
    items = ["IND SOCKET 32A 5PIN", "IND SOCKET INTERLOCKED 32A 5PIN", "IND PLUG 32A 5PIN"]
    asked = line("32 A 5 pin", "Industrial outlets and plugs", "Switched and interlocked")
    assert choices(items, asked) == [items[1]]


def test_the_nearest_wording_is_offered_when_the_family_is_misread():
    items = [*(f"DOL STARTER {kw}KW" for kw in (4, 5.5, 7.5, 11)), "DRIVE VAR SPEED 7.5KW IP55"]
    [match] = matcher(items).match([line("Variable speed drive, 7.5 kW, IP55", "Motor starters")])
    assert items[-1] in [each.product.item.code for each in match.candidates[:3]]


def test_outside_the_vocabulary_a_size_picks_one_of_a_range():
    cabinets = ["Netlink 9U Wall Network Cabinet", "Netlink 12U Wall Network Cabinet"]
    assert choices(cabinets, line("12U wall cabinet")) == [cabinets[1]]
    assert choices(["100mm fan grille", "150mm fan grille"], line("150 mm fan")) == ["review"]


@pytest.mark.parametrize(
    ("place", "expected"),
    [("on 6 m pole", "review"), ("on existing 6 m pole", FLOOD), ("on 6 m pole (measured elsewhere)", FLOOD)],
)
def test_a_luminaire_on_a_pole_may_include_the_pole(place, expected):
    assert choices([FLOOD, "GALV POLE 6M"], line(f"100 W floodlight {place}")) == [expected]


@pytest.mark.parametrize("work", ["Testing of", "Test", "Test and commission", "Labelling of"])
def test_work_on_a_board_does_not_buy_the_board(work):
    assert choices(["DB 24 WAY"], line(f"{work} 24 way board")) == ["none"]
    assert choices(["DB 24 WAY"], line("Supply, install and test 24 way board")) == ["DB 24 WAY"]


@pytest.mark.parametrize("heading", ["Small power", "Small power: socket outlets"])
def test_goods_that_only_a_heading_links_to_the_catalogue_are_not_found(heading):
    items = ["SSO SINGLE 16A", "SSO DOUBLE 16A", "AUTOMATIC CHANGEOVER SWITCH 4P 63A"]
    assert choices(items, line("Automatic hand dryer", heading)) == ["none"]


def packed(description, order_unit, size):
    return item(description, "m", order_unit=order_unit, pack_size=Decimal(size))


def test_a_line_in_coils_or_lengths_is_sure_of_goods_sold_so():
    wire, drum = packed("GP WIRE 2.5MM RED", "coil", 100), packed("GP WIRE 2.5MM RED 500M", "drum", 500)
    conduit = packed("CONDUIT PVC 20MM", "length", 4)
    lines = line("2.5 red house wire", unit="coils"), line("20mm pvc conduit", unit="lengths")
    assert choices([drum, wire, conduit], *lines) == [wire.code, conduit.code]


def test_coils_of_two_sizes_are_for_a_person_to_choose():
    coils = [packed(f"GP WIRE 2.5MM RED {size}M", "coil", size) for size in (50, 100)]
    assert choices(coils, line("2.5 red house wire", unit="coils")) == ["review"]
