"""Builds sections from a stream of headings, paragraphs and rows, whatever the format."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nexus.domain.knowledge.document import Block, Section
from nexus.readers.documents.numbering import Number, Opening, extends, follows, heading_number, opening
from nexus.readers.documents.pieces import Heading, Paragraph, Piece, TableRow, one_line


class _Open(NamedTuple):
    text: str
    rank: float
    number: Number


def sections(pieces: Sequence[Piece]) -> tuple[Section, ...]:
    numbered = {
        index: found
        for index, piece in enumerate(pieces)
        if isinstance(piece, Paragraph) and piece.may_open_clause
        if (found := opening(piece.text)) and len(found.number) > 1
    }
    leading = {a for a, b in pairwise(numbered) if follows(numbered[b].number, numbered[a].number)}
    outline = _Outline()
    for index, piece in enumerate(pieces):
        if isinstance(piece, Heading):
            outline.open_heading(piece)
            continue
        if index in numbered:
            outline.offer_clause(numbered[index], leads_run=index in leading)
        outline.blocks.append(_row(piece) if isinstance(piece, TableRow) else Block(piece.text, piece.page))
    outline.close(keep_empty=True)
    return tuple(outline.done)


class _Outline:
    def __init__(self) -> None:
        self.done: list[Section] = []
        self.blocks: list[Block] = []
        self._open: list[_Open] = []
        self._clause: str | None = None
        self._last: Number = ()

    def open_heading(self, heading: Heading) -> None:
        new = _Open(heading.text, heading.rank, heading_number(heading.text))
        outer = list(self._open)
        while outer and not _holds(outer[-1], new):
            outer.pop()
        self.close(keep_empty=len(outer) < len(self._open))
        self._open, self._clause, self._last = [*outer, new], new.text, new.number or self._last

    def offer_clause(self, found: Opening, *, leads_run: bool) -> None:
        depth = self._depth_of(found, leads_run)
        if depth is not None:
            self.close(keep_empty=depth < len(self._open))
            self._open, self._clause, self._last = self._open[:depth], ".".join(found.number), found.number

    def close(self, *, keep_empty: bool) -> None:
        """A heading with nothing under it is kept, since no later section would show it."""
        if self.blocks or (keep_empty and self._open):
            self.done.append(Section(tuple(h.text for h in self._open), self._clause, tuple(self.blocks)))
        self.blocks = []

    def _depth_of(self, found: Opening, leads_run: bool) -> int | None:
        """How many open headings the numbered paragraph falls under, or None if it is no clause."""
        number, is_next = found.number, follows(found.number, self._last)
        nearest = self._open[-1].number if self._open else ()
        if not nearest:
            stands_alone = not self._open and len(number) > 2
            is_clause = is_next or stands_alone or (leads_run and not found.is_doubtful)
            return len(self._open) if is_clause else None
        if extends(number, nearest):
            return len(self._open) if is_next or not found.is_doubtful else None
        # 4.2 may have no heading although 4.1 has one.
        parents = (depth for depth, outer in enumerate(self._open, 1) if extends(number, outer.number))
        return max(parents, default=None) if is_next and not found.is_doubtful else None


def _holds(outer: _Open, inner: _Open) -> bool:
    """Clause numbers overrule looks: 3.2.1 is under 3.2 and never under 3.1."""
    if extends(inner.number, outer.number):
        return True
    is_elsewhere = len(inner.number) > 1 and opening(outer.text) and opening(inner.text)
    return outer.rank < inner.rank and not is_elsewhere


def _row(row: TableRow) -> Block:
    width = max(len(row.cells), len(row.header))
    return Block(_joined(row.cells, width), row.page, _joined(row.header, width) if row.header else "")


def _joined(cells: Sequence[str], width: int) -> str:
    """A bar within a cell is escaped as in Markdown, so that ` | ` always parts two cells."""
    texts = (one_line(cell).replace("\\|", "|").replace("|", "\\|") for cell in cells)
    return " | ".join((*texts, *[""] * (width - len(cells))))
