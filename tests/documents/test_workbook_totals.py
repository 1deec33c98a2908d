"""The client never gets one total in the PDF and another in the workbook."""

from decimal import Decimal

import pytest

from nexus.domain.money import rands
from tests.documents.workbooks import HEADER, at, fill
from tests.pricing.making import priced

LINES = [["1", "A", 1, "", "=C2*D2"], ["2", "B", 1, "", "=C3*D3"]]
RATES = {"2": priced(600), "3": priced(400)}
NET = ("Total", "=SUM(E2:E3)")


def under(saved, *totals, **more):
    path = saved(*LINES, *(["", label, "", "", figure] for label, figure in totals), **more)
    return fill(path, [at(2), at(3)], RATES)


def summarised(saved, *rows):
    bill = [["1", "A", 1], ["", "Total carried to summary", "", "", "=SUM(E2:E2)"]]
    sheets = {"Bill 2": [HEADER, *bill]} | ({"Summary": [["Section", "Amount"], *rows]} if rows else {})
    lines = [at(2, section="Cables"), at(2, sheet="Bill 2", key="3", section="Lights")]
    return fill(saved(*bill, **sheets), lines, RATES)


def conflict(place, shown, due):
    return f"{place} shows {rands(shown)} where the quote has {rands(due)}"


@pytest.mark.parametrize(
    ("totals", "cell", "shown", "due"),
    [
        ([NET, ("Total for 24 units", "=E4*24")], "E5", 24000, 1000),
        ([NET, ("All flats", "=$E$4*24")], "E5", 24000, 1000),
        ([NET, ("", "=E4*24")], "E5", 24000, 1000),
        ([("Total", "=SUMPRODUCT(C2:C3,D2:D3)*2")], "E4", 2000, 1000),
        ([NET, ("VAT", "=E4*14%"), ("Total", "=E4+E5")], "E5", 140, 150),
        ([NET, ("VAT", "=E4*14%"), ("Total", "=E4+E5")], "E6", 1140, 1150),
        ([NET, ("VAT", "=E4*H1"), ("Total", "=E4+E5")], "E5", 0, 150),
        ([NET, ("Total including VAT", "=E4*1.14")], "E5", 1140, 1150),
        ([NET, ("Total including VAT", 987)], "E5", 987, 1150),
        ([NET, ("Less discount", "=E4*5%"), ("Tender sum", "=E4-E5")], "E6", 950, 1000),
        ([NET, ("Payable", "=E4*95%")], "E5", 950, 1000),
        ([NET, ("Grand total", "=SUM(E2:E4)")], "E5", 2000, 1000),
        ([("Total", "=SUM(E2:E2)")], "E4", 600, 1000),
        ([("Total", "=SUM(E2:E3)+0.01")], "E4", 1000.01, 1000),
    ],
)
def test_a_total_that_differs_is_named_with_both_figures(saved, totals, cell, shown, due):
    assert conflict(f"'Bill'!{cell}", Decimal(str(shown)), Decimal(due)) in under(saved, *totals).conflicts


@pytest.mark.parametrize(
    "totals",
    [
        [],
        [NET],
        [("Total excluding VAT", "=SUM(E2:E3)")],
        [("Total, not including VAT", "=SUM(E2:E3)")],
        [NET, ("VAT", "=E4*15%"), ("Total incl. VAT", "=E4+E5")],
        [NET, ("Total incl. VAT", "=E4*1.15"), ("Deposit", "=E5/2"), ("Per square metre", "=E4/120")],
        [("Total of A", '=SUMIF(B2:B3,"A",E2:E3)'), ("Total of B", "=E3"), ("Grand total", "=E4+E5")],
        [NET, ("VAT No", 4123456789)],
    ],
)
def test_an_ordinary_bill_draws_no_word_with_or_without_a_vat_row(saved, totals):
    filled = under(saved, *totals)
    assert (filled.conflicts, filled.doubts, filled.notes) == ((), (), ())


def test_a_total_is_followed_through_a_defined_name(saved):
    def name(workbook, _):
        workbook.define_name("PerUnit", "=Bill!$E$4")

    assert "'Bill'!E5" in under(saved, NET, ("All flats", "=PerUnit*24"), decorate=name).conflicts[0]


@pytest.mark.parametrize(
    ("second", "total", "differs"),
    [
        ("='Bill 2'!E3", "=SUM(B2:B3)", None),
        ("='Bill 2'!E3*12", "=SUM(B2:B3)", "B3"),
        ("='Bill 2'!E3", "=B2", "B4"),
        (123, "=SUM(B2:B3)", "B4"),
    ],
)
def test_a_summary_must_count_each_bill_once(saved, second, total, differs):
    conflicts = summarised(saved, ["First", "=Bill!E3"], ["Second", second], ["Total", total]).conflicts
    assert [each.split()[0] for each in conflicts[:1]] == ([f"'Summary'!{differs}"] if differs else [])


def test_a_summary_that_nothing_could_fill_does_not_go_out_as_r0(saved):
    assert "'Summary'!B4" in summarised(saved, ["First"], ["Second"], ["Total", "=SUM(B2:B3)"]).conflicts[0]


def test_bills_that_each_have_a_total_need_no_grand_total(saved):
    assert summarised(saved).conflicts == ()


@pytest.mark.parametrize("total", [("Grand total", "=THEIR_OWN(E4)"), ("Total for 24 units", "")])
def test_a_total_that_cannot_be_judged_is_left_to_a_person(saved, total):
    filled = under(saved, NET, total)
    assert (filled.conflicts, ["'Bill'!E5" in each for each in filled.doubts]) == ((), [True])
