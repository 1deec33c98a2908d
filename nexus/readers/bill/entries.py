"""A bill's rows with their columns named, and descriptions that run over several rows made whole."""

import re
from dataclasses import dataclass, field

from nexus.domain.estimating.bill import Place
from nexus.readers.bill.layout import Layout
from nexus.readers.bill.numbering import ItemNumber, item_number, restore_zero
from nexus.readers.bill.words import kind_words, kinds, row_words
from nexus.readers.tables.grid import Look, Row
from nexus.readers.tables.number_formats import as_shown

NOTHING = re.compile(r"[R0 .,\-–—_…]*")
UNFINISHED = re.compile(r"(?:[,(&/+-]|\b(?:and|or|with|of|to|for|in|on|the|by|as|at|from|into|including|x))$")
LONGEST_ITEM_NUMBER = 16


@dataclass(slots=True)
class Entry:
    row: Row
    place: Place
    layout: Layout
    item: str
    text: str
    unit: str
    look: Look
    joined: list[Place] = field(default_factory=list)
    """The other rows that the description was printed on."""

    @property
    def number(self) -> ItemNumber:
        return item_number(self.item)

    @property
    def is_emphasised(self) -> bool:
        return self.look.bold or self.look.underline or self.look.italic

    @property
    def has_measure(self) -> bool:
        return bool(self.unit) or self.holds(self.layout.quantity)

    @property
    def has_money(self) -> bool:
        return any(map(self.holds, (self.layout.amount, *self.layout.rates)))

    @property
    def is_bare(self) -> bool:
        """Words only: a heading, a note or part of a description."""
        return not self.has_measure and not self.has_money

    def holds(self, column: int | None) -> bool:
        """Zeros and dashes do not count: formulas that were filled down leave them beside headings."""
        return not NOTHING.fullmatch(self.row.text(column))

    def follows(self, other: "Entry") -> bool:
        last = max(place.row for place in (other.place, *other.joined))
        return self.place.row == last + 1 and self.place.page == other.place.page


def entry_of(row: Row, place: Place, layout: Layout, previous_item: str) -> Entry:
    item = as_shown(row, layout.item)
    if item != previous_item:
        item = restore_zero(item, previous_item)
    filled = [column for column in layout.description if row.text(column)]
    text = " ".join(row.text(column) for column in filled)
    look = row.look(filled[0] if filled else layout.item)
    if filled:
        raw = str(row.value(filled[0]))
        spaces = (len(raw) - len(raw.lstrip())) // 2
        look = look._replace(indent=look.indent + spaces + filled[0] - layout.description[0])
    if not text and (len(item) > LONGEST_ITEM_NUMBER or re.search(r"[A-Za-z]{4}", item)):
        # A heading merged across the table has its text in the first column.
        item, text = "", item
    return Entry(row, place, layout, item, text, row.text(layout.unit), look)


def join_wrapped(entries: list[Entry]) -> list[Entry]:
    joined: list[Entry] = []
    numbers_lines = 2 * sum(bool(entry.item) for entry in entries if entry.has_measure) > sum(
        entry.has_measure for entry in entries
    )
    for index, entry in enumerate(entries):
        if joined and _continues(joined[-1], entry, entries[index + 1 : index + 6], numbers_lines):
            joined[-1] = _join(joined[-1], entry)
        else:
            joined.append(entry)
    return joined


def _continues(first: Entry, entry: Entry, later: list[Entry], numbers_lines: bool) -> bool:
    if not entry.follows(first) or (first.item and entry.item) or first.row.hidden != entry.row.hidden:
        return False
    if not (first.is_bare or entry.is_bare) or is_arithmetic(first) or is_arithmetic(entry):
        return False
    if not entry.text:
        return first.is_bare and not entry.item
    if first.look[:4] != entry.look[:4] or is_part(entry.text) or first.text.endswith(":"):
        return False
    if UNFINISHED.search(first.text) or first.text.count("(") > first.text.count(")"):
        return True
    if re.match(r"[a-z]{2}|[a-z] |\(\w{4}", entry.text):
        return True
    return (
        bool(first.item)
        and first.is_bare
        and not first.is_emphasised
        and _ends_alone([entry, *later], first, numbers_lines)
    )


def _ends_alone(entries: list[Entry], first: Entry, numbers_lines: bool) -> bool:
    """Whether the rows after a numbered one lead to a single quantity, which must then be that item's."""
    previous = first
    for index, entry in enumerate(entries):
        if entry.item or not entry.follows(previous):
            return False
        if entry.has_measure:
            after = entries[index + 1 : index + 2]
            return numbers_lines or not after or bool(after[0].item) or not after[0].has_measure
        previous = entry
    return False


def _join(first: Entry, rest: Entry) -> Entry:
    """The row with the quantity is the one that a rate is written on."""
    kept, other = (rest, first) if first.is_bare and not rest.is_bare else (first, rest)
    kept.item, kept.text, kept.look = first.item or rest.item, f"{first.text} {rest.text}".strip(), first.look
    kept.joined += [other.place, *other.joined]
    return kept


def is_part(text: str) -> bool:
    """Whether the text only says "Supply" or "Install", leaving the goods to the row above."""
    text = re.sub(r"^\(?\w{1,3}\) ?", "", text)
    if len(text) > 50 or not (kind_words("supply").opens(text) or kind_words("install").opens(text)):
        return False
    return kinds().stated_scope(text) in ("supply", "install") and not kinds().subject(text)


def is_arithmetic(entry: Entry) -> bool:
    """Whether the row is a total, a carried amount or VAT."""
    text = entry.text or str(entry.row)
    if row_words("vat").within(text) and not kind_words("allow").within(text):
        return not entry.unit or "%" in entry.unit
    if entry.has_measure and entry.text and entry.unit not in ("R", "Total"):
        return False
    return any(row_words(name).within(text) for name in ("total", "carried", "brought"))
