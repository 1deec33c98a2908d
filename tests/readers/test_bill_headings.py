import pytest


def headings(found):
    return [" > ".join(line.headings) for line in found.values()]


def test_styling_nests_headings_and_a_sibling_ends_the_last(lines):
    found = lines(
        "|*Breakers*\n|_6 kA_\n|/Single/\n1|10 A|No|1\n|/Triple/\n2|20 A|No|1\n"
        "|_Other_\n3|30 A|No|1\n|*Timers*\n4|Dial|No|1"
    )
    assert headings(found) == [
        "Breakers > 6 kA > Single",
        "Breakers > 6 kA > Triple",
        "Breakers > Other",
        "Timers",
    ]


def test_numbering_nests_headings_and_ends_them(lines):
    found = lines(
        "1|Cables\n1.1|Copper\n1.1.1|16 mm|m|1\n1.2|Joint|No|1\n2|Kiosk|No|1\n3.0|Poles\n3.1|6 m|No|1"
    )
    assert headings(found) == ["Cables > Copper", "Cables", "", "Poles"]


def test_lettered_items_stand_under_the_number_before_them(lines):
    found = lines(
        "1|Cables\n1.1|Copper\n(a)|16 mm|m|1\n|Buried\n(b)|25 mm|m|1\n"
        "1.2|Aluminium\n(a)|95 mm|m|1\n1.3|Joint|No|1"
    )
    assert headings(found) == ["Cables > Copper", "Cables > Copper > Buried", "Cables > Aluminium", "Cables"]


def test_a_heading_lasts_where_lines_are_numbered_in_a_series_of_their_own(lines):
    found = lines("A|*Cables*\n1|16 mm|m|1\n2|25 mm|m|1\nB|*Poles*\n1.1|*Steel*\n1.2|6 m|No|1\n1.3|9 m|No|1")
    assert headings(found) == ["Cables", "Cables", "Poles > Steel", "Poles > Steel"]


def test_without_styling_a_heading_replaces_the_one_that_it_resembles(lines):
    found = lines(
        "|BREAKERS\n|Fault level 6 kA\n|Single pole\n1|10 A|No|1\n|Double pole\n2|20 A|No|1\n"
        "|Fault level 10 kA\n3|30 A|No|1"
    )
    assert headings(found)[1:] == [
        "BREAKERS > Fault level 6 kA > Double pole",
        "BREAKERS > Fault level 10 kA",
    ]


def test_without_styling_another_trade_ends_a_heading(lines):
    found = lines("|Conduit\n|Rigid\n1|20 mm|m|1\n|Flexible\n2|20 mm|m|1\n|Cable tray\n3|150 mm|m|1")
    assert headings(found) == ["Conduit > Rigid", "Conduit > Flexible", "Cable tray"]


def test_extra_over_stands_under_what_it_is_extra_to(lines):
    found = lines("|Medium duty\n1|300 mm|m|1\n|Extra over for\n2|Bend|No|1\n|Heavy duty\n3|450 mm|m|1")
    assert headings(found) == ["Medium duty", "Medium duty > Extra over for", "Heavy duty"]


def test_a_new_bill_ends_every_heading(lines):
    found = lines("|BILL NO. 1: POWER\n|*Steel*\n1|Box|No|1\n|BILL NO. 2: LIGHTING\n2|Bulkhead|No|1")
    assert [(line.section, line.headings) for line in found.values()] == [
        ("BILL NO. 1: POWER", ("Steel",)),
        ("BILL NO. 2: LIGHTING", ()),
    ]


@pytest.mark.parametrize(
    ("rows", "row"),
    [
        ("1|Armoured cable laid\n|in trench|m|40", 3),
        ("1|Armoured cable laid|m|40\n|in trench", 2),
        ("|Armoured cable laid\n1|in trench|m|40", 3),
        ("1|Armoured\n|cable laid in\n|trench\n||m|40", 5),
    ],
)
def test_a_description_over_several_rows_is_one_line_placed_at_its_quantity(lines, rows, row):
    first, second = lines(rows + "\n2|Joint|No|1").values()
    assert (first.item, first.description, first.place.row) == ("1", "Armoured cable laid in trench", row)
    assert second.headings == ()


def test_unnumbered_lines_share_the_numbered_row_above_them(lines):
    assert headings(lines("1|Earth wire\n|red|m|4\n|black|m|5")) == ["Earth wire", "Earth wire"]


def test_a_row_numbered_like_its_neighbours_is_a_line_in_doubt(lines):
    found = lines("1.1|Socket|No|4\n1.2|Switch\n1.3|Dimmer|No|2")
    assert "no unit or quantity" in found["1.2"].doubt
    assert found["1.3"].headings == ()


@pytest.mark.parametrize(
    ("outer", "inner"), [("_{}_", "*{}*"), ("/{}/", "_{}_"), ("{}", "/{}/"), ("{}", "{}:"), ("*{}*", "a) {}")]
)
def test_a_style_that_stands_straight_over_another_outranks_it(lines, outer, inner):
    rows = [outer.format("Mains"), inner.format("Copper"), outer.format("Yard"), inner.format("Steel")]
    found = lines("|{}\n|{}\n1|16 mm|m|1\n2|25 mm|m|1\n|{}\n|{}\n3|6 m|No|1".format(*rows))
    assert [each.rstrip(":") for each in headings(found)] == ["Mains > Copper"] * 2 + ["Yard > Steel"]


def test_a_lettered_heading_lasts_over_numbered_lines_until_the_next(lines):
    found = lines(
        "B.2|*Ducts*\n|a) Smooth\nB.2.1|110 mm|m|1\n|b) Ribbed\nB.2.2|50 mm|m|1\nB.2.3|75 mm|m|1\n"
        "B.3|*Tape*\nB.3.1|Orange|m|1"
    )
    assert headings(found) == ["Ducts > Smooth", "Ducts > Ribbed", "Ducts > Ribbed", "Tape"]


def test_a_note_that_specifies_the_goods_stands_over_them(lines):
    found = lines(
        "|*Cables*\n|Note: all cables are measured net\n|Note: all cables are aluminium\n1|95 mm|m|1"
    )
    assert headings(found) == ["Cables > Note: all cables are aluminium"]
