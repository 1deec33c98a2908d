"""Rebuilds a bill's rows from the pages of a text PDF."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nexus.errors import BadInput
from nexus.readers.bill.layout import Layout, layout_of
from nexus.readers.bill.pdf_rows import Printed, gather_rows
from nexus.readers.bill.words import header_finder
from nexus.readers.tables.grid import Row, Sheet
from nexus.readers.tables.header import HeaderFinder
from nexus.readers.tables.pdf_columns import boundaries, in_columns, runs, spans
from nexus.readers.tables.pdf_text import Page, Word, read_pages

FEWEST_LINES_OF_TEXT = 4
Line = list[Word]


@dataclass(frozen=True)
class Table:
    layout: Layout
    cuts: list[float]


def read_pdf(content: bytes, source: str) -> list[Sheet]:
    """A sheet for each header, so that the titles above it are read as a workbook's are."""
    pages = read_pages(content, source)
    _refuse_scans(pages, source)
    finder, furniture = header_finder(), _furniture(pages)
    sheets: list[Sheet] = []
    table: Table | None = None
    for page in pages:
        lines = [runs(line, page) for line in page.lines]
        margins = [line for index, line in enumerate(lines) if index >= len(lines) - 2 and _signature(line) in furniture]
        lines = [line for line in lines if line not in margins]
        rows: list[Row] = []
        headers = list(_headers(lines, finder))
        top = lines[: headers[0][0]] if headers else lines
        rows += map(_title, top) if headers or not table else _body(top, table, page)
        for (start, end, labels, layout), following in zip(headers, [*headers[1:], (len(lines),)], strict=False):
            body = lines[end : following[0]]
            table = Table(layout, boundaries(labels, body, page))
            rows += [Row(0, _label_texts(lines[start:end], labels)), *_body(body, table, page)]
        for number, row in enumerate([*rows, *(footer := list(map(_title, margins)))], 1):
            row.number, row.page = number, page.number
        sheets.append(Sheet(None, rows, margins=footer))
    return sheets


def _refuse_scans(pages: Sequence[Page], source: str) -> None:
    """A page left unread would leave its items out of the price, so one scanned page stops the whole bill."""
    pictured = [page.number for page in pages if page.has_pictures and len(page.lines) < FEWEST_LINES_OF_TEXT]
    if pictured or not any(page.lines for page in pages):
        which = f"page {', '.join(map(str, pictured[:10]))}" if 0 < len(pictured) < len(pages) else "every page"
        raise BadInput(
            f"{source}: {which} is a scan or picture, with no text to read. "
            "Ask for the bill as an Excel workbook or a text PDF, or remove any such page that holds no items."
        )


def _signature(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "0", " ".join(run.text for run in line)), round(line[0].baseline / 3)


def _furniture(pages: Sequence[Page]) -> set[tuple[str, int]]:
    """Footers: the same words at the same height on most pages, page numbers aside."""
    last_lines = [runs(line, page) for page in pages for line in page.lines[-2:]]
    uses = Counter(_signature(line) for line in last_lines if len(line) < 4)
    return {signature for signature, count in uses.items() if count > 1 and 2 * count > len(pages)}


def _headers(lines: Sequence[Line], finder: HeaderFinder) -> Iterator[tuple[int, int, list[Word], Layout]]:
    """Each header's first line, the line after it, its labels and its layout."""

    def is_labels(line: Line) -> bool:
        return all(len(run.text) < 25 for run in line) and 2 * sum(bool(finder.tags(run.text)) for run in line) > len(line)

    end = 0
    for index, line in enumerate(lines):
        if index < end or not any("description" in finder.tags(run.text) for run in line) or len(line) < 2:
            continue
        reach = 1.6 * line[0].size_pt
        near = [at for at in range(max(end, index - 2), min(len(lines), index + 3)) if abs(lines[at][0].baseline - line[0].baseline) < reach * 1.3]
        block = [at for at in near if at == index or (is_labels(lines[at]) and not _is_heading(lines[at], line, finder))]
        labels = _leaves([run for at in block for run in lines[at]])
        header = finder.at([Row(1, _label_texts([lines[at] for at in block], labels))], 0)
        if header and (layout := layout_of(header)):
            end = block[-1] + 1
            yield block[0], end, labels, layout


def _is_heading(line: Line, header: Line, finder: HeaderFinder) -> bool:
    """ "MATERIALS" just under the header is the first heading, and no part of a label."""
    return len(line) == 1 and line[0].left < next(run.right for run in header if "description" in finder.tags(run.text))


def _leaves(labels: list[Word]) -> list[Word]:
    """Without a label such as "RATE" that spans "Supply" and "Install" below it."""

    def is_spanning(label: Word) -> bool:
        below = [other for other in labels if other.baseline > label.baseline + 2]
        touched = sum(other.left < label.right and other.right > label.left for other in below)
        is_between = not touched and any(other.right < label.left for other in below) and any(other.left > label.right for other in below)
        return touched > 1 or (is_between and label.text.lower().startswith("rate"))

    return [label for label in labels if not is_spanning(label)]


def _label_texts(block: Sequence[Line], labels: Sequence[Word]) -> list[str]:
    stacked = [run for line in block for run in line]
    return [" ".join(run.text for run in stacked if run.left < right and run.right > left) for left, right in spans(labels)]


def _title(line: Line) -> Row:
    return Row(0, [" ".join(run.text for run in line)])


def _body(lines: Sequence[Line], table: Table, page: Page) -> list[Row]:
    printed = [Printed(in_columns(line, table.cuts), line[0].baseline) for line in lines]
    return gather_rows(printed, table.layout, table.cuts, page)
