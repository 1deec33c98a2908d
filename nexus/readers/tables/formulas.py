"""Simple formulas, for workbooks that a script wrote and Excel never calculated."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import ROUND_HALF_UP, Decimal

from nexus.readers.tables.grid import Row, as_text, column_index

REFERENCE = re.compile(
    r"(?:'([^']+)'!|(\w+)!)?\$?\b([A-Z]{1,2})\$?(\d{1,7})(?::\$?([A-Z]{1,2})\$?(\d{1,7}))?\b(?!\()"
)
OPERATORS: Mapping[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
LONGEST_FORMULA = 400
MOST_CELLS = 500


def references(formula: str) -> Iterator[tuple[str | None, range, range]]:
    """The sheet, rows and columns of each cell or range that the formula reads."""
    for quoted, bare, left, top, right, bottom in REFERENCE.findall(formula):
        columns = range(column_index(left), column_index(right or left) + 1)
        yield quoted or bare or None, range(int(top), int(bottom or top) + 1), columns


def calculate(formula: str, rows: Mapping[int, Row]) -> Decimal | None:
    """The result of arithmetic, SUM and ROUND on the formula's own sheet. None for anything else."""
    try:
        return _Calculation(rows).result(formula)
    except (ArithmeticError, RecursionError, SyntaxError, ValueError):
        return None


class _Calculation:
    def __init__(self, rows: Mapping[int, Row]) -> None:
        self._rows = rows
        self._cells_read = 0

    def result(self, formula: str) -> Decimal:
        if len(formula) > LONGEST_FORMULA or "!" in formula:
            raise ValueError(formula)
        return self._evaluate(ast.parse(REFERENCE.sub(self._cells, formula), mode="eval").body)

    def _cells(self, reference: re.Match[str]) -> str:
        _, rows, columns = next(references(reference[0]))
        self._cells_read += len(rows) * len(columns)
        if self._cells_read > MOST_CELLS:
            raise ValueError(reference[0])
        return ",".join(f"({self._cell(row, column):f})" for row in rows for column in columns)

    def _cell(self, number: int, column: int) -> Decimal:
        row = self._rows.get(number) or Row(number, ())
        if row.value(column) == "" and row.formula(column):
            return self.result(row.formula(column))
        return Decimal(as_text(row.value(column)) or 0)

    def _evaluate(self, node: ast.expr) -> Decimal:
        match node:
            case ast.Constant(value=int() | float() as value):
                return Decimal(str(value))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return self._evaluate(operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return OPERATORS[type(op)](self._evaluate(left), self._evaluate(right))
            case ast.Call(func=ast.Name(id="SUM"), args=terms):
                return sum(map(self._evaluate, terms), Decimal(0))
            case ast.Call(func=ast.Name(id="ROUND"), args=[number, places]):
                return self._evaluate(number).quantize(
                    Decimal(1).scaleb(-int(self._evaluate(places))), ROUND_HALF_UP
                )
        raise ValueError(ast.dump(node))
