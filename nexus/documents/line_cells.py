"""One line of the offer, written into its row of the client's workbook."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from nexus.documents.schedule import RATE_ONLY, instead_of_amount, plain
from nexus.documents.xlsx_package import Package
from nexus.documents.xlsx_sheet import Cell, Content, Sheet, address
from nexus.domain.estimating.offer import OfferLine

_MAX_ARGUMENTS = 250
_FLOAT_RESIDUE = Decimal("0.000001")


def number_in(content: Content) -> Decimal | None:
    return Decimal(f"{content:.15g}") if isinstance(content, float) else None


def same(content: Content, number: Decimal) -> bool:
    held = number_in(content)
    return held is not None and abs(held - number) < _FLOAT_RESIDUE


def on_sheet(sheet: Sheet, reference: str, seen_from: Sheet) -> str:
    quoted = sheet.name.replace("'", "''")
    return reference if sheet is seen_from else f"'{quoted}'!{reference}"


class LineCells:
    def __init__(self, line: OfferLine, sheet: Sheet, package: Package) -> None:
        self.line = line
        self.sheet = sheet
        self._package = package
        columns = line.columns
        self.quantity = self._at(columns.quantity)
        self.amount = self._at(columns.amount)
        self._whole = self._at(columns.rate)
        halves = dict.fromkeys(cell for cell in (self._at(columns.supply), self._at(columns.install)) if cell)
        self.rates = list(halves) or ([self._whole] if self._whole else [])
        self.their_formula = sheet.formulas.get(self.amount) if self.amount else None
        self.as_fraction = line.is_percentage and any(
            package.shows_percent(sheet.style(cell)) for cell in self.rates
        )
        """The sheet holds 10% as 0.1."""

    def _at(self, column: int | None) -> Cell | None:
        return self.sheet.anchor((self.line.place.row, column)) if column else None

    def write_rates(self) -> None:
        line = self.line
        if line.is_allowance and line.supply is None and (not self.their_formula or self._has_rates()):
            return
        halves = [line.supply or None, line.install or None]
        values = halves if len(self.rates) == 2 and any(halves) else [line.rate, None]
        written = dict(zip(self.rates, values, strict=False))
        if self._whole and self._whole not in self.sheet.formulas:
            written.setdefault(self._whole, line.rate)
        for cell, value in written.items():
            self.sheet.put(cell, value / 100 if value and self.as_fraction else value)

    def _has_rates(self) -> bool:
        return any(self.sheet.value(cell) or cell in self.sheet.formulas for cell in self.rates)

    def write_quantity(self, held: Content) -> bool:
        """Put in a quantity that the sheet lacks or cannot multiply. True if that replaced another figure."""
        line, cell = self.line, self.quantity
        if cell is None or line.quantity is None or line.amount is None or same(held, line.quantity):
            return False
        multiplied = re.search(
            rf"(?<![A-Z]){address(cell)}(?!\d)", (self.their_formula or "").replace("$", "")
        )
        if line.is_allowance or line.percent_of:
            if not multiplied or cell in self.sheet.formulas or (held and line.is_allowance):
                return False
        elif isinstance(held, str) and held.strip() and not re.search(r"\d", held) and not multiplied:
            return False
        self.sheet.put(cell, line.quantity)
        return isinstance(held, float) and not line.percent_of

    def write_amount(self, held: Content, others: Mapping[str, "LineCells"]) -> None:
        """Our own amount, in a cell that had no formula or a wrong one. `held` is in the quantity's cell."""
        line = self.line
        if self.amount is None:
            return
        if line.amount is None:
            # The client's own "Rate only" or dash may stay. A stale figure may not.
            if self.amount in self.sheet.formulas or isinstance(self.sheet.value(self.amount), float):
                self.sheet.put(self.amount, None)
        elif line.is_allowance or line.quantity is None or not self.rates or self.amount in self.rates:
            self.sheet.put(self.amount, line.amount)
        else:
            quantity = (
                address(self.quantity)
                if self.quantity and same(held, line.quantity)
                else plain(line.quantity)
            )
            bases = list(self._bases(others))
            if 0 < len(bases) == len(line.percent_of) <= _MAX_ARGUMENTS:
                quantity = f"SUM({','.join(bases)})"
            rate = "+".join(map(address, self.rates))
            rate = f"({rate})" if len(self.rates) > 1 else rate
            per = "/100" if line.is_percentage and not self.as_fraction else ""
            self.sheet.put_formula(self.amount, f"ROUND({quantity}*{rate}{per},2)")

    def _bases(self, others: Mapping[str, "LineCells"]) -> Iterator[str]:
        for key in self.line.percent_of:
            if (other := others.get(key)) and other.amount:
                yield on_sheet(other.sheet, address(other.amount), self.sheet)

    def round_amount(self) -> None:
        if self.amount:
            self.sheet.put_formula(self.amount, f"ROUND({self.their_formula},2)")

    def caption(self, *, as_text: bool) -> None:
        """Say why there is no amount. A formula stays, and shows the words in place of its zero."""
        words = instead_of_amount(self.line)
        if words is None or self.amount is None:
            return
        if self.amount in self.sheet.formulas:
            self._show_zero_as(self.amount, words)
        elif words != RATE_ONLY:
            self.sheet.put(self.amount, words if as_text else Decimal(0))
            if not as_text:
                self._show_zero_as(self.amount, words)

    def _show_zero_as(self, cell: Cell, words: str) -> None:
        self.sheet.restyle(cell, self._package.captioned(self.sheet.style(cell), words))
