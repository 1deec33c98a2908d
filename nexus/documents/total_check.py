"""The filled workbook's own totals, held against the quote's."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import NamedTuple

from nexus.documents.calculation import Calculation
from nexus.documents.line_cells import LineCells, number_in
from nexus.documents.precedents import Precedents, Spot
from nexus.documents.total_rows import VAT, amount_titles, is_total, labels_of
from nexus.documents.xlsx_package import Package
from nexus.documents.xlsx_sheet import Cell, Sheet, reference_to
from nexus.domain.estimating.multiples import speaks_of_several
from nexus.domain.estimating.offer import Offer
from nexus.domain.money import CENT, cents, rands, vat_on

_WITH_VAT = re.compile(r"(?<!not )\b(incl\w*|inc|with) (of )?(\d+ )*vat\b|\bvat incl")
_WHOLE = re.compile(r"\bgrand total\b|\b(tender|contract|bid) (sum|price|amount|total)\b|\bform of offer\b")
_LARGEST_RAND = 10**15


class _Figure(NamedTuple):
    spot: Spot
    place: str
    label: str
    shown: Decimal | None
    """None where the formula gives an error, or cannot be worked out here."""
    keys: set[str]
    """The lines that it draws on."""
    through: set[Spot]

    @property
    def size(self) -> Decimal:
        return abs(self.shown or Decimal(0))

    def shows(self, *amounts: Decimal) -> bool:
        return self.shown is not None and any(abs(self.shown - amount) < CENT for amount in amounts)


class TotalCheck:
    """A total must be the sum of the lines that it draws on, or their VAT, or the two together."""

    def __init__(
        self, package: Package, now: Calculation, lines: Collection[LineCells], offer: Offer
    ) -> None:
        self._now, self._offer = now, offer
        self._lines = {cells.line.key: cells for cells in lines}
        self._amounts = {line.key: line.amount for line in offer.lines if line.amount}
        self._precedents = Precedents(package, lines)
        hidden = package.hidden_sheets()
        self._rows = [
            row for name, sheet in package.sheets.items() if name not in hidden for row in self._read(sheet)
        ]
        self._vat_cells = {each.spot for row in self._rows for each in row if VAT.search(each.label)}

    def conflicts(self) -> list[str]:
        """Where the client would read another figure than the quote's."""
        right = [each for row in self._rows for each in row if each.shows(self._offer.net, self._offer.total)]
        # A part that is picked out by SUMIF is no sum of its range. It is right if the whole is.
        proven = {spot for figure in right for spot in figure.through}
        wrong = [each for row in self._rows for each in self._judge(row, proven)]
        if not wrong and not right:
            wrong = list(self._short_total())
        return [
            f"{figure.place} shows {rands(cents(figure.shown or Decimal(0)))} "
            f"where the quote has {rands(due)}"
            for figure, due in wrong
        ]

    def doubts(self) -> Iterator[str]:
        """Totals that only a person can judge."""
        for row in self._rows:
            figure = _main(row)
            if not _sums_up(figure.label):
                continue
            if figure.shown is None:
                yield f"a total that cannot be worked out here ({figure.place})"
            elif speaks_of_several(figure.label) and figure.shows(self._sum(figure.keys)):
                yield f"a total that speaks of several units but counts each line once ({figure.place})"

    def _read(self, sheet: Sheet) -> Iterator[list[_Figure]]:
        """The figures of each row that is not a line."""
        lines = [cells for cells in self._lines.values() if cells.sheet is sheet]
        taken, labels = {cells.line.place.row for cells in lines}, labels_of(sheet)
        columns = {cells.amount[1] for cells in lines if cells.amount}
        columns = columns or {column for _, column in amount_titles(sheet)}
        rows = defaultdict(list)
        for cell, value in sheet.contents():
            if cell[0] not in taken and (cell in sheet.formulas or isinstance(value, float)):
                label = labels.get(cell[0], "")
                figure = self._figure(sheet, cell, label)
                if figure and (figure.keys or (cell[1] in columns and _sums_up(label))):
                    rows[cell[0]].append(figure)
        yield from rows.values()

    def _figure(self, sheet: Sheet, cell: Cell, label: str) -> _Figure | None:
        shown, spot = number_in(self._now.value(sheet, cell)), (sheet.name, cell)
        if shown is None and not self._now.is_error(sheet, cell):
            return None
        shown = shown if shown is not None and abs(shown) < _LARGEST_RAND else None
        return _Figure(spot, reference_to(sheet, cell), label, shown, *self._precedents.of(spot))

    def _sum(self, keys: set[str]) -> Decimal:
        return sum(map(self._amounts.__getitem__, keys & self._amounts.keys()), Decimal(0))

    def _judge(self, row: list[_Figure], proven: set[Spot]) -> Iterator[tuple[_Figure, Decimal]]:
        figure, offer = _main(row), self._offer
        if figure.shown is None:
            return
        label, keys = figure.label, {key for each in row for key in each.keys}
        net = self._sum(keys) if keys else offer.net
        vat = vat_on(net, offer.vat_pct)
        if _WITH_VAT.search(label):
            due, agrees = net + vat, figure.shows(net + vat)
        elif VAT.search(label) and "excl" not in label:
            due, agrees = vat, any(each.shows(vat) for each in row)
        elif not keys:
            # A typed figure, or a sum of typed ones. A bare 0 is the total of a part that has no lines.
            parts = [section.amount for section in offer.sections]
            unused = not figure.size and not _WHOLE.search(label)
            due, agrees = net, unused or figure.shows(net, net + vat, *parts)
        else:
            due = net if figure.through.isdisjoint(self._vat_cells) else net + vat
            # Supply and install may be totalled side by side.
            across = figure._replace(shown=sum((each.shown or Decimal(0) for each in row), Decimal(0)))
            # A deposit, a retention or a price per square metre is a fraction of its lines, and no total.
            aside = bool(label) and not is_total(label) and figure.size <= abs(net + vat) / 2
            agrees = aside or figure.spot in proven or figure.shows(net, vat, net + vat) or across.shows(net)
        if not agrees:
            yield figure, due

    def _short_total(self) -> Iterator[tuple[_Figure, Decimal]]:
        """No cell shows the whole. That is in order only if each part has its total and none claims more."""
        figures = [_main(row) for row in self._rows]
        totals = [each for each in figures if not each.label or is_total(each.label)]
        if not totals or any(each.shown is None for each in totals):
            return
        bills = {cells.sheet.name for cells in self._lines.values() if cells.rates}
        claims = [
            each
            for each in totals
            if _WHOLE.search(each.label) or each.spot[0] not in bills or self._spans_bills(each)
        ]
        if claims or self._amounts.keys() - {key for each in totals for key in each.keys}:
            figure = max(reversed(claims or totals), key=lambda each: len(each.keys))
            is_gross = figure.size > abs(self._sum(figure.keys)) + CENT
            yield figure, self._offer.total if is_gross else self._offer.net

    def _spans_bills(self, figure: _Figure) -> bool:
        """It adds several parts together, and is not just the total of its own sheet."""
        lines = [self._lines[key].line for key in figure.keys]
        own = {key for key in self._amounts if self._lines[key].sheet.name == figure.spot[0]}
        sheets = {line.place.sheet for line in lines}
        return len(sheets) > 1 or (len({line.section for line in lines}) > 1 and not own <= figure.keys)


def _sums_up(label: str) -> bool:
    return is_total(label) or bool(VAT.search(label))


def _main(row: list[_Figure]) -> _Figure:
    """The largest, beside which the others are parts or shares. One that is unknown may be the largest."""
    return max(row, key=lambda figure: (figure.shown is None, figure.size))
