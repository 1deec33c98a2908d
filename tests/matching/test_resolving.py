"""A line means what its headings, and the lines that it refers to, make of it."""

from functools import partial

import pytest

from tests.matching.asking import by_length, choices, line, matcher

metres = partial(line, unit="m")
CU4, CU3, AL4, ECC4, CU25 = CABLES = (
    "SWA 16MM 4C CU",
    "SWA 16MM 3C CU",
    "SWA 16MM 4C ALU",
    "SWA ECC 16MM 4C CU",
    "SWA 25MM 4C CU",
)
C20, D20, C32, C20_10KA = BREAKERS = (
    "MCB 1P 20A 6KA C CURVE",
    "MCB 1P 20A 6KA D CURVE",
    "MCB 1P 32A 6KA C CURVE",
    "MCB 1P 20A 10KA C CURVE",
)


def test_nested_headings_supply_what_the_line_leaves_out():
    assert choices(BREAKERS, line("20 A", "Miniature circuit breakers", "10 kA", "Single pole")) == [C20_10KA]


def test_the_line_outranks_a_default_in_its_heading():
    heading = "Single pole 6 kA MCBs, curve D unless otherwise stated"
    assert choices(BREAKERS, line("20 A", heading), line("20 A, curve C", heading)) == [D20, C20]


def test_a_heading_that_says_as_above_keeps_the_one_that_it_replaces():
    lines = (
        metres("16 mm²", "Four core armoured copper cable"),
        metres("16 mm²", "As above, but with aluminium conductors"),
        metres("25 mm² copper", "As above, but with aluminium conductors"),
    )
    assert choices(by_length(*CABLES), *lines) == [CU4, AL4, CU25]


@pytest.mark.parametrize(
    "ditto", ["Ditto, but three core", "3 core ditto", "Do. 3-core", '" 3 core', "As above but 3c"]
)
def test_ditto_repeats_the_line_above_with_its_changes(ditto):
    assert choices(by_length(*CABLES), metres("16 mm² 4 core armoured cable"), metres(ditto)) == [CU4, CU3]


def test_dittos_add_up():
    lines = line("32 A SP 6 kA MCB"), line("Ditto, 20 A"), line("Ditto, but curve D")
    assert choices(BREAKERS, *lines) == [C32, C20, D20]


def test_a_line_may_build_on_a_numbered_item():
    lines = (
        line("20 A SP 6 kA MCB", number="2.3"),
        line("20 A SP 10 kA MCB", number="2.4"),
        line("As item 2.3 but 32 A", number="2.5"),
    )
    assert choices(BREAKERS, *lines)[2] == C32


def test_a_line_may_build_on_a_type_in_the_schedule():
    lights = ["LED BULKHEAD 18W", "LED BULKHEAD 18W EMERG 3HR", "LED BULKHEAD 18W EMERG 1HR", "LED FLOOD 50W"]
    lines = (
        line("Type A: 18 W bulkhead"),
        line("Type B: 50 W floodlight"),
        line("Type AE: as Type A, but with one hour battery back-up"),
    )
    assert choices(lights, *lines) == [lights[0], lights[3], lights[2]]


@pytest.mark.parametrize("text", ["Ditto, but 20 A SP 6 kA MCB", "As item 9.9 but 20 A SP 6 kA MCB"])
def test_a_reference_to_nothing_is_never_sure(text):
    assert choices(BREAKERS, line(text)) == ["review"]


def test_an_accessory_takes_its_size_from_the_run_that_it_is_for():
    items = [
        *by_length("CABLE TRAY 150MM", "CABLE TRAY 300MM"),
        "TRAY TEE 150MM",
        "TRAY TEE 300MM",
        "TRAY BEND 300MM",
    ]
    lines = (
        metres("300 mm cable tray"),
        line("Tee for last"),
        line("Extra over for bend"),
        line("Extra on 150 mm tray for T-piece"),
    )
    assert choices(items, *lines)[1:] == ["TRAY TEE 300MM", "TRAY BEND 300MM", "TRAY TEE 150MM"]


def test_an_extra_over_is_not_priced_as_the_whole_item():
    lights = ["LED BULKHEAD 18W", "LED BULKHEAD 18W EMERG"]
    assert choices(lights, line("18 W bulkhead"), line("Extra over for emergency pack"))[1] == "review"


def test_a_negated_feature_is_not_asked_for():
    lines = (
        metres("16 mm² 4 core", "Armoured cable (not ECC type)"),
        metres("16 mm² 4 core", "ECC armoured cable"),
    )
    assert choices(by_length(*CABLES), *lines) == [CU4, ECC4]


def test_what_is_measured_elsewhere_names_no_item():
    heading = "Armoured cable. Glands, shrouds and ECC lugs are measured elsewhere"
    assert choices([*by_length(*CABLES), "GLAND NO 2"], metres("16 mm² 4 core", heading)) == [CU4]


@pytest.mark.parametrize(
    "text",
    [
        "20 A SP 6 kA MCB for water heaters",
        "Wash bay: 20 A SP 6 kA MCB",
        "20 A SP 6 kA MCB, including drilling and hire of platform",
        "Supply and fit to the existing chassis 20 A SP 6 kA MCB",
    ],
)
def test_purpose_place_and_labour_do_not_decide_the_item(text):
    assert choices(BREAKERS, line(text)) == [C20]


def test_the_unit_tells_a_joint_from_the_cable_that_it_joins():
    items = [*by_length(*CABLES), "RESIN JOINT KIT 6-16MM", "RESIN JOINT KIT 25-35MM"]
    assert choices(items, line("16 mm² 4 core armoured cable", "Resin joints")) == ["RESIN JOINT KIT 6-16MM"]


def test_a_new_material_drops_the_old_finish():
    items = by_length("CONDUIT GALV 20MM", "CONDUIT PVC 20MM")
    assert (
        choices(items, metres("20 mm galvanised conduit"), metres("Ditto, but PVC"))[1] == "CONDUIT PVC 20MM"
    )


def test_the_wording_shows_the_line_in_full_and_stays_short_in_a_long_run_of_dittos():
    lines = [line("20 A", "MCBs:", "Single pole"), *[line("Ditto, 32 A", "MCBs:", "Single pole")] * 500]
    matches = matcher(BREAKERS).match(lines)
    assert matches[1].wording == "MCBs: Single pole: 20 A; Ditto, 32 A"
    assert len(matches[-1].wording) < 200


def test_a_choice_for_a_line_that_names_nothing_is_tied_to_the_line_above():
    def fingerprints(size):
        lines = [line(f"{size} mm² 4 core armoured cable", unit="m"), line("Draw into sleeve", unit="m")]
        lines += [line("Install in trench", unit="m"), line("Automatic hand dryer")]
        return [match.fingerprint for match in matcher(["Socket"]).match(lines)]

    same = [one == other for one, other in zip(fingerprints(50), fingerprints(4), strict=True)]
    assert same == [False, False, False, True]
