from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt

from nexus.documents.priced_bill import priced_bill
from nexus.domain.estimating.bill import Columns
from nexus.errors import BadInput
from tests.documents.workbooks import HEADER, at, fill
from tests.pricing.making import excluded, offer, priced, quote


def column(filled, letter="E", sheet="Bill", results=True):
    workbook = openpyxl.load_workbook(BytesIO(filled.data), data_only=results)
    return [cell.value for cell in workbook[sheet][letter]][1:]


def parts(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, *replacements, added=None):
    contents = parts(path.read_bytes()) | (added or {})
    with ZipFile(path, "w") as archive:
        for name, data in contents.items():
            for old, new in replacements:
                data = data.replace(old, new)
            archive.writestr(name, data)


def test_rates_go_in_formulas_stay_and_stored_results_are_fresh(saved):
    totals = [["", "Total", "", "", "=SUM(E2:E3)"], ["", "With VAT", "", "", "=E4+ROUND(E4*15%,2)"]]
    path = saved(["1", "A", 0, "", "=C2*D2"], ["2", "B", 4, "", "=C3*D3"], *totals)
    filled = fill(path, [at(2, 0), at(3, 4)], {"2": priced(450), "3": priced(100, 20)})
    assert column(filled, "D")[:2] == [450, 120]
    assert column(filled, results=False) == ["=C2*D2", "=C3*D3", "=SUM(E2:E3)", "=E4+ROUND(E4*15%,2)"]
    assert (column(filled), filled.notes) == ([0, 480, 480, 552], ())


def test_charts_comments_and_other_sheets_stay_byte_for_byte(saved):
    def decorate(workbook, sheet):
        chart = workbook.add_chart({"type": "pie"})
        chart.add_series({"values": "=Bill!$E$2:$E$2"})
        sheet.insert_chart("H2", chart)
        sheet.insert_textbox("H20", "The engineer's stamp")
        sheet.write_comment("B2", "See drawing 4")
        sheet.repeat_rows(0)

    path = saved(["1", "A", 2, "", "=C2*D2"], decorate=decorate, Notes=[["Read the specification"]])
    before, after = parts(path.read_bytes()), parts(fill(path, [at(2, 2)], {"2": priced(5)}).data)
    assert list(before) == list(after)
    changed = {name for name in before if before[name] != after[name]}
    assert changed <= {"xl/worksheets/sheet1.xml", "xl/workbook.xml", "[Content_Types].xml"}


def test_supply_and_install_have_a_column_each(saved):
    columns = Columns(quantity=3, supply=4, install=5, amount=6)
    filled = fill(saved(["1", "A", 2]), [at(2, 2, columns=columns)], {"2": priced(5, 3)})
    assert [column(filled, letter) for letter in "DEF"] == [[5], [3], [16]]


def test_open_and_excluded_lines_lose_stale_rates_and_show_words_for_r0(saved):
    path = saved(["1", "A", 1, 77, "=C2*D2"], ["2", "B", 1, 88, 88], ["", "Total", "", "", "=SUM(E2:E3)"])
    filled = fill(path, [at(2), at(3)], {"3": excluded()})
    sheet = openpyxl.load_workbook(BytesIO(filled.data))["Bill"]
    assert (sheet["E2"].value, sheet["E2"].number_format.split(";")[-1]) == ("=C2*D2", '"Not priced"')
    assert (column(filled, "D"), column(filled)) == ([None, None, None], [0, "Excluded", 0])


def test_words_never_break_a_total_that_adds_cell_to_cell(saved):
    path = saved(["1", "A", 1], ["2", "B", 1], ["", "Total", "", "", "=E2+E3"])
    assert column(fill(path, [at(2), at(3)], {"2": priced(9), "3": excluded()})) == [9, 0, 9]


def test_fractions_of_a_cent_that_would_move_the_total_are_rounded_and_reported(saved):
    path = saved(
        *[["1", "A", 0.5, "", f"=C{row}*D{row}"] for row in (2, 3)], ["", "Total", "", "", "=SUM(E2:E3)"]
    )
    filled = fill(path, [at(2, "0.5"), at(3, "0.5")], dict.fromkeys("23", priced("10.03")))
    assert column(filled) == [5.02, 5.02, 10.04]
    assert column(filled, results=False)[0] == "=ROUND(C2*D2,2)"
    assert "ROUND" in filled.notes[0]


