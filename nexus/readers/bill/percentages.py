"""Works out what each percentage line is taken on."""

import re
from collections.abc import Sequence
from decimal import Decimal

from nexus.domain.estimating.bill import Kind
from nexus.domain.money import rands
from nexus.domain.number_words import SPELT, spelt_number
from nexus.readers.bill.figures import Doubt, Figures, sums_in
from nexus.readers.bill.lines import Line, has_fixed_amount
from nexus.readers.bill.marks import PERCENT, is_adjustment
from nexus.readers.bill.words import kind_words
from nexus.readers.tables.grid import Row

ITEM = r"[A-Z]{0,3}\d+(?:\.\d+)*(?: ?\([a-z]\))?|\([a-z]\)"
CITED = re.compile(rf"(?<![\w.])({ITEM})(?: ?(?:to|-|–) ?(?:[Ii]tem )?({ITEM}))?(?![\w%]| %)")
COUNTED = re.compile(rf"\b({SPELT}|\d\d?) (?:\w+ )?(?:items|sums)\b")
LARGEST_PERCENT = 100
ROUNDING_RANDS = 1


def settle_percentages(lines: Sequence[Line], figures: Figures) -> None:
    for index, line in enumerate(lines):
        if line.is_percentage:
            try:
                _settle(line, lines, index, figures)
            except Doubt as doubt:
                line.doubt = line.doubt or str(doubt)


def _settle(line: Line, lines: Sequence[Line], index: int, figures: Figures) -> None:
    stated = _stated_figures(line, figures)
    before = [other for other in lines[:index] if other.draft.section == line.draft.section]
    bases = (
        _by_formula(line, lines, figures) or _by_wording(line, before) or _by_position(line, before, lines)
    )
    if line.deducts:
        if line.percent is None:
            raise Doubt("The row takes a percentage off the total. Give that percentage, or exclude it.")
        line.percent = -abs(line.percent)
    if stated is not None:
        line.quantity = stated
        if not _is_running_total(line, stated, bases, figures):
            if not bases and _is_on_whole(line) and not sums_in(line.entry.text):
                raise Doubt(f"The row's {rands(stated)} may be an old total. Give the sum it is taken on.")
            # The bill's own figure stands, even where the lines above add up to another.
            return
    elif has_fixed_amount(line.entry) and not kind_words("percent_unit").equals(line.unit):
        _check_printed_amount(line, bases, figures)
    line.percent_of = tuple(base.key for base in bases if base.kind is not Kind.RATE_ONLY)
    if not line.percent_of:
        raise Doubt("The bill does not say what this percentage is taken on.")


def _is_running_total(line: Line, stated: Decimal, bases: Sequence[Line], figures: Figures) -> bool:
    """Whether the figure is only what the lines came to when the bill was saved, before they were priced."""
    if sums_in(line.entry.text) and any(base.allowance is None for base in bases):
        return False
    return bool(bases) and _printed_total(bases, figures) == stated


def _check_printed_amount(line: Line, bases: Sequence[Line], figures: Figures) -> None:
    """Without its formula, an amount is known to be a saved result only if the percentage gives it."""
    amount = figures.money(line.entry, line.entry.layout.amount)
    if not amount:
        return
    if bases and line.percent is not None:
        result = _printed_total(bases, figures) * line.percent / 100
        if abs(abs(result) - abs(amount)) < ROUNDING_RANDS:
            return
    line.is_percentage, line.percent = False, None
    line.allowance = -abs(amount) if line.deducts else amount
    raise Doubt(
        f"The row gives a percentage and {rands(amount)}, which may be an old result and not a fixed sum. "
        "Give the sum."
    )


def _printed_total(lines: Sequence[Line], figures: Figures) -> Decimal:
    amounts = (line.allowance or figures.money(line.entry, line.entry.layout.amount) for line in lines)
    return sum(filter(None, amounts), Decimal(0))


def _is_on_whole(line: Line) -> bool:
    return kind_words("whole_bill").within(line.description)


