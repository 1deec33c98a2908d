"""Works out what each percentage line is taken on."""

import re
from collections.abc import Sequence
from decimal import Decimal

from nexus.domain.estimating.bill import Kind
from nexus.readers.bill.figures import Doubt, Figures, sums_in
from nexus.readers.bill.lines import PERCENT, Line
from nexus.readers.bill.words import kind_words
from nexus.readers.number_words import SPELT, spelt_number

ITEM = r"[A-Z]{0,3}\d+(?:\.\d+)*(?: ?\([a-z]\))?|\([a-z]\)"
CITED = re.compile(rf"(?<![\w.])({ITEM})(?: ?(?:to|-|–) ?(?:[Ii]tem )?({ITEM}))?(?![\w%]| %)")
COUNTED = re.compile(rf"\b({SPELT}|\d\d?) (?:\w+ )?(?:items|sums)\b")
LARGEST_PERCENT = 100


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
    if stated is not None:
        line.quantity = stated
        if (
            any(base.allowance is None for base in bases)
            or sum(base.allowance or 0 for base in bases) != stated
        ):
            # The bill's own figure stands, even where the lines above add up to another.
            return
    line.percent_of = tuple(base.key for base in bases if base.kind is not Kind.RATE_ONLY)
    if not line.percent_of:
        raise Doubt("The bill does not say what this percentage is taken on.")


def _stated_figures(line: Line, figures: Figures) -> Decimal | None:
    """Note the client's own percentage, and return the sum that the row itself says it is taken on."""
    entry = line.entry
    column = entry.layout.quantity
    text = entry.row.text(column)
    worded = PERCENT.findall(f"{entry.text} {text}")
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
    if kind_words("whole_bill").within(text):
        # Only at the foot of a bill of one section is it plain what "the total" is.
        is_at_foot = all(other.is_percentage for other in lines[len(before) :])
        return list(before) if is_at_foot else []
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
