"""A bill's rows with their columns named, and descriptions that run over several rows made whole."""

import re
from dataclasses import dataclass, field

from nexus.domain.estimating.bill import Place
from nexus.domain.estimating.kinds import Scope
from nexus.readers.bill.layout import Layout
from nexus.readers.bill.marks import is_adjustment, is_left_out_of_total
from nexus.readers.bill.numbering import ItemNumber, item_number, restore_zero
from nexus.readers.bill.words import kind_words, kinds, row_words
from nexus.readers.tables.grid import Look, Row
from nexus.readers.tables.number_formats import as_shown

NOTHING = re.compile(r"[R0 .,\-–—_…]*")
LONGEST_ITEM_NUMBER = 16
LONGEST_PART = 70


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
    is_placing: bool = False
    """It says where goods go, as "On cable tray" does, and stands beside the row that supplies them."""

    @property
    def part(self) -> Scope | None:
        return "install" if self.is_placing else part_of(self.text)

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
    # A spreadsheet set to decimal commas saves item 1.2 as 1,2.
    item = re.sub(r"^(\d+),(\d+)$", r"\1.\2", as_shown(row, layout.item))
    if item != previous_item:
        item = restore_zero(item, previous_item)
    filled = [column for column in layout.description if row.text(column)]
    text = " ".join(row.text(column) for column in filled)
    look = row.look(filled[0] if filled else layout.item)
    if filled:
        raw = str(row.value(filled[0]))
        spaces = (len(raw) - len(raw.lstrip())) // 2
        look = look._replace(indent=look.indent + spaces + filled[0] - layout.description[0])
    if not text and (
        len(item) > LONGEST_ITEM_NUMBER or (re.search(r"[A-Za-z]{4}", item) and not row.text(layout.quantity))
    ):
        # A heading merged across the table has its text in the first column.
        item, text = "", item
    if not item and (marked := re.match(r"(\(?(?:[a-z]|[ivx]{2,4})\)) (.+)", text)):
        item, text = marked.groups()
    return Entry(row, place, layout, item, text, row.text(layout.unit), look)


def is_part(text: str) -> bool:
    """Whether the text only says "Supply" or "Install on tray", leaving the goods to the row above."""
    return part_of(text) is not None


def part_of(text: str) -> Scope | None:
    if len(text) > LONGEST_PART:
        return None
    scope = kinds().implied_scope(text)
    if scope == "install" and kinds().only_places(text):
        return scope
    return scope if scope in ("supply", "install") and not kinds().subject(text) else None


def is_arithmetic(entry: Entry) -> bool:
    """Whether the row is a total, a carried amount or VAT."""
    text = entry.text or str(entry.row)
    if row_words("vat").within(text) and not kind_words("allow").within(text):
        return not entry.unit or "%" in entry.unit
    if entry.has_measure and entry.text and entry.unit not in ("R", "Total"):
        return False
    is_named = any(row_words(name).within(text) for name in ("total", "carried", "brought"))
    return is_named and not is_left_out_of_total(text) and not is_adjustment(text)
