"""Figures are compared by value and unit, however they are written."""

import pytest

from nexus.domain.knowledge.agreement import compare
from nexus.domain.knowledge.chunk import Chunk
from nexus.domain.knowledge.claims import Unsupported, support_for
from nexus.domain.knowledge.document import Block


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("At most 0.2 Ω.", "0,2 ohm or less", "agrees"),
        ("At most 0.2 Ω.", "Up to 200 mΩ", "agrees"),
        ("At least 1 MΩ.", "At least 1 mΩ.", "conflicts"),
        ("At least 1 MΩ.", "It must not exceed 1 MΩ.", "conflicts"),
        ("Between 207 V and 253 V.", "From 207 to 253 volts", "agrees"),
        ("Valid for two years.", "Valid for 24 months.", "agrees"),
        ("Up to R10 million.", "Up to R10 000 000.", "agrees"),
        ("Test at 500 V for 1 MΩ.", "Test at 500 V for 2 MΩ.", "conflicts"),
        ("A 30 mA unit holds at 15 mA.", "Fit a 30 mA unit.", "lacking"),
        ("At least 1 MΩ.", "Test at 500 V.", "lacking"),
        ("A socket shall have a 30 mA unit.", "A garage socket need not have a 30 mA unit.", "conflicts"),
        ("Fit a double-pole isolator within 1,5 m.", "Fit a single-pole isolator within 1,5 m.", "conflicts"),
        (
            "6.4.3 The neutral shall be coloured black.",
            "2.1 The neutral shall be coloured blue.",
            "conflicts",
        ),
        ("Equipment shall be rated at least IPX4.", "Equipment shall be rated at least IPX5.", "conflicts"),
        ("Keep 3 m over roads and 5 m over paths.", "Keep 5 m over roads and 3 m over paths.", "conflicts"),
        ("Test the unit every 12 months.", "Test the unit annually.", "agrees"),
        ("A certificate may be amended.", "A certificate may not be amended.", "conflicts"),
        ("Each board must carry a label.", "Each board shall carry a label.", "agrees"),
        (
            "A single-pole switch breaks the phase wire.",
            "A single-pole switch breaks the neutral wire.",
            "lacking",
        ),
    ],
)
def test_two_statements_are_compared(first, second, verdict):
    assert compare(first, second) == verdict


def check(claim, text, header=""):
    chunk = Chunk(("4.1 Limits",), "4.1 Limits", "Limits", (), ((Block(text, header=header),),))
    return [statement.text for statement in support_for(claim, text, chunk, "guide", "")]


def test_a_unit_may_come_from_the_header_and_a_number_from_the_heading():
    assert check("By 4.1, the limit is 1.438 Ω.", "80 A | 1.438", "Breaker | Limit (Ω)") == ["80 A | 1.438"]


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The limit is 1.438 V.", "The limit is 1.438"),
        ("The limit is 1825 Ω.", "The limit is 1,825 Ω"),
        ("The limit is 5 °C.", "The limit is -5 °C"),
        ("The limit is R10.", "The limit is R10 million"),
        ("The limit is in 8.6.1.", "The limit is in 8.6.17"),
    ],
)
def test_a_figure_that_is_nearly_the_sources_is_refused(claim, source):
    with pytest.raises(Unsupported, match="is not in the quotation"):
        check(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Joints may be made inside a conduit.", "Joints shall not be made inside a conduit."),
        ("It shall be at most 1,0 MΩ.", "It shall be at least 1,0 MΩ."),
        ("The neutral is red.", "The neutral conductor shall be black."),
        ("It must be rated IPX2.", "It shall be rated IPX4."),
        ("Aluminium cable carries 61 A.", "Copper cable carries 61 A."),
    ],
)
def test_a_claim_that_turns_its_source_around_is_refused(claim, source):
    with pytest.raises(Unsupported):
        check(claim, source)


def test_an_item_is_read_with_the_words_that_open_its_list():
    blocks = tuple(map(Block, ("A board shall not be mounted", "a) above a stove, or", "b) in a bathroom.")))
    chunk = Chunk((), None, "", (), (blocks,))
    said = support_for("No, a board must not be in a bathroom.", "b) in a bathroom", chunk, "", "")
    assert [statement.text for statement in said] == [blocks[0].text, blocks[2].text]
    with pytest.raises(Unsupported, match="does not say what"):
        support_for("A board can be mounted in a bathroom.", "b) in a bathroom", chunk, "", "")
