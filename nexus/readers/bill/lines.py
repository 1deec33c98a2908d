"""Makes a line of each row that is an item."""

import re
from dataclasses import dataclass
from decimal import Decimal

from nexus.domain.estimating.bill import Kind
from nexus.domain.estimating.kinds import Scope
from nexus.readers.bill.entries import Entry
from nexus.readers.bill.figures import Doubt, Figures, is_allowed_for, sums_in
from nexus.readers.bill.marks import PERCENT, is_adjustment, is_deduction
from nexus.readers.bill.structure import Draft
from nexus.readers.bill.words import kind_words, kinds

SMALLEST_SUM = 100


@dataclass(slots=True, eq=False)
class Line:
    """A line while its neighbours can still change it."""

    draft: Draft
    description: str
    unit: str
    key: str = ""
    kind: Kind = Kind.MEASURED
    quantity: Decimal | None = None
    needs_goods: bool = True
    scope: Scope = "both"
    allowance: Decimal | None = None
    is_percentage: bool = False
    percent: Decimal | None = None
    percent_of: tuple[str, ...] = ()
    deducts: bool = False
    doubt: str | None = None

    @property
    def entry(self) -> Entry:
        return self.draft.entry

    @property
    def above(self) -> tuple[str, ...]:
        return (self.draft.section, *self.draft.headings)

    @property
    def remarks(self) -> list[str]:
        """The words in the row's other cells."""
        row, layout = self.entry.row, self.entry.layout
        others = (column for column in range(len(row.cells)) if column not in layout.description)
        return [row.text(at) for at in others if isinstance(row.value(at), str) and row.text(at)]

    def make_labour(self) -> None:
        self.needs_goods = False
        if self.kind is Kind.MEASURED:
            self.kind = Kind.LABOUR


def line_of(draft: Draft, figures: Figures, previous: Line | None) -> Line:
    entry = draft.entry
    measure = draft.measured_by or entry
    description = f"{draft.subject.rstrip(' :-')} - {entry.text}" if draft.subject else entry.text
    line = Line(draft, description, entry.unit or measure.unit)
    counted = measure.row.text(entry.layout.quantity)
    is_lump = counted and (kind_words("lump_unit").equals(counted) or kind_words("sum_unit").equals(counted))
    if not line.unit and (is_lump or entry.layout.is_amount_only):
        line.unit = counted or "Sum"
    elif previous and re.fullmatch(r'(?i)["”〃]|do\.?|ditto', line.unit):
        line.unit = previous.unit
    _classify(line, previous)
    try:
        if _is_rate_only(entry) or _is_rate_only(measure) or _is_under_rate_only(line, counted):
            line.kind = Kind.RATE_ONLY
        elif _is_percentage(line):
            line.kind, line.needs_goods, line.is_percentage = Kind.PROVISIONAL, False, True
        else:
            line.quantity = None if is_lump else figures.quantity(measure)
            _read_sum(line, figures, kind_words("sum_unit").equals(counted))
    except Doubt as doubt:
        line.doubt = str(doubt)
    if is_deduction(description) and (line.is_percentage or kinds().is_lump(line.unit)):
        line.kind, line.needs_goods, line.deducts = Kind.PROVISIONAL, False, (line.quantity or 0) >= 0
    line.doubt = _doubt_about_row(entry) or _doubt_about_row(measure) or line.doubt or draft.doubt
    return line


def _classify(line: Line, previous: Line | None) -> None:
    text = line.draft.subject or line.description
    line.kind = kinds().of(text, line.unit, line.above)
    line.needs_goods = line.kind is Kind.MEASURED and not kind_words("percent_unit").equals(line.unit)
    if previous and previous.above == line.above and previous.kind in (Kind.LABOUR, Kind.RATE_ONLY):
        is_ditto = kind_words("ditto").opens(text) and not kind_words("goods").within(text)
        if is_ditto and not previous.needs_goods and not kind_words("own_supply").within(text):
            line.make_labour()


def _is_rate_only(entry: Entry) -> bool:
    layout = entry.layout
    cells = (
        entry.row.text(column) for column in (layout.unit, layout.quantity, layout.amount, *layout.rates)
    )
    if any(cell and kind_words("rate_only").within(cell) for cell in cells):
        return True
    return kind_words("rate_only").within(entry.text) and entry.row.text(layout.quantity) in (
        "",
        "0",
        "1",
        "-",
    )


