"""Which of the bill's lines a formula draws on, directly or through other formulas."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from openpyxl.utils.cell import range_boundaries

from nexus.documents.line_cells import LineCells
from nexus.documents.xlsx_package import Package
from nexus.documents.xlsx_sheet import Cell

Spot = tuple[str, Cell]
"""A sheet's name and a cell of it."""

_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_TERM = re.compile(
    r"""
    "[^"]*"
    | (?: (?: '(?P<quoted>(?:[^']|'')+)' | (?P<bare>[\w.]+) ) ! )?
      (?: (?P<area>[A-Z]{1,3}\d+(?::[A-Z]{1,3}\d+)? | [A-Z]{1,3}:[A-Z]{1,3}) (?![\w.(]) | (?P<name>[\w.]+) )
    """,
    re.VERBOSE,
)


class Precedents:
    def __init__(self, package: Package, lines: Iterable[LineCells]) -> None:
        self._sheets = package.sheets
        self._names = {(name.casefold(), scope): text for name, scope, text in package.defined_names()}
        self._keys = {
            (cells.sheet.name, cell): cells.line.key
            for cells in lines
            for cell in (*cells.rates, cells.amount)
            if cell
        }
        formulas = {(name, cell) for name, sheet in package.sheets.items() for cell in sheet.formulas}
        self._rows: defaultdict[str, defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for name, (row, column) in sorted(formulas | self._keys.keys()):
            self._rows[name][column].append(row)
        self._direct: dict[Spot, tuple[set[str], set[Spot]]] = {}

    def of(self, start: Spot) -> tuple[set[str], set[Spot]]:
        """The keys of the lines, and the formulas on the way to them."""
        keys: set[str] = set()
        seen, waiting = {start}, [start]
        while waiting:
            lines, formulas = self._step(waiting.pop())
            keys |= lines
            waiting += formulas - seen
            seen |= formulas
        return keys, seen

    def _step(self, spot: Spot) -> tuple[set[str], set[Spot]]:
        if spot not in self._direct:
            name, cell = spot
            used = set(self._used(self._sheets[name].formulas.get(cell, ""), name))
            keys = {self._keys[each] for each in used if each in self._keys}
            self._direct[spot] = keys, {each for each in used if each not in self._keys}
        return self._direct[spot]

    def _used(self, formula: str, home: str, *, in_name: bool = False) -> Iterator[Spot]:
        for term in _TERM.finditer(re.sub(r"\$(?=[A-Z\d])", "", formula)):
            sheet = (term["quoted"] or "").replace("''", "'") or term["bare"] or home
            if term["area"]:
                yield from self._within(sheet, term["area"])
            elif term["name"] and not in_name:
                name = term["name"].casefold()
                meaning = self._names.get((name, sheet)) or self._names.get((name, None), "")
                yield from self._used(meaning, sheet, in_name=True)

    def _within(self, sheet: str, area: str) -> Iterator[Spot]:
        left, top, right, bottom = range_boundaries(area)
        for column, rows in self._rows[sheet].items():
            if (left or 1) <= column <= (right or _LAST_COLUMN):
                inside = rows[bisect_left(rows, top or 1) : bisect_right(rows, bottom or _LAST_ROW)]
                yield from ((sheet, (row, column)) for row in inside)
