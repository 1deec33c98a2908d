"""Finds the table on each sheet, and accounts for the sheets that have none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from nexus.domain.estimating.bill import Place
from nexus.readers.bill.entries import Entry, entry_of, join_wrapped
from nexus.readers.bill.layout import Layout, layout_of
from nexus.readers.bill.structure import Structure
from nexus.readers.bill.words import header_finder, kind_words
from nexus.readers.tables.grid import Row, Sheet
from nexus.readers.tables.header import HeaderFinder

LONGEST_UNIT = 12


@dataclass
class SheetReader:
    structure: Structure = field(default_factory=Structure)
    titles: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _finder: HeaderFinder = field(default_factory=header_finder)
    _layout: Layout | None = None

    def read(self, sheet: Sheet) -> None:
        self._skip(sheet, sheet.margins, "a page footer")
        headers = dict(self._headers(sheet.rows))
        start = min(headers, default=len(sheet.rows))
        continues = self._layout is not None and _fits(sheet.rows[:start], self._layout)
        if sheet.hidden or not (headers or continues):
            self._leave_out(sheet, has_table=bool(headers))
            return
        above = [] if continues else sheet.rows[:start]
        self._skip(sheet, above, "above the header")
        titles = [str(row) for row in above]
        self.titles += titles
        is_next_page = sheet.name is None and self._layout is not None
        self.structure.begin_sheet(sheet.name or "", titles, continues=continues or is_next_page)
        self.structure.read(join_wrapped(list(self._entries(sheet, len(above), headers))))
        if above and self._layout and _fits(above, self._layout):
            self.warnings.append(
                f"Rows above the header, up to {place_of(sheet, above[-1])}, look like items but were not read."
            )

    def _headers(self, rows: Sequence[Row]) -> Iterator[tuple[int, tuple[Layout, int]]]:
        end = 0
        for index in range(len(rows)):
            header = self._finder.at(rows, index) if index >= end else None
            layout = layout_of(header) if header else None
            # Within a table, "Item | Supply cable | Sum" must not pass for a new header.
            if header and layout and (not end or header.having("description")):
                end = index + header.height
                yield index, (layout, header.height)

    def _entries(self, sheet: Sheet, start: int, headers: dict[int, tuple[Layout, int]]) -> Iterator[Entry]:
        previous_item = ""
        for index, row in enumerate(sheet.rows):
            if index in headers:
                self._layout, height = headers[index]
                start = index + height
                self._skip(sheet, sheet.rows[index:start], "the header")
            if index >= start and self._layout:
                entry = entry_of(row, place_of(sheet, row), self._layout, previous_item)
                previous_item = entry.item if "." in entry.item else previous_item
                yield entry

    def _leave_out(self, sheet: Sheet, *, has_table: bool) -> None:
        self._skip(
            sheet, sheet.rows, "on a hidden sheet" if sheet.hidden else "on a sheet with no bill header"
        )
        if sheet.hidden:
            if has_table:
                self.warnings.append(
                    f"Sheet '{sheet.name}' is hidden and was not read. Unhide it to have it priced."
                )
            return
        self.titles += map(str, sheet.rows[:1])
        if sheet.name and sum(any(isinstance(cell, float) for cell in row.cells[1:]) for row in sheet.rows) > 2:
            self.warnings.append(f"Sheet '{sheet.name}' holds figures but no bill header, and was not read.")

    def _skip(self, sheet: Sheet, rows: Sequence[Row], reason: str) -> None:
        for row in rows:
            self.structure.skip(place_of(sheet, row), str(row), reason)


def place_of(sheet: Sheet, row: Row) -> Place:
    return Place(sheet=sheet.name, page=row.page, row=row.number)


def _fits(rows: Sequence[Row], layout: Layout) -> bool:
    """Whether rows without a header have descriptions, units and quantities where the layout has them."""
    counted = [row for row in rows if row.text(layout.quantity)]
    fitting = [row for row in counted if _is_item(row, layout)]
    return 2 * len(fitting) > len(counted)


def _is_item(row: Row, layout: Layout) -> bool:
    quantity, unit = row.text(layout.quantity), row.text(layout.unit)
    is_counted = quantity.replace(" ", "").replace(",", "").replace(".", "").isdigit() or kind_words(
        "rate_only"
    ).within(quantity)
    has_unit = layout.unit is None or (
        0 < len(unit) <= LONGEST_UNIT and not unit[0].isdigit() and ":" not in unit
    )
    return is_counted and has_unit and any(map(row.text, layout.description))
