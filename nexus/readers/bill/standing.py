"""Finds the lines that the bill withdraws, deducts or keeps out of its total."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from nexus.domain.estimating.bill import Kind
from nexus.readers.bill import marks
from nexus.readers.bill.lines import Line
from nexus.readers.bill.words import kind_words, row_words

MAY_NOT_COUNT = "The row may be an alternative or option that stays out of the total. Price it or exclude it."
SUBSTITUTES = "The row stands in place of another item. Exclude it, or price it and exclude the other."
DEDUCTS = "The row takes something off the total. Give the rate to take off, or exclude it."


def settle_standing(lines: Sequence[Line]) -> None:
    doubt_about_heading, is_alternative = cache(_doubt_about_heading), cache(_heads_alternatives)
    first_under: dict[tuple[str, ...], Line] = {}
    for line in lines:
        own = (line.description, *line.remarks)
        if any(marks.is_alternative(text) or marks.is_left_out_of_total(text) for text in own):
            _leave_out(line)
        elif any(map(is_alternative, line.above)) and not line.is_percentage:
            # Nothing marks the end of a heading, so a row numbered in another series may be past it.
            first, number = first_under.setdefault(line.above, line).entry.number, line.entry.number
            is_under = (
                first.is_beside(number) or number.is_marker or not (first or number) or line.draft.subject
            )
            # A bare "Alternatives" may head variants that are measured like any other item.
            if is_under and (line.quantity is None or any(map(marks.is_left_out_of_total, line.above))):
                _leave_out(line)
            else:
                line.doubt = line.doubt or MAY_NOT_COUNT
        doubts = (_withdrawal(line), line.doubt, _doubt_about_wording(line))
        line.doubt = next(filter(None, doubts), None)
        if line.kind is not Kind.RATE_ONLY and not _is_negative(line):
            line.doubt = line.doubt or next(filter(None, map(doubt_about_heading, line.above)), None)
        if line.doubt == DEDUCTS and not line.deducts:
            # However the line is then priced, its amount comes off.
            line.quantity = -(Decimal(1) if line.quantity is None else line.quantity)


def _leave_out(line: Line) -> None:
    if line.kind is Kind.PROVISIONAL:
        line.doubt = line.doubt or MAY_NOT_COUNT
    else:
        line.kind, line.quantity = Kind.RATE_ONLY, None


def _heads_alternatives(heading: str) -> bool:
    is_pointing = row_words("pointer").within(heading)
    return marks.is_alternative(heading) or (is_pointing and marks.is_left_out_of_total(heading))


def _withdrawal(line: Line) -> str | None:
    entry, layout = line.entry, line.entry.layout
    # A sum has no use for a rate, a rate-only row for an amount, or labour for a supply rate.
    columns = {layout.unit, layout.quantity, layout.amount, *layout.rates}
    if line.allowance or line.is_percentage:
        columns = {layout.amount}
    elif line.kind is Kind.RATE_ONLY:
        columns -= {layout.quantity, layout.amount}
    if not line.needs_goods or line.scope == "install":
        columns -= {layout.supply}
    if line.scope == "supply":
        columns -= {layout.install}
    unpriced = (text for text in map(entry.row.text, columns) if row_words("not_priced").opens(text))
    remarks = (text for text in line.remarks if not row_words("no_remark").equals(text))
    found = (*map(marks.withdrawal_in, (line.description, *remarks)), *unpriced)
    mark = next(filter(None, found), None)
    return mark and f"The bill marks this row '{mark}'. Price it or exclude it."


def _doubt_about_wording(line: Line) -> str | None:
    if line.kind is Kind.RATE_ONLY or line.is_percentage:
        return None
    if marks.is_deduction(line.description) and not _is_negative(line):
        return DEDUCTS
    if any(map(marks.is_substitute, (line.description, *line.remarks))):
        return SUBSTITUTES
    return MAY_NOT_COUNT if marks.is_option(line.description) else None


def _doubt_about_heading(heading: str) -> str | None:
    if mark := marks.withdrawal_in(heading):
        return f"The heading over this row is marked '{mark}'. Price the row or exclude it."
    if row_words("omissions").equals(heading):
        return DEDUCTS
    if marks.is_substitute(heading):
        return SUBSTITUTES
    is_unsure = marks.is_left_out_of_total(heading) and not kind_words("rate_only").within(heading)
    return (
        MAY_NOT_COUNT
        if marks.is_option(heading) or (is_unsure and not _heads_alternatives(heading))
        else None
    )


def _is_negative(line: Line) -> bool:
    return (line.allowance or line.quantity or 0) < 0
