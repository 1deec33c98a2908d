"""What a workbook's formulas come to, by the IronCalc spreadsheet engine."""

import re
from contextlib import suppress

import ironcalc

from nexus.documents.xlsx_package import Package
from nexus.documents.xlsx_sheet import Cell, Content, Sheet

# Other files, the clock and chance are beyond the engine's reach, so their stored results stand.
_OUTSIDE = re.compile(r"\[\d+\]|\b(NOW|TODAY|RAND|RANDBETWEEN|CELL|INFO)\(", re.IGNORECASE)
# The engine misreads a range of sheets, as in SUM(Cables:Lighting!G90).
_ACROSS_SHEETS = re.compile(r"(?<![!\w$])[^\W\d]\w*:\w+!|(?<![\w'])'[^'!]*:[^'!]*'!")
# Not #REF! or #NAME?, which may only mean that the engine could not follow a name.
_ERRORS = ("#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!")


class Calculation:
    """The workbook as it stands when this is made. Later edits need a new one."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._numbers = {name: number for number, name in enumerate(package.sheets)}
        self._model = ironcalc.create("bill")
        self._model.rename_sheet(0, "\N{OBJECT REPLACEMENT CHARACTER}")
        for name in package.sheets:
            try:
                self._model.add_sheet(name)
            except ironcalc.WorkbookError:
                # Other programs save names that Excel would not, such as very long ones.
                self._model.new_sheet()
        self._model.delete_sheet(0)
        for name, sheet_name, formula in package.defined_names():
            # The engine refuses print titles and broken names. A formula that uses one gets no result.
            with suppress(ironcalc.WorkbookError):
                self._model.new_defined_name(name, self._numbers.get(sheet_name or ""), formula)
        for sheet in package.sheets.values():
            self._load(sheet)
        self._model.evaluate()

    def _load(self, sheet: Sheet) -> None:
        model, number = self._model, self._numbers[sheet.name]
        for cell, value in sheet.contents():
            formula = sheet.formulas.get(cell)
            if formula and _ACROSS_SHEETS.search(formula):
                model.update_cell_with_formula(number, *cell, "=#NAME?")
            elif formula and not _OUTSIDE.search(formula):
                model.update_cell_with_formula(number, *cell, f"={formula}")
            elif isinstance(value, bool):
                model.update_cell_with_bool(number, *cell, value)
            elif isinstance(value, float):
                model.update_cell_with_number(number, *cell, value)
            elif value is not None:
                model.update_cell_with_text(number, *cell, value)

    def value(self, sheet: Sheet, cell: Cell) -> Content:
        return self._model.get_cell_value(self._numbers[sheet.name], *cell)

    def is_error(self, sheet: Sheet, cell: Cell) -> bool:
        return self._model.get_cell_type(self._numbers[sheet.name], *cell) == ironcalc.CellType.ErrorValue

    def is_beyond_us(self, sheet: Sheet, cell: Cell) -> bool:
        """The formula uses something that this engine lacks, and a spreadsheet program may well have."""
        is_broken = "#REF!" in sheet.formulas.get(cell, "")
        return self.is_error(sheet, cell) and not is_broken and self.value(sheet, cell) not in _ERRORS

    def formulas(self) -> list[tuple[Sheet, Cell]]:
        return [(sheet, cell) for sheet in self._package.sheets.values() for cell in sheet.formulas]

    def errors(self) -> list[tuple[Sheet, Cell]]:
        return [place for place in self.formulas() if self.is_error(*place) and not self.is_beyond_us(*place)]

    def store(self) -> None:
        """Keep each result in the workbook. One that cannot be had is left empty, never stale."""
        for sheet, cell in self.formulas():
            value = None if self.is_beyond_us(sheet, cell) else self.value(sheet, cell)
            if value != sheet.value(cell):
                sheet.store_result(cell, value, is_error=self.is_error(sheet, cell))