def _stated_figures(line: Line, figures: Figures) -> Decimal | None:
    """Note the client's own percentage, and return the sum that the row itself says it is taken on."""
    entry = line.entry
    column = entry.layout.quantity
    text = entry.row.text(column)
    worded = PERCENT.findall(f"{entry.text} {text}")
    if not worded and (_is_on_whole(line) or not kind_words("percent_unit").equals(line.unit)):
        worded = PERCENT.findall(" ".join(_as_percent(entry.row, rate) for rate in entry.layout.rates))
    if len(set(worded)) == 1 and not re.search(r"(?i)\b(max|exceed|up to|limit)", entry.text):
        line.percent = Decimal(worded[0].replace(",", "."))
    is_uncalculated = not text and entry.row.formula(column)
    quantity = (
        None if "%" in text or is_uncalculated or not re.search(r"\d", text) else figures.quantity(entry)
    )
    if quantity and "%" in entry.row.look(column).number_format:
        line.percent = quantity * 100
    elif quantity and 1 < quantity < LARGEST_PERCENT:
        line.percent = quantity
    elif quantity and quantity > LARGEST_PERCENT:
        return quantity
    if (rate := figures.rate(entry)) > LARGEST_PERCENT:
        return rate
    return next((amount for amount, _ in sums_in(entry.text)), None)


def _as_percent(row: Row, column: int) -> str:
    value = row.value(column)
    is_fraction = isinstance(value, float) and value and "%" in row.look(column).number_format
    return f"{Decimal(row.text(column)).scaleb(2):f}%" if is_fraction else row.text(column)


def _by_formula(line: Line, lines: Sequence[Line], figures: Figures) -> list[Line]:
    if not line.entry.row.formulas:
        return []
    placed = {(other.entry.place.sheet, other.entry.place.row): other for other in lines}
    read = figures.rows_behind(line.entry, placed)
    return [other for place, other in placed.items() if place in read]


def _by_wording(line: Line, before: Sequence[Line]) -> list[Line]:
    """As in "on items 3.1 to 3.4", or "on item 3.1 and 3.2"."""
    names = {
        name.replace(" ", ""): index
        for index, other in enumerate(before)
        for name in (other.entry.item, other.key)
    }
    cited: dict[int, Line] = {}
    has_keyword = re.search(r"(?i)\bitems?\b", line.description)
    for first, last in CITED.findall(line.description):
        start, end = names.get(first.replace(" ", "")), names.get((last or first).replace(" ", ""))
        if start is not None and end is not None and (has_keyword or not first.isdigit()):
            cited |= {
                index: before[index]
                for index in range(start, end + 1)
                if not (last and before[index].is_percentage)
            }
    return list(cited.values())


def _by_position(line: Line, before: Sequence[Line], lines: Sequence[Line]) -> list[Line]:
    text = line.description.lower()
    if line.draft.in_summary:
        return [other for other in lines if not other.draft.in_summary or other in before]
    if _is_on_whole(line):
        # Only at the foot of a bill of one section is it plain what "the total" is.
        is_at_foot = all(other.is_percentage for other in lines[len(before) :])
        return list(before) if is_at_foot else []
    if is_adjustment(text) and not kind_words("on_cost").within(text):
        return []
    sums: list[Line] = []
    for other in reversed(before):
        is_sum = other.kind is Kind.PROVISIONAL and not other.is_percentage
        if is_sum and (not sums or other.above == sums[0].above):
            sums.insert(0, other)
        elif sums or not other.is_percentage:
            break
    counted = COUNTED.search(text)
    count = counted and (int(counted[1]) if counted[1].isdigit() else spelt_number(counted[1]))
    if count:
        return sums[-count:] if count <= len(sums) else []
    if len(sums) == 1 or re.search(r"\b(?:items|sums|amounts|all)\b", text):
        return sums
    return sums[-1:] if re.search(r"\b(?:last|above item|item above|preceding item)\b", text) else []
