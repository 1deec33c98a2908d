"""Rows that say only "Supply" or "Install", and the row above them that names the goods."""

from itertools import groupby

from nexus.readers.bill.entries import Entry
from nexus.readers.bill.words import kind_words, kinds

MAY_REPEAT = (
    "The row above has a quantity of its own, so this may bill its goods twice. Price it or exclude it."
)


def has_quantity(entry: Entry) -> bool:
    return bool(entry.row.text(entry.layout.quantity) or entry.row.formula(entry.layout.quantity))


def mark_placings(entries: list[Entry]) -> None:
    """Beside a "Supply" row, "Laid in trench" pays for the laying. Without one it is the whole item."""
    for is_run, group in groupby(entries, key=lambda entry: bool(entry.part) or _places(entry)):
        run = list(group)
        if is_run and any(entry.part == "supply" and not entry.is_bare for entry in run):
            for entry in run:
                entry.is_placing = not entry.part


def _places(entry: Entry) -> bool:
    return entry.has_measure and kinds().opens_with_place(entry.text)


def is_half(entry: Entry, parent: Entry | None) -> bool:
    """Without a measure of its own or its parent's, "Installation in trenches" is a heading."""
    if not entry.part:
        return False
    return not entry.is_bare or bool(parent and (parent.has_measure or not kinds().only_places(entry.text)))


def leads_parts(entry: Entry, later: list[Entry]) -> bool:
    """A "Supply" row with numbered lines beneath it is a heading, and the row above it is one too."""
    if not later or not later[0].part:
        return False
    if later[0].is_bare:
        return entry.has_measure and len(later) > 1 and bool(later[1].part)
    if entry.is_bare:
        return True
    if has_quantity(later[0]):
        return _is_repeated_by_halves(entry, later)
    return not kind_words("rate_only").within(str(later[0].row))


def repeats_supply(part: Entry, above: Entry) -> bool:
    """Whether a "Supply" row follows a line that buys the goods already."""
    return part.part == "supply" and part.unit == above.unit and not above.part


def _is_repeated_by_halves(entry: Entry, later: list[Entry]) -> bool:
    """The item gives its quantity, and its "Supply" row gives it again."""
    for other in later:
        if not other.part:
            break
        if repeats_supply(other, entry) or (other.part == "supply" and not entry.unit):
            column = entry.layout.quantity
            return entry.row.text(column) in ("", other.row.text(column))
    return False
