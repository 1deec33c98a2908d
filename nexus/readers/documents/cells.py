"""Turns a grid of cells into rows under their header, for every format that has tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nexus.readers.documents.pieces import Paragraph, Piece, TableRow

FIGURE = re.compile(r"[<>≤≥±~R$€ +-]*\d[\d\s.,/×x–-]*(?:[^\s\d]{1,4}[23]?)?")
LONGEST_LABEL = 120
TALLEST_HEADER = 4


@dataclass(eq=False, slots=True)
class Cell:
    """A merged cell is the same object in each place that it covers."""

    text: str
    is_bold: bool = False


@dataclass(slots=True)
class GridRow:
    cells: list[Cell]
    page: int | None = None
    is_header: bool = False
    """The file itself says so."""

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in dict.fromkeys(self.cells) if cell.text]

    @property
    def texts(self) -> list[str]:
        """A cell that spans columns is written in the first of them."""
        return [
            cell.text if not at or cell is not self.cells[at - 1] else ""
            for at, cell in enumerate(self.cells)
        ]

    @property
    def is_bold(self) -> bool:
        return all(cell.is_bold for cell in self.filled)

    @property
    def is_banner(self) -> bool:
        return self.cells[0] is self.cells[-1]


def is_figure(text: str) -> bool:
    """A number, perhaps with its unit."""
    return bool(FIGURE.fullmatch(text))


def table(grid: Sequence[GridRow]) -> Iterator[Piece]:
    rows = [row for row in grid if row.filled]
    start = next((at for at, row in enumerate(rows) if not row.is_banner), len(rows))
    yield from (Paragraph(row.cells[0].text, row.page) for row in rows[:start])
    rows = rows[start:]
    height = header_height(rows)
    head = [row.texts for row in rows[:height]]
    header = labels(rows[:height])
    body = [row for row in rows[height:] if row.texts not in head]
    if header and not body:
        yield TableRow(header, page=rows[0].page)
    for row in body:
        yield (
            Paragraph(row.cells[0].text, row.page) if row.is_banner else TableRow(row.texts, header, row.page)
        )


def header_height(rows: Sequence[GridRow]) -> int:
    if marked := next((at for at, row in enumerate(rows) if not row.is_header), 0):
        return marked
    if len(rows) > 1 and _numbers_columns(rows[0]):
        return 1 + max(1, header_height(rows[1:]))
    if len(rows) < 2 or not _is_labels(rows[0], rows[1:]):
        return 0
    height = 1
    while height < min(TALLEST_HEADER, len(rows) - 1) and _completes(rows[height - 1], rows[height]):
        height += 1
    return height


def labels(head: Sequence[GridRow]) -> list[str]:
    """Each column's labels from the top down, so that one over several columns names them all."""
    named = [row.cells for row in head if not _numbers_columns(row)] or [row.cells for row in head]
    columns = ([row[at] for row in named if at < len(row)] for at in range(max(map(len, named), default=0)))
    return [" ".join(cell.text for cell in dict.fromkeys(column) if cell.text) for column in columns]


def _numbers_columns(row: GridRow) -> bool:
    """Standards number the columns of a table above their labels."""
    texts = [cell.text for cell in row.filled]
    return len(texts) > 1 and texts == [str(number) for number in range(1, len(texts) + 1)]


def _is_labels(first: GridRow, body: Sequence[GridRow]) -> bool:
    texts = [cell.text for cell in first.filled]
    if (len(texts) < 2 and first.cells[0].text) or any(len(text) > LONGEST_LABEL for text in texts):
        return False
    if first.is_bold and not all(row.is_bold for row in body):
        return True
    is_form = sum(text.endswith(":") for text in texts) * 3 >= len(texts)
    is_like_next = any(
        text and text == under for text, under in zip(first.texts[1:], body[0].texts[1:], strict=False)
    )
    if is_form or any(map(is_figure, texts)) or (first.cells[0].is_bold and not first.is_bold):
        return False
    if is_like_next and not set(first.cells) & set(body[0].cells):
        return False
    # Two plain columns are as often names and their values, unless figures stand under a word.
    valued = sum(any(map(str.isdigit, row.cells[-1].text)) for row in body)
    return len(first.cells) > 2 or (valued == len(body) and not any(map(str.isdigit, texts[-1])))


def _completes(upper: GridRow, lower: GridRow) -> bool:
    if lower.is_banner:
        return False
    hangs_down = any(cell in upper.cells for cell in lower.filled)
    is_split = len(set(lower.cells)) > len(set(upper.cells))
    is_words = not any(is_figure(cell.text) for cell in lower.filled)
    return (
        hangs_down
        or _numbers_columns(lower)
        or (is_split and (lower.is_bold or (is_words and not upper.is_bold)))
    )
