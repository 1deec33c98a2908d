from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nexus.errors import BadInput, TooLarge
from nexus.readers.brief import read_brief


def read(text):
    return [(line.quantity, line.unit, line.description) for line in read_brief(text).lines]


@pytest.mark.parametrize(
    "text",
    [
        "12 double sockets, 40 m of 16 mm 4-core armoured",
        "twelve double sockets and forty metres of 16 mm 4-core armoured.",
        "- double sockets x12\n- 16 mm 4-core armoured, 40m",
        "1. 12 off double sockets\n2. 40m 16 mm 4-core armoured",
        "double sockets: 12; 16 mm 4-core armoured - 40 m",
        "double sockets\t12\n16 mm 4-core armoured (40 m)",
        "Hi Sam, please quote to supply and install a dozen double sockets "
        "& about 40 m 16 mm 4-core armoured. Thanks, Piet",
        "Good day\nPlease price the following:\n"
        "• 12 × double sockets\n• 40 mtrs 16 mm 4-core armoured\nRegards\nPiet",
    ],
)
def test_a_list_is_read_however_it_is_typed(text):
    assert read(text) == [(12, "No", "double sockets"), (40, "m", "16 mm 4-core armoured")]
    assert [line.item for line in read_brief(text).lines] == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("12,5 m 2,5mm twin and earth", (Decimal("12.5"), "m", "2,5mm twin and earth")),
        ("1,200 m of green and yellow wire", (1200, "m", "green and yellow wire")),
        ("two hundred and fifty metres of conduit", (250, "m", "conduit")),
        ("6 x 600x600 panels, 40 W, 4000K, dimmable", (6, "No", "600x600 panels, 40 W, 4000K, dimmable")),
        ("40 m armoured, 16 mm, 4 core", (40, "m", "armoured, 16 mm, 4 core")),
        ("50 x 20mm saddles", (50, "No", "20mm saddles")),
        ("1 x 3-phase meter", (1, "No", "3-phase meter")),
        ("two 2-lever switches", (2, "No", "2-lever switches")),
        ("a 12 way DB", (1, "No", "12 way DB")),
        ("1.5m LED fitting x 4", (4, "No", "1.5m LED fitting")),
        ("3 x 100m coils of red wire", (300, "m", "red wire")),
        ("2 rolls of surfix", (2, "rolls", "surfix")),
        ("5 sockets with covers and boxes", (5, "No", "sockets with covers and boxes")),
    ],
)
def test_sizes_and_details_stay_with_their_item(text, line):
    assert read(text) == [line]


@pytest.mark.parametrize(
    "text",
    [
        "16 mm 4-core armoured",
        "20A breaker",
        "two way switch",
        "600 x 600 panel",
        "100 x 50 mm trunking",
        "6 m pole",
        "a few sockets",
        "10-12 downlights",
    ],
)
def test_a_part_with_no_clear_quantity_is_in_doubt(text):
    _, line = read_brief(f"4 bulkheads, {text}").lines
    assert (line.description, line.quantity) == (text, None)
    assert line.doubt


def test_verbs_that_change_the_work_are_kept():
    found = read_brief(
        "remove 5 old fittings, install only 4 fans, supply only 10 lamps, install 2 sockets"
    ).lines
    assert [(line.needs_goods, line.scope) for line in found] == [
        (False, "both"),
        (False, "install"),
        (True, "supply"),
        (True, "both"),
    ]


def test_an_item_after_the_thanks_is_not_lost():
    assert read("4 sockets. Thanks! Also 2 ceiling fans")[-1] == (2, "No", "ceiling fans")


@pytest.mark.parametrize("text", ["", " \n", "Hi there, please quote. Thanks"])
def test_a_brief_that_names_nothing_is_refused(text):
    with pytest.raises(BadInput, match="names no items"):
        read_brief(text)


def test_a_brief_past_the_limit_is_refused():
    with pytest.raises(TooLarge):
        read_brief("4 sockets, " * 2000)


