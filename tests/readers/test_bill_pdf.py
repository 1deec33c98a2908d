import json

import pypdfium2
import pytest
import typst
from PIL import Image

from nexus.errors import BadInput, TooLarge
from nexus.readers import limits
from nexus.readers.bill import read_bill

LONG = "Armoured cable with four copper cores of 16 mm², laid in a trench measured elsewhere, to SANS 1507"


def table(count, options="stroke: none", repeat="true"):
    rows = ['[1], strong("Cables"), [], [], [], []', '[], underline("Copper"), [], [], [], []']
    rows += [
        f"[1.{n}], {json.dumps(LONG, ensure_ascii=False)}, [m], align(right)[1 {n:03}], [], []"
        for n in range(1, count + 1)
    ]
    rows += ['[], underline("Aluminium"), [], [], [], []', "[1.99], [95 mm²], [m], [Rate only], [], []"]
    return f"""#set page(numbering: "1", height: 14cm)
    *BILL 2: SITE WORKS*
    #table(columns: (1.4cm, 1fr, 1.2cm, 1.6cm, 1.5cm, 2cm), {options},
      table.header(repeat: {repeat}, [Item], [Description], [Unit], [Qty], [Rate], [Amount]),
      {", ".join(rows)})"""


@pytest.fixture
def pdf(tmp_path):
    def make(source):
        (tmp_path / "bill.typ").write_text(source, encoding="utf-8")
        typst.compile(str(tmp_path / "bill.typ"), output=str(tmp_path / "bill.pdf"), ignore_system_fonts=True)
        return tmp_path / "bill.pdf"

    return make


@pytest.mark.parametrize("repeat", ["true", "false"])
@pytest.mark.parametrize(
    "options",
    [
        "stroke: 0.5pt",
        "stroke: none",
        "stroke: none, align: horizon",
        "stroke: none, align: bottom",
        "stroke: none, inset: (x: 5pt, y: 0.325em)",
    ],
)
def test_wrapped_rows_are_read_across_pages(pdf, options, repeat):
    bill = read_bill(pdf("#set table.cell(breakable: false)\n" + table(12, options, repeat)))
    *copper, last = bill.lines
    assert [(line.item, line.quantity) for line in copper] == [(f"1.{n}", 1000 + n) for n in range(1, 13)]
    assert {(line.description, line.section, line.headings) for line in copper} == {
        (LONG, "BILL 2: SITE WORKS", ("Cables", "Copper"))
    }
    assert (last.kind, last.headings) == ("rate_only", ("Cables", "Aluminium"))
    assert last.place.page > 1


def test_a_row_that_breaks_across_pages_is_one_line(pdf):
    assert {line.description for line in read_bill(pdf(table(30))).lines} == {LONG, "95 mm²"}


def test_a_table_printed_sideways_is_read(pdf):
    source = table(1).replace("#table(", "#rotate(-90deg, reflow: true, block(width: 17cm, table(") + "))"
    assert read_bill(pdf(source.replace("14cm", "25cm"))).lines[0].description == LONG


def test_a_header_over_two_lines_is_read(pdf):
    source = """#table(columns: 7, align: center,
      ..("Item", "Description", "Unit", "Qty").map(table.cell.with(rowspan: 2)), table.cell(colspan: 2)[Rate],
      table.cell(rowspan: 2)[Amount], [Supply], [Install], [1], [Socket], [No], [4], [], [], [])"""
    [line] = read_bill(pdf(source)).lines
    assert (line.quantity, line.columns.supply, line.columns.install) == (4, 5, 6)


def test_one_scanned_page_stops_the_bill(pdf, tmp_path):
    Image.new("L", (60, 30), 200).save(tmp_path / "scan.png")
    with pytest.raises(BadInput, match="page 2 is a scan"):
        read_bill(pdf(table(1) + '\n#pagebreak()\n#image("scan.png", width: 100%)'))


def test_a_pdf_with_no_text_is_refused(tmp_path):
    with pypdfium2.PdfDocument.new() as document:
        document.new_page(595, 842)
        document.save(tmp_path / "blank.pdf")
    with pytest.raises(BadInput, match="no text"):
        read_bill(tmp_path / "blank.pdf")


def test_too_many_pages_are_refused(pdf, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 1)
    with pytest.raises(TooLarge, match="pages"):
        read_bill(pdf(table(12)))


@pytest.mark.parametrize(("inset", "is_in_doubt"), [("0.325em", True), ("5pt", False)])
def test_a_full_width_heading_is_never_joined_to_an_item_unremarked(pdf, inset, is_in_doubt):
    heading = "Armoured cables with stranded aluminium conductors"
    source = f"""#table(columns: (1.4cm, 9.2cm, 1.2cm, 1.6cm), stroke: none, inset: (x: 5pt, y: {inset}),
      [Item], [Description], [Unit], [Qty], [1], [Trench], [m], [9], [2], [Sleeve], [m], [9],
      [], [{heading}], [], [], [3], [Four-core 95 mm²], [m], [40], [4], [Four-core 70 mm²], [m], [20])"""
    lines = read_bill(pdf(source)).lines
    assert [bool(line.doubt) for line in lines] == [False, False, is_in_doubt, False]
    assert is_in_doubt or lines[2].headings == (heading,)


@pytest.mark.parametrize("label", ["left", "right", "center"])
@pytest.mark.parametrize("inset", ["1.5pt", "2.5pt", "5pt"])
@pytest.mark.parametrize("stroke", ["none", "0.5pt"])
def test_right_aligned_item_numbers_stay_out_of_the_description(pdf, label, inset, stroke):
    source = f"""#table(columns: (2cm, 8cm, 1.5cm, 1.5cm), stroke: {stroke}, inset: (x: {inset}, y: 5pt),
      align: (right, left, left, right), align({label})[Item], [Description], [Unit], [Qty],
      [1], [*Cables*], [], [], [1.9], [16 mm cable], [m], [9], [1.10], [Socket], [No], [4])"""
    assert [(line.item, line.description, line.headings) for line in read_bill(pdf(source)).lines] == [
        ("1.9", "16 mm cable", ("Cables",)),
        ("1.10", "Socket", ("Cables",)),
    ]


def test_a_row_with_a_line_through_it_is_in_doubt(pdf):
    source = """#table(columns: 4, [Item], [Description], [Unit], [Qty],
      [1], strike[Socket], [No], [4], [2], underline[Switch], [No], [4])"""
    assert ["struck" in (line.doubt or "") for line in read_bill(pdf(source)).lines] == [True, False]