def _is_under_rate_only(line: Line, counted: str) -> bool:
    return counted in ("", "0", "-") and any(map(kind_words("rate_only").within, line.above))


def _is_percentage(line: Line) -> bool:
    entry = line.entry
    if kind_words("percent_unit").equals(line.unit):
        return True
    is_extra = kind_words("on_cost").within(entry.text) or kind_words("whole_bill").within(entry.text)
    figures = (entry.layout.quantity, *entry.layout.rates)
    cells = (entry.row.text(at) + entry.row.look(at).number_format for at in figures if entry.row.text(at))
    is_stated = "%" in entry.text or PERCENT.search(entry.text) or any("%" in cell for cell in cells)
    return (
        (is_extra or is_adjustment(entry.text))
        and bool(is_stated)
        and kinds().is_lump(line.unit)
        and not sums_in(entry.text)
    )


def has_fixed_amount(entry: Entry) -> bool:
    return entry.holds(entry.layout.amount) and not entry.row.formula(entry.layout.amount)


def _read_sum(line: Line, figures: Figures, is_marked: bool) -> None:
    """Carry the client's own sum, if the line is one."""
    entry, is_lump = line.entry, kinds().is_lump(line.unit)
    if is_lump and _is_on_cost(line.description) and not has_fixed_amount(entry):
        line.kind, line.needs_goods = Kind.PRELIMINARY, False
        return
    is_marked = is_marked or kind_words("sum_unit").equals(line.unit)
    if not is_marked and not _is_clients_sum(line, figures):
        if not figures.is_priced and entry.has_money and figures.rate(entry):
            raise Doubt("The bill prints a rate for this line. Confirm that rate, or give your own.")
        return
    line.kind, line.needs_goods = Kind.PROVISIONAL, False
    if line.quantity == 0:
        line.allowance = Decimal(0)
        if entry.has_money or sums_in(entry.text):
            raise Doubt("The bill states a sum, but its quantity is 0.")
        return
    line.allowance = figures.allowance(entry, line.quantity)
    if line.allowance is None and line.quantity and line.quantity >= SMALLEST_SUM and is_lump:
        # Some bills print the sum in the quantity column.
        line.allowance, line.quantity = line.quantity, Decimal(1)
    elif not is_lump and not is_marked and _covers_goods_only(line):
        raise Doubt("The prime cost covers the goods only. Give a rate that adds labour and profit to it.")


def _is_on_cost(text: str) -> bool:
    """Profit on a sum names that sum, but is not it."""
    opening = " ".join(text.split()[:5])
    return (
        kind_words("on_cost").within(opening)
        and not kind_words("provisional").opens(text)
        and not sums_in(opening)
    )


def _is_clients_sum(line: Line, figures: Figures) -> bool:
    text, has_money, is_lump = line.description, line.entry.has_money, kinds().is_lump(line.unit)
    if is_allowed_for(text) or (
        kind_words("provisional").within(text) and (is_lump or has_money or sums_in(text))
    ):
        return True
    is_listed = any(map(kind_words("provisional").within, line.above[-1:]))
    if is_lump and is_listed and sums_in(text):
        return True
    if figures.is_priced:
        return has_money and is_listed and is_lump
    return has_money and (is_listed or is_lump)


def _covers_goods_only(line: Line) -> bool:
    is_fixed_too = any(map(kind_words("installed").within, (line.description, *line.draft.headings)))
    return is_fixed_too or not line.entry.holds(line.entry.layout.amount)


def _doubt_about_row(entry: Entry) -> str | None:
    if entry.row.hidden:
        return "The row is hidden in the client's workbook. Price it or exclude it."
    layout = entry.layout
    if entry.look.struck or any(
        entry.row.look(column).struck for column in (layout.item, layout.unit, layout.quantity, layout.amount)
    ):
        return "The row is struck out in the client's bill, wholly or in part. Price it or exclude it."
    if entry.row.may_be_two:
        return (
            "The PDF does not show whether this row's lines are one description, or a heading and an item. "
            "Check it and the rows beneath, or ask for the workbook."
        )
    return None if entry.text else "The row has no description."
