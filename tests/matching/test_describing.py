import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nexus.domain.estimating.matching import conflicts, describe, describe_text
from tests.matching.asking import item, line, matcher, vocabulary


def read(description, group=""):
    spec = describe(item(description, group=group), vocabulary())
    return spec.family, spec.attributes


@pytest.mark.parametrize(
    "wording",
    [
        "CABLE SWA 2.5MMX4C",
        "4Cx2,5 SWA",
        "Armoured cable, four-core, 2,5 mm²",
        "Kestrel 4 x 2.5 sq mm steel wire armored cable",
        "2.50mm2 4 core armuored cable",
        "CBL ARMRD 4CR 2.5SQ",
    ],
)
def test_every_wording_of_one_cable_reads_alike(wording):
    assert read(wording) == ("armoured_cable", {"cores": "4", "size_mm2": "2.5"})


@pytest.mark.parametrize("length", ["1,2 m", "1 200 mm", "1,200mm", "4ft", "4'"])
def test_lengths_are_converted_to_millimetres(length):
    assert read(f"LED batten {length} 36W")[1]["length_mm"] == "1200"


@pytest.mark.parametrize(
    ("description", "family", "attributes"),
    [
        ("TRAY BEND 90 300MM", "cable_tray_fitting", {"part": "bend", "angle_deg": "90", "width_mm": "300"}),
        ("Cable tray 150mm x 3m", "cable_tray", {"width_mm": "150"}),
        ("Trunking 25 x 40", "trunking", {"width_mm": "40", "height_mm": "25"}),
        ("Cable gland No. 2 c/w shroud", "gland", {"gland_size": "2"}),
        ("Twenty-four way D.B.", "distribution_board", {"ways": "24"}),
        ("SW 2L 1W", "light_switch", {"gangs": "2", "ways": "1"}),
        ("MCB 20A 1P+N", "mcb", {"rating_a": "20", "poles": "1+n", "switched_neutral": "yes"}),
        ("MCB 3P 32A A9F74332", "mcb", {"poles": "3", "rating_a": "32"}),
        ("E/L 63A NO O/LOAD", "earth_leakage", {"rating_a": "63", "overload": "no"}),
        ("E/L 20A WITH O/LOAD", "rcbo", {"rating_a": "20", "overload": "yes"}),
        ("Resin joint 16-35mm²", "joint_kit", {"variety": "resin", "size_mm2": "16-35"}),
        ("High bay PIR sensor", "occupancy_sensor", {"reach": "high", "variety": "pir"}),
        ("High bay 100W with PIR sensor", "highbay", {"power_w": "100", "sensor": "yes"}),
    ],
)
def test_a_description_gives_its_family_and_what_decides_it(description, family, attributes):
    assert read(description) == (family, attributes)


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("Invtr g/tie 3ph 10kW", "Grid-tied inverter, three phase, 10 kW"),
        ("PWR SKRT E/CAP 2CMP", "End cap for two compartment power skirting"),
        ("E/ROD 16X1500", "Earth spike 1,5 m x 16 mm"),
        ("P/paid mtr 1ph", "Single phase prepayment meter"),
        ("Slv 110dia", "110 mm sleeve"),
        ("SW 1LVR SLV", "Silver one lever switch"),
    ],
)
def test_short_forms_are_worked_out_from_their_letters_and_the_family(short, full):
    assert read(short) == read(full)
    assert read(short)[0] is not None


def test_the_product_group_settles_a_shared_noun():
    assert read("COUPLING 110MM", group="Sleeves")[0] == "sleeve_fitting"
    assert read("COUPLING 20MM", group="PVC conduit") == (
        "conduit_fitting",
        {"part": "coupling", "diameter_mm": "20", "material": "pvc"},
    )


@pytest.mark.parametrize(
    "description", ["Screened cable 4 core 1.5mm", "Smoke detector", "Mastline 3m ladderstand"]
)
def test_a_product_gets_no_family_on_a_guess(description):
    assert read(description)[0] is None


def test_a_query_conflicts_only_with_what_contradicts_it():
    words = vocabulary()
    wanted = describe_text("16 mm 4-core armoured", words)

    def against(description):
        return conflicts(wanted, describe(item(description), words), words)

    assert against("CABLE SWA 16MM X 4C ALU") == ()
    assert against("CABLE SWA 16MM") == ()
    assert against("CABLE SWA 16MM X 3C") == ("cores 3 where the line has cores 4",)
    assert against("LUG 16MM") == ("lug, not armoured cable",)


SCRAPS = [
    *"ditto for last extra over as item type but not and with ( ) , . : / - + x # 4 2,5 mm² c/w e/".split(),  # noqa: SIM905
    *("cable", "bend", "tray", "socket", "measured elsewhere", "9" * 400, "٣", "½", '"', " ", " ", " "),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.one_of(st.text(), *(st.lists(st.sampled_from(SCRAPS)).map(glue.join) for glue in ("", " "))))
def test_any_text_gets_one_answer_and_no_error(text):
    matches = matcher([text, "CABLE SWA 4MM X 4C"]).match([line(text, text), line(text, unit=text)])
    assert [match.key for match in matches] == [text, text]
