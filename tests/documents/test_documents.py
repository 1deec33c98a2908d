import re
from io import BytesIO
from zipfile import ZipFile

import ironcalc
import openpyxl
import pypdfium2
import pytest

from nexus.documents.build_up import build_up
from nexus.documents.priced_bill import priced_bill
from nexus.documents.quote_pdf import quote_pdf
from nexus.domain.estimating.bill import Columns, Place, Skipped
from nexus.domain.estimating.match import Suggestion
from nexus.domain.firm import Firm
from tests.pricing.making import FIRM, cable, excluded, line, match, offer, priced, quote, socket

SECRET = cable(
    supplier="Wholesaler", code="ZQ991", discounts_pct=(35, 5), source="list.csv", row=41, pack_size=100
)


def pages(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in document]


def rows(data, sheet=None, results=True):
    workbook = openpyxl.load_workbook(BytesIO(data), data_only=results)
    found = (workbook[sheet] if sheet else workbook.active).iter_rows(values_only=True)
    return [[value for value in row if value is not None] for row in found]


def varied(columns=None):
    lines = [
        line("0", "Attendance", "%", None, "provisional", section="General", percent_of=("2",)),
        line(
            "1",
            "Cable",
            "m",
            340,
            section="Cables",
            headings=("Armoured", "Copper"),
            columns=columns or Columns(),
        ),
        line("2", "Connection fee", kind="provisional", allowance=5000, section="Cables"),
        line("3", "Spare socket", kind="rate_only", quantity=None, section="Outlets"),
        line("4", "Generator", section="Outlets"),
        line("5", "Open socket", section="Outlets"),
    ]
    hint = Suggestion(supplier="", code="SOC99", reason="It is white.")
    matches = [
        match(SECRET),
        match(socket(), key="3"),
        match(socket(), socket(code="SOC99"), key="5", suggestion=hint),
    ]
    skipped = [Skipped(place=Place(row=9), text="See the drawings", reason="a note")]
    return quote(
        lines, matches, {"0": priced(0, 10), "4": excluded("Supplied by the landlord")}, skipped=skipped
    )


def test_vat_is_the_same_in_every_output():
    keys = [str(number) for number in range(50)]
    result = quote(map(line, keys), settlements=dict.fromkeys(keys, priced("10.03")))
    assert [row[-1] for row in rows(priced_bill(offer(result), None))[-3:]] == [501.5, 75.23, 576.73]
    assert rows(build_up(result, number="Q"))[-2:] == [["VAT at 15%", 75.23], ["Total including VAT", 576.73]]
    assert "R 501.50 VAT at 15% R 75.23 Total including VAT R 576.73" in pages(quote_pdf(offer(result)))[0]


def test_nothing_private_reaches_the_client():
    made = offer(varied())
    with ZipFile(BytesIO(priced_bill(made, None))) as archive:
        workbook = "".join(archive.read(name).decode() for name in archive.namelist() if "theme" not in name)
    private = r"Wholesaler|ZQ991|SOC\d\d|list\.csv|15\.1[23]|2450|markup|Two items|estimator|It is white"
    for text in (made.model_dump_json(), workbook, " ".join(pages(quote_pdf(made)))):
        assert "43.06" in text
        assert not re.search(private, text)


def test_an_incomplete_quote_says_so_on_every_page_and_cannot_be_signed():
    text = pages(quote_pdf(offer(quote(line(str(number)) for number in range(80)))))
    assert len(text) > 2
    assert all("INCOMPLETE: 80 items not priced" in page and f"of {len(text)}" in page for page in text)
    assert not any("Acceptance" in page for page in text)


def test_a_heading_longer_than_a_page_is_printed_whole():
    text = " ".join(pages(quote_pdf(offer(quote([line(headings=("clause " * 2000,))])))))
    assert text.count("clause") == 2000


