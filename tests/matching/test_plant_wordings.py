"""Habits of bills for works and plant: bare item numbers, motor control, and sizes that only look alike."""

import pytest

from tests.matching.asking import by_length, choices, line

JOINTS = ["JNT RESIN LV 4C 10-16SQ", "JNT RESIN LV 4C 70-95SQ"]
WIRING = by_length("FTE 2X1.5+E WH", "SURFIX 2X1.5+E WH")


def test_twin_and_earth_is_flat_unless_its_heading_says_surfix():
    flat, surfix = (each.code for each in WIRING)
    assert choices(WIRING, line("1,5 sq mm twin and earth", unit="m")) == [flat]
    assert choices(WIRING, line("1,5 sq mm twin and earth", "Surfix", unit="m")) == [surfix]
    assert choices(WIRING, line("1,5 sq mm flat twin and earth", "Surfix", unit="m")) != [surfix]


def test_a_two_way_box_may_be_through_or_angle():
    boxes = ["20mm PVC Round Box 2 Way Through", "20mm PVC Round Box 2 Way Angle"]
    lines = line("20 mm PVC round box, two way"), line("20 mm PVC round box, through")
    assert choices(boxes, *lines) == ["review", boxes[0]]


@pytest.mark.parametrize("number", ["B.2.03", "4.2.1", "B2.3"])
def test_an_item_number_alone_refers_to_its_line_from_a_line_or_a_heading(number):
    cables = line("4c x 16 SWA cable", unit="m", number=number), line("4c x 95 SWA cable", unit="m")
    assert choices(JOINTS, *cables, line(f"Resin splice for cable in {number}"))[-1] == JOINTS[0]
    assert choices(JOINTS, *cables, line("Resin joint", f"Accessories for {number}"))[-1] == JOINTS[0]


def test_as_an_item_number_repeats_that_line_under_the_new_heading():
    breakers = ["MCCB 3P 160A 36KA", "MCCB 3P 160A 50KA"]
    lines = line("MCCB 160 A, 3-pole", "36 kA", number="C.1.02"), line("As C.1.02", "50 kA")
    assert choices(breakers, *lines) == breakers


def test_a_matching_plug_takes_its_socket_s_rating_but_a_size_to_suit_is_open():
    plugs = ["CEE PLUG 63A 5PIN IP67", "CEE PLUG 32A 5PIN IP67"]
    assert choices(plugs, line("Welding socket, 63 A 5 pin, IP67"), line("Matching plug"))[-1] == plugs[0]
    assert choices(["CT 800/5A"], line("CT 800/5 A"), line("CT, ratio to suit"))[-1] == "review"


def test_a_ditto_in_another_material_is_no_longer_stainless():
    boxes = ["ENCL SS304 400X300X200", "ENCL GRP 400X300X200"]
    assert choices(boxes, line("Stainless enclosure 400 x 300 x 200"), line("Do., glass-fibre")) == boxes


@pytest.mark.parametrize(
    ("asked", "right", "wrong"),
    [
        ("HRC fuse, 125 A, size 00", "FUSE NH00 125A GG", "FUSE NH000 125A GG"),
        ("HRC fuse, 125 A, NH0", "FUSE NH0 125A GG", "FUSE NH00 125A GG"),
        ("No. 00 gland", "GLAND SWA NO 00", "GLAND SWA NO 0"),
        ("Variable frequency drive, 22 kW", "VSD 3PH 400V 22KW IP20", "S/STARTER 400V 22KW"),
        ("Soft starter, 22 kW", "S/STARTER 400V 22KW", "STARTER DOL 400V 22KW"),
        ("Contactor for 4 kW motor", "CONT TP 9A 4KW AC3", "CONT TP 25A 11KW AC3"),
        ("Motor circuit-breaker, 2,5 - 4 A", "CB MOTOR PROT 2.5-4A", "MCB 3P 4A"),
        ("Start pushbutton, green", "P/BUTTON 22MM GN 1NO", "P/BUTTON 22MM GN ILLUMINATED"),
        ("6 m steel pole, flange mounted", "POLE STL 6M B/PLATE", "POLE STL 6M PLANTED"),
        ("Outdoor termination, 11 kV, 70 mm2", "TERM O/D 11KV 50-95SQ H/S", "TERM I/D 11KV 50-95SQ H/S"),
        ("Cantilever bracket, 450 long", "CANTILEVER ARM 450 HDG", "CANTILEVER ARM 300 HDG"),
    ],
)
def test_plant_goods_are_told_from_their_neighbours(asked, right, wrong):
    assert choices([wrong, right], line(asked)) == [right]
    assert choices([wrong], line(asked)) != [wrong]


def test_instrument_cable_is_chosen_by_pairs_screen_and_armour():
    kinds = "4PR 1.0 OAM SWA", "4PR 1.0 IOAM SWA", "4PR 1.0 OAM UNARM", "2PR 1.0 OAM SWA"
    cables = by_length(*(f"CBL INSTR {kind}" for kind in kinds))
    asked = line("4 pair 1,0 sq mm", "Instrumentation cable, overall screened, armoured", unit="m")
    assert choices(cables, asked) == [cables[0].code]
