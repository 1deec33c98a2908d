"""Tables that are held together by white space, with at most some rules across."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_high

from nexus.readers.documents.cells import Cell, GridRow, is_figure
from nexus.readers.documents.numbering import CAPTION, opening
from nexus.readers.documents.pdf.hyphens import Joiner
from nexus.readers.documents.pdf.lines import Item, Line, Table
from nexus.readers.tables.pdf_columns import spans
from nexus.readers.tables.pdf_text import Page, Word

WIDEST_ROW_GAP_EM = 3.2
WIDEST_WRAP_EM = 1.55
ALIGNED_PT = 2.5

Span = tuple[float, float]


def with_tables(flow: Sequence[Item], page: Page, joiner: Joiner) -> Iterator[Item]:
    at = 0
    while at < len(flow):
        lines = _candidate(flow, at)
        columns = _columns(lines)
        if len(columns) > 1:
            rows = [_row(group, columns, page, joiner) for group in _grouped(lines, columns, page)]
            yield Table(rows, columns[0][0], columns[-1][1], lines[0].baseline)
            at += len(lines)
        else:
            yield flow[at]
            at += 1


def _candidate(flow: Sequence[Item], start: int) -> list[Line]:
    """A line of several cells, and those after it that line up with it or wrap within its columns."""
    first = flow[start]
    if not isinstance(first, Line) or len(first.runs) < 2 or len(first.cells) < 2:
        return []
    lines, cells = [first], first.cells
    for line in flow[start + 1 :]:
        if not isinstance(line, Line) or CAPTION.match(line.text):
            break
        gap_em = (line.baseline - lines[-1].baseline) / (line.size_pt or 1)
        if len(line.cells) > 1:
            fits = gap_em < WIDEST_ROW_GAP_EM and sum(_is_aligned(cell, cells) for cell in line.cells) > 1
            cells = [*cells[-40:], *line.cells]
        else:
            covered = sum(left < line.right and line.left < right for left, right in spans(cells))
            is_clause = opening(line.text) and line.left <= first.left + ALIGNED_PT
            fits = gap_em < WIDEST_WRAP_EM and covered == 1 and not is_clause
        if not fits:
            break
        lines.append(line)
    return lines


def _is_aligned(cell: Word, others: Sequence[Word]) -> bool:
    """By an edge or the middle, or wholly under a label."""
    return any(
        min(
            abs(cell.left - o.left),
            abs(cell.right - o.right),
            abs(cell.left + cell.right - o.left - o.right) / 2,
        )
        < ALIGNED_PT
        or (is_figure(cell.text) and o.left < cell.right and cell.left < o.right)
        for o in others
    )


def _columns(lines: Sequence[Line]) -> list[Span]:
    """From the fuller lines, since a label over two columns would make them one."""
    split = [line.cells for line in lines if len(line.cells) > 1]
    if len(split) < 2:
        return []
    usual = median_high(map(len, split))
    columns = spans([cell for cells in split if len(cells) >= usual for cell in cells])
    rest = [
        cell for cells in split for cell in cells if not any(_overlap(cell, span) > 0 for span in columns)
    ]
    return sorted([*columns, *spans(rest)])


def _overlap(cell: Word, span: Span) -> float:
    return min(cell.right, span[1]) - max(cell.left, span[0])


def _grouped(lines: Sequence[Line], columns: Sequence[Span], page: Page) -> Iterator[list[Line]]:
    """Rules or wider spacing part the rows where the table has them, and else a new first cell does."""
    pairs = list(pairwise(lines))
    gaps = [line.baseline - above.baseline for above, line in pairs]
    ruled = [
        any(
            above.baseline < rule.at < line.baseline and rule.start < line.right and line.left < rule.end
            for rule in page.across
        )
        for above, line in pairs
    ]
    spacing = median_high(gap for gap, line in zip(gaps, lines[1:], strict=True) if len(line.cells) > 1)
    group = [lines[0]]
    for line, gap, is_ruled in zip(lines[1:], gaps, ruled, strict=True):
        first = line.cells[0]
        carries_on = first.text[0].islower() and " " in group[-1].cells[0].text
        is_tight = gap < WIDEST_WRAP_EM * line.size_pt
        has_figure = any(is_figure(cell.text) for cell in line.cells)
        is_wrap = gap < 0.85 * spacing or (is_tight and not has_figure and (sum(ruled) > 2 or carries_on))
        is_new = len(line.cells) > 1 and (has_figure or not is_tight or _overlap(first, columns[0]) > 0)
        is_subheading = len(line.cells) == 1 and line.is_bold and not group[-1].cells[0].bold
        if is_ruled or is_subheading or (is_new and not is_wrap):
            yield group
            group = []
        group.append(line)
    yield group


def _row(lines: Sequence[Line], columns: Sequence[Span], page: Page, joiner: Joiner) -> GridRow:
    held: list[list[Word]] = [[] for _ in columns]
    for cell in (cell for line in lines for cell in line.cells):
        held[max(range(len(columns)), key=lambda at: _overlap(cell, columns[at]))].append(cell)
    cells = [Cell(joiner.join(run.text for run in runs), all(run.bold for run in runs)) for runs in held]
    return GridRow(cells, page.number)