@settings(derandomize=True, max_examples=300)
@given(
    st.lists(
        st.sampled_from([*"x,.:;()-\n²", " ", " ", "12", "2,5", "m", "and", "a", "supply", "hi", "wire"])
    )
)
def test_any_text_gives_a_quantity_a_doubt_or_a_refusal(tokens):
    with suppress(BadInput):
        assert all(line.quantity is not None or line.doubt for line in read_brief("".join(tokens)).lines)


def scopes(text):
    return ["?" if line.doubt else line.scope for line in read_brief(text).lines]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Labour only, client supplies all material: 12 sockets, 4 fans", ["install", "install"]),
        ("Hi Sam, labour only please: 12 sockets, 4 fans", ["install", "install"]),
        ("Labour only for 12 sockets and 4 fans", ["install", "install"]),
        ("12 sockets, 4 fans. All materials supplied by the client.", ["install", "install"]),
        ("Labour only:\nKitchen:\n4 fans\nLounge:\n3 sockets", ["install", "install"]),
        ("Labour only:\n4 fans\nSupply and install:\n3 sockets", ["install", "both"]),
        ("Supply only, no installation: 3 sockets", ["supply"]),
        ("12 sockets, 4 fans, labour only", ["?", "install"]),
        ("12 sockets and 4 fans (labour only)", ["?", "install"]),
        ("12 sockets, 4 downlights. Client supplies the downlights", ["both", "?"]),
        ("Client supplies all material except the cable: 4 sockets, 40 m surfix", ["?", "?"]),
        ("4 fans supplied by client, 3 sockets", ["?", "both"]),
        ("Remove 5 fittings and 3 sockets", ["both", "?"]),
    ],
)
def test_who_supplies_the_goods_is_applied_where_plain_and_doubted_where_not(text, expected):
    assert scopes(text) == expected


@pytest.mark.parametrize(
    ("text", "quantities"),
    [
        ("5 flats, each with 6 sockets and 4 downlights", [30, 20]),
        ("Labour only: five identical flats each with 6 sockets, 20 m surfix", [30, 100]),
        ("In each of the 5 flats: 6 sockets, 4 downlights", [30, 20]),
        ("5 flats. Each flat needs 6 sockets and 4 downlights", [30, 20]),
        ("5 flats each with:\n- 6 sockets\n- 4 downlights\n\nCommon area:\n2 bulkheads", [30, 20, 2]),
        ("5 flats, each with 6 sockets, plus 1 main DB", [30, None]),
        ("5 flats, each with 6 sockets. 2 floodlights", [30, None]),
        ("5 flats: 6 sockets, 4 downlights", [None, None]),
        ("5 flats with 6 sockets and 2 fans", [None, None]),
        ("6 sockets and 4 downlights per flat", [None, None]),
        ("6 sockets\n4 downlights\nx 5 flats", [None, None]),
        ("12 sockets for 3 offices", [12]),
        ("3 bedroom house: 12 sockets", [12]),
        ("4 floodlights 50W each as per drawing", [4]),
    ],
)
def test_quantities_for_each_place_are_multiplied_where_plain_and_asked_for_where_not(text, quantities):
    assert [line.quantity for line in read_brief(text).lines] == quantities


@pytest.mark.parametrize(
    ("said", "scope", "is_doubted"),
    [
        ("I have bought all the materials", "install", False),
        ("We already have the materials", "install", False),
        ("All materials are on site", "install", False),
        ("I'll buy the materials myself", "install", False),
        ("I have the cable", "both", True),
        ("I have bought some of the materials", "both", True),
        ("I have not bought the materials", "both", True),
        ("I have a workshop", "both", False),
    ],
)
def test_goods_that_the_client_has_are_not_charged_unasked(said, scope, is_doubted):
    line = read_brief(f"{said}. Please install 40 m of 16 mm 4-core armoured").lines[-1]
    assert (line.scope, bool(line.doubt)) == (scope, is_doubted)


@pytest.mark.parametrize(
    ("opening", "is_doubted"), [("I have", True), ("I bought", True), ("Can I have", False)]
)
def test_an_item_that_the_client_may_have_is_in_doubt(opening, is_doubted):
    assert bool(read_brief(f"{opening} 40 m of 16 mm 4-core armoured").lines[0].doubt) is is_doubted