def test_the_quote_makes_its_exclusions_sums_and_terms_clear():
    text = " ".join(pages(quote_pdf(offer(varied(), cover_note="Thank you for asking."))))
    wanted = (
        "Supplied by the landlord",
        "Connection fee R 5 000.00",
        "Rate only",
        "Armoured Copper",
        "due in 30 days",
    )
    assert [words for words in (*wanted, "Thank you for asking.") if words not in text] == []


def test_an_exclusion_is_named_with_every_heading_over_it():
    excluded_line = line(headings=("Cable ends", "Ex d glands", "Brass"))
    offered = offer(quote([excluded_line], [match(socket())]))
    lines = tuple(each.model_copy(update={"excluded": "By others"}) for each in offered.lines)
    text = " ".join(pages(quote_pdf(offered.model_copy(update={"lines": lines}))))
    assert "Cable ends Ex d glands Brass By others" in text.partition("Exclusions")[2]


def test_a_complete_quote_can_be_accepted_until_it_lapses():
    (page,) = pages(quote_pdf(offer(quote([line()], [match(socket())]), firm=Firm())))
    assert ("until 3 February 2027" in page, "Acceptance" in page, "INCOMPLETE" in page) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    "text", ['=HYPERLINK("x")', "{=1+1}", "#panic() *a* $b$ ] \\", "<r><t>a</t></r>", "a\x00\x1bb"]
)
def test_users_text_stays_text(text):
    result = quote([line(description=text, section=text, headings=(text,))], title=text)
    made = offer(result, client_name=text, cover_note=text, firm=FIRM.model_copy(update={"name": text}))
    shown = re.sub("[\x00\x1b]", " ", text)
    assert pages(quote_pdf(made))[0].count(" ".join(shown.split())) >= 5
    for data in (priced_bill(made, None), build_up(result, number=text)):
        cells = [cell for sheet in openpyxl.load_workbook(BytesIO(data)) for row in sheet for cell in row]
        assert {cell.data_type for cell in cells if cell.value == shown} == {"s"}


@pytest.mark.parametrize("columns", [Columns(), Columns(supply=5, install=6)])
def test_a_new_workbooks_formulas_come_to_the_quotes_total(tmp_path, columns):
    result = varied(columns)
    data = priced_bill(offer(result), None)
    (tmp_path / "new.xlsx").write_bytes(data)
    model = ironcalc.load_from_xlsx(str(tmp_path / "new.xlsx"))
    model.evaluate()
    total = model.get_cell_value(0, len(rows(data)), 7 if columns.supply else 6)
    assert round(total, 2) == rows(data)[-1][-1] == float(result.total) == 23161.46
    assert rows(data, results=False)[-1][-1].startswith("=")


def test_the_build_up_shows_its_sources_gaps_orders_and_skipped_rows():
    data = build_up(varied(), number="Q")
    assert all(sheet["A1"].value.startswith("PRIVATE") for sheet in openpyxl.load_workbook(BytesIO(data)))
    assert {"ZQ991", "35 then 5", 15.12875, "list.csv, row 41"} <= set(rows(data, "Build-up")[5])
    gap, first, _, hint = rows(data, "To review")[4:]
    assert ("Two items fit." in gap, first[2:4], hint[0][:20]) == (
        True,
        ["SOC16", 100],
        "A model's suggestion",
    )
    assert rows(data, "Order list")[4][3:] == [357, "m", 4, "pack of 100 m", 6051.5]
    assert rows(data, "Skipped rows")[4] == ["row 9", "See the drawings", "a note"]


def test_the_margin_is_on_the_built_up_lines_alone():
    total = next(row for row in rows(build_up(varied(), number="Q")) if row[:1] == ["Total excluding VAT"])
    assert total[2:6] == [5400.96, 6528, 14640.4, 2711.44]
    assert total[7:10] == [500, 5000, 20140.4]


@pytest.mark.parametrize("result", [varied(), quote([])])
def test_the_same_quote_gives_the_same_bytes(result):
    def documents():
        return quote_pdf(offer(result)), priced_bill(offer(result), None), build_up(result, number="Q")

    assert documents() == documents()
