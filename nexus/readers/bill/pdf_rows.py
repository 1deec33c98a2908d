"""Gathers the printed lines of a PDF's table into rows. A wrapped description is several lines of one row."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nexus.readers.bill.layout import Layout
from nexus.readers.tables.grid import Look, Row
from nexus.readers.tables.pdf_text import Page, Word

LOOSEST_LEADING_EM = 1.55
INDENT_STEP_PT = 6


class Printed(NamedTuple):
    cells: dict[int, Word]
    baseline: float


def gather_rows(lines: Sequence[Printed], layout: Layout, cuts: Sequence[float], page: Page) -> list[Row]:
    column = layout.description[0]
    texts = [line.cells[column] for line in lines if column in line.cells]
    if not texts:
        return [_row([line], column, 0, page) for line in lines]
    left = min(text.left for text in texts)
    limit = cuts[column] if column < len(cuts) else float("inf")
    right = max((text.right for text in texts if text.right <= limit), default=limit)
    rules = sorted({rule.at for rule in page.across if rule.start < left and rule.end > right})
    gaps = [below.baseline - above.baseline for above, below in pairwise(lines) if _stand_apart(above, below, layout)]
    wrapping = _Wrapping(layout, right if right > left + 0.8 * (limit - left) else limit, min(gaps, default=0))
    groups: list[list[Printed]] = []
    for line in lines:
        is_ruled_off = groups and bisect(rules, groups[-1][-1].baseline) != bisect(rules, line.baseline)
        if groups and not is_ruled_off and wrapping.continues(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_row(group, column, left, page) for group in groups]


class _Wrapping(NamedTuple):
    layout: Layout
    right: float
    row_pitch_pt: float
    """The least distance between two lines that are certainly different rows."""

    def continues(self, group: list[Printed], line: Printed) -> bool:
        column, last = self.layout.description[0], group[-1]
        size_pt = max(cell.size_pt for cell in line.cells.values())
        gap = line.baseline - last.baseline
        if gap > LOOSEST_LEADING_EM * size_pt or any(_stand_apart(other, line, self.layout) for other in group):
            return False
        before = next((other.cells[column] for other in reversed(group) if column in other.cells), None)
        text = line.cells.get(column)
        if before and text and (before.bold, before.italic) != (text.bold, text.italic):
            return False
        if gap < self.row_pitch_pt - 0.4 or not text or not before:
            return gap < self.row_pitch_pt - 0.4 or not text or gap < size_pt
        # Rows are set as close as wrapped lines, so only a line with no room for the next word was wrapped.
        next_word_pt = (text.right - text.left) * (len(text.text.split()[0]) + 1) / len(text.text)
        return before.right + next_word_pt + size_pt > self.right and not before.text.endswith(":")


def _stand_apart(one: Printed, other: Printed, layout: Layout) -> bool:
    """Two item numbers, or two figures for the quantity, cannot be in one row."""
    if layout.item in one.cells and layout.item in other.cells:
        return True
    counts = [line.cells[layout.quantity].text.lower() for line in (one, other) if layout.quantity in line.cells]
    return len(counts) == 2 and counts != ["rate", "only"]


def _row(group: Sequence[Printed], column: int, left: float, page: Page) -> Row:
    cells = [""] * (1 + max(index for line in group for index in line.cells))
    looks: dict[int, Look] = {}
    for line in group:
        for index, cell in line.cells.items():
            joins_up = cells[index].endswith("-") and not cells[index].endswith(" -")
            cells[index] = (cells[index] + " " * (not joins_up) + cell.text).strip()
            looks.setdefault(index, _look(cell, left if index == column else cell.left, page))
    return Row(0, cells, looks=looks)


def _look(cell: Word, left: float, page: Page) -> Look:
    beneath = page.across[bisect(page.across, (cell.baseline,)) : bisect(page.across, (cell.baseline + 0.35 * cell.size_pt,))]
    is_underlined = any(abs(rule.start - cell.left) < 1.2 and rule.end < cell.right + cell.size_pt for rule in beneath)
    indent = int((cell.left - left) / INDENT_STEP_PT)
    return Look(cell.bold, is_underlined, cell.italic, round(cell.size_pt * 2) / 2, indent)
