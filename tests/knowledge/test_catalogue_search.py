import subprocess
import sys

import pytest

from nexus.errors import BadInput, TooLarge

ROWS = [
    "CA2216,CABLE SWA 16MM X 3C CU PVC,150",
    "CA2217,CABLE SWA 16MM X 4C CU PVC 600/1000V BLACK SHEATH RED STRIPE,190",
    "CA2218,CABLE SWA 25MM X 4C CU PVC,250",
    "CA2219,CABLE SWA 2.5MM X 4C CU PVC,50",
    "CA-2219,CABLE TIE 200MM,1",
    "GL1,GLAND FOR 16MM 4C SWA,30",
    "1,Sonara PS-LX355H Belt-Drive,900",
    "2,Sonara PS-LX255H Turntable,800",
    "3,Yamato RX V 673 Amplifier,700",
    "4,Yamato RX-V873 Home Theater Receiver,700",
    "5,Netlink EQXS88W Ethernet Hub,300",
    "6,Ledgerbooks Pro 2007,500",
    "2007,Café umbrella,400",
    "8,Step ladder,600",
    "9,Kingstone DataRoamer 16GB USB Flash Drive,90",
    "10,Kingstone DataRoamer 8 GB USB 2.0 Thumb Drive,60",
]


@pytest.fixture(scope="module")
def shop(shared_office):
    shared_office.ingest("acme.csv", ROWS)
    return shared_office


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("ca2218", "CA2218"),
        ("CA 2218", "CA2218"),
        ("CA-2219", "CA-2219"),
        ("CA2219", "CA2219"),
        ("price of CA2218 step ladder", "CA2218"),
        ("2007", "2007"),
        ("ledgerbooks 2007", "6"),
        ("16mm 4c SWA", "CA2217"),
        ("2,5 mm² four core armoured cable", "CA2219"),
        ("Sonara Turntable - PSLX355H", "1"),
        ("lx355", "1"),
        ("Yamato Home Theater Receiver - RXV673BK", "3"),
        ("Netlink 8-Port 10/100 Switch - EQXS88W", "5"),
        ("cafe umbrela", "2007"),
        ("Kingstone DataRoamer 8GB USB Flash Drive", "10"),
        ("something to climb on", "8"),
    ],
)
def test_the_first_hit(shop, query, code):
    assert shop.codes(query)[0] == code


def test_a_hit_says_where_it_came_from_and_what_it_costs(shop):
    hits = shop.open().search(["CA2218"], 50)[0]

    assert hits[0].model_dump(mode="json", include={"source", "date", "confidence", "supplier", "unit"}) == {
        "source": "acme.csv",
        "date": "2027-01-04",
        "confidence": 1.0,
        "supplier": "acme",
        "unit": "each",
    }
    assert hits[0].price == 250
    assert len({hit.clause for hit in hits}) == len(hits)
    assert [hit.confidence for hit in hits] == sorted((hit.confidence for hit in hits), reverse=True)


def test_nearest_answers_each_query_in_its_place(shop):
    catalogue = shop.open()

    found = catalogue.nearest(["ladder", "", "umbrella", "ladder"], 1)

    assert [[catalogue.products[row].item.code for row in rows] for rows in found] == [
        ["8"],
        [],
        ["2007"],
        ["8"],
    ]


def test_a_search_past_the_limits_is_refused(shop):
    with pytest.raises(BadInput, match="between 1 and"):
        shop.codes("ladder", k=0)
    with pytest.raises(TooLarge):
        shop.codes("ladder " * 2000)


def test_only_a_search_loads_chroma_and_nothing_loads_torch(shop):
    script = """
import sys
from knowledge.catalogue import Catalogue
from nexus.settings import Settings
from nexus.store.workspace import Workspace
catalogue = Catalogue.open(Workspace.open(Settings(home=sys.argv[1])), "firm")
for queries in [], ["ladder"]:
    catalogue.nearest(queries, 3)
    print(sorted({"chromadb", "onnxruntime", "torch"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script, shop.workspace.home], capture_output=True, text=True)

    assert (done.stdout, done.stderr) == ("[]\n['chromadb', 'onnxruntime']\n", "")


def test_specs_follow_the_firms_additions_to_the_vocabulary(office):
    office.ingest("acme.csv", ["Z1,Zorbler large,10"])
    assert office.open().products[0].spec.family is None

    folder = office.workspace.folder("firm")
    folder.mkdir(parents=True)
    (folder / "vocabulary.toml").write_text('[families.zorbler]\nnames = ["zorbler"]\n')

    assert [office.open().products[0].spec.family for _ in range(2)] == ["zorbler", "zorbler"]