def test_a_harmless_fraction_of_a_cent_leaves_the_formula_alone(saved):
    filled = fill(saved(["1", "A", 1.1, "", "=C2*D2"]), [at(2, "1.1")], {"2": priced("10.01")})
    assert column(filled, results=False) == ["=C2*D2"]


@pytest.mark.parametrize(
    ("formula", "held"), [("=E2*D3/100", 7.5), ("=E2*D3", 0.075), ("=C3*D3%", 7.5), ("", 7.5)]
)
def test_a_percentage_is_written_as_its_formula_wants_it(saved, formula, held):
    path = saved(["1", "Sum", 1, "", 1000], ["2", "Attendance", "", "", formula])
    lines = [
        at(2, kind="provisional", allowance=1000),
        at(3, None, kind="provisional", unit="%", percent_of=("2",)),
    ]
    filled = fill(path, lines, {"3": priced(0, "7.5")})
    assert (column(filled, "D"), column(filled)) == ([None, held], [1000, 75])


@pytest.mark.parametrize(
    ("held", "formula"), [(10, "=C3*D3/100"), (0.1, "=C3*D3"), ("10%", ""), (10, "=E2*C3%")]
)
def test_the_clients_percentage_stays_in_the_quantity_column(saved, held, formula):
    path = saved(["1", "A", 1], ["2", "Contingencies", held, "", formula])
    lines = [at(2), at(3, None, kind="provisional", unit="%", percent=10, percent_of=("2",))]
    filled = fill(path, lines, {"2": priced(800)})
    assert (column(filled, "C"), column(filled)) == ([1, held], [800, 80])
    assert not any("replaced" in note for note in filled.notes)


def test_a_summarys_own_lines_count_in_its_totals(saved):
    labels = ["Cables", "Sub-total", "Add 10% contingencies", "Total", "VAT", "Tender sum"]
    path = saved(["1", "A", 1], Summary=[["Section", "Amount"], *([label] for label in labels)])
    extra = {"kind": "provisional", "percent": 10, "percent_of": ("2",)}
    lines = [at(2, section="Cables"), at(4, None, "Summary", Columns(amount=2), **extra)]
    assert column(fill(path, lines, {"2": priced(800)}), "B", "Summary") == [800, 800, 80, 880, 132, 1012]


def test_a_formula_that_gives_another_amount_is_replaced_and_reported(saved):
    path = saved(
        ["1", "A", 2, "", "=C2*D3"], ["2", "B", "Rate only", "", "=C3*D3"], ["", "", "", "", "=SUM(E2:E3)"]
    )
    filled = fill(path, [at(2, 2), at(3, None, kind="rate_only")], {"2": priced(5), "3": priced(7)})
    assert column(filled) == [10, None, 10]
    assert filled.notes[0].endswith("replaced: 2, 3.")


def test_rates_that_were_already_typed_are_counted_and_named_when_they_change(saved):
    typed = [5, 0, "", "R 12,50", 7.25, 1, 2, 3, 4]
    path = saved(*[[str(row), "A", 1, rate] for row, rate in enumerate(typed, 2)])
    filled = fill(path, [at(row) for row in range(2, 11)], dict.fromkeys("23456789", priced(5)))
    (note,) = filled.notes
    assert "6 rates already in the bill: 5 ('Bill'!D5 was R 12,50), 6 ('Bill'!D6 was 7.25)" in note
    assert note.endswith("and 1 more.")


def test_a_typed_amount_counts_as_the_rate_where_the_bill_has_no_rate_column(saved):
    filled = fill(saved(["1", "A", 1, "", 70]), [at(2, columns=Columns(amount=5))], {"2": priced(5)})
    assert "1 rate already in the bill: 2 ('Bill'!E2 was 70)" in filled.notes[0]


@pytest.mark.parametrize("formula", ["=THEIR_OWN(C2,D2)", "=SUM(Bill:Bill!D2)*C2", "=SUM('Bill:Bill'!D2)*C2"])
def test_a_result_that_cannot_be_worked_out_is_left_empty_and_not_stale(saved, formula):
    path = saved(["1", "A", 2, "", formula], ["2", "B", 1, "", "=#REF!*D3"])
    filled = fill(path, [at(2, 2), at(3)], {"2": priced(5), "3": priced(7)})
    assert (column(filled), column(filled, results=False)[0]) == ([None, 7], formula)


def test_a_settled_quantity_reaches_the_workbook(saved):
    filled = fill(saved(["1", "A", "1,250", "", "=C2*D2"]), [at(2, None)], {"2": priced(2, quantity=1250)})
    assert (column(filled, "C"), column(filled)) == ([1250], [2500])


def test_a_filled_down_formula_survives_a_change_to_its_first_cell(saved):
    path = saved(["1", "A", 0.5, "", "=C2*D2"], ["2", "B", 3, "", "=C3*D3"])
    shared = (
        (b"<f>C2*D2</f>", b'<f t="shared" ref="E2:E3" si="0">C2*D2</f>'),
        (b"<f>C3*D3</f>", b'<f t="shared" si="0"/>'),
    )
    rewrite(path, *shared)
    filled = fill(path, [at(2, "0.5"), at(3, 3)], dict.fromkeys("23", priced("10.03")))
    assert column(filled, results=False) == ["=ROUND(C2*D2,2)", "=C3*D3"]


def test_macros_stay_and_a_calculation_chain_that_could_be_stale_goes(saved):
    path = saved(["1", "A", 1])
    relation = b'<Relationship Id="c" Type="a/calcChain" Target="calcChain.xml"/></Relationships>'
    added = {"xl/vbaProject.bin": b"macro", "xl/calcChain.xml": b"<calcChain/>"}
    rewrite(path, (b'sharedStrings.xml"/></Relationships>', b'sharedStrings.xml"/>' + relation), added=added)
    after = parts(fill(path, [at(2)], {"2": priced(5)}).data)
    assert after["xl/vbaProject.bin"] == b"macro"
    assert not any(b"calcChain" in data for data in after.values())


def test_typed_totals_become_formulas_that_count_nothing_twice(saved):
    labels = ["A", "Carried forward", "Brought forward", "B", "Total carried to summary"]
    summary = [["Section", "Amount"], ["1 Cables", 0], ["Sub-total", 0], ["Add 15% VAT", 0], ["Total", 999]]
    path = saved(*[["", label, "", "", 999] for label in labels], Summary=summary)
    lines = [at(row, section="Bill 1: Cables") for row in (2, 5)]
    filled = fill(path, lines, {"2": priced(100), "5": priced(20)})
    assert filled.conflicts == ()
    assert column(filled) == [100, 100, 100, 20, 120]
    assert (column(filled, "B", "Summary"), filled.notes) == ([120, 120, 18, 138], ())


def test_an_xls_bill_keeps_its_sheets_and_places(tmp_path):
    old = xlwt.Workbook()
    sheet = old.add_sheet("Bill")
    for row, values in enumerate(
        [HEADER, ["1", "=A", 3], ["", "Total"], ["", "VAT"], ["", "Total with VAT"]]
    ):
        for index, value in enumerate(values):
            sheet.write(row, index, value)
    old.save(str(tmp_path / "stored"))
    filled = fill(tmp_path / "stored", [at(2, 3)], {"2": priced(10)})
    assert (column(filled), column(filled, "B")[0]) == ([30, 30, 4.5, 34.5], "=A")


def test_another_workbook_than_the_one_priced_is_refused(saved):
    with pytest.raises(BadInput, match="sheet 'Other', row 2"):
        fill(saved(["1", "A", 1]), [at(2, sheet="Other")], {})


def test_the_same_offer_gives_the_same_bytes(saved):
    path, made = saved(["1", "A", 1]), offer(quote([at(2)], settlements={"2": priced(Decimal(5))}))
    assert priced_bill(made, path) == priced_bill(made, path)
