"""A chunk as its sentences and rows, and the run of them that can be read on its own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from nexus.domain.knowledge.chunk import Chunk, labelled, lines
from nexus.domain.knowledge.document import Block
from nexus.domain.knowledge.sentences import sentence_spans

ROOM_CHARACTERS = 640
"""An excerpt grows no further than this, unless one sentence is longer."""

_ENDED = re.compile(r"""[.!?]["”’')\]*_]*$""")


@dataclass(frozen=True, slots=True)
class Statement:
    start: int
    end: int
    """Its place in the chunk's text."""
    text: str
    block: Block
    window: int | None
    """None in the overlap."""

    @property
    def reading(self) -> str:
        """A row means nothing without its header."""
        return labelled(self.block) if self.block.header else self.text


@dataclass(frozen=True, slots=True)
class Quotation:
    text: str
    page: int | None


def statements(chunk: Chunk) -> list[Statement]:
    found = list(_statements(chunk))
    # The overlap may begin in the middle of a sentence.
    return found[1:] if chunk.overlap else found


def _statements(chunk: Chunk) -> Iterator[Statement]:
    windows = iter([None] * len(chunk.overlap) + [at for at, its in enumerate(chunk.windows) for _ in its])
    offset = 0
    for line, block in lines(chunk.blocks):
        if block:
            window = next(windows)
            for start, end in [(0, len(line))] if block.header else sentence_spans(line):
                yield Statement(offset + start, offset + end, line[start:end], block, window)
        offset += len(line) + 1


def around(said: Sequence[Statement], at: int, fits: Mapping[int, float]) -> Sequence[Statement]:
    """The statement at `at` with the rest of its sentence or list, then of its paragraph, as room allows.

    `fits` says how well each statement fits the question, and so on which side to grow first.
    """
    first = last = at
    while not said[at].block.header:
        sides = [
            (_runs_on(said[before]), fits.get(new, -99), new)
            for before, new in ((first - 1, first - 1), (last, last + 1))
            if 0 <= new < len(said)
            and not said[new].block.header
            and (_runs_on(said[before]) or said[before].block is said[before + 1].block)
            and said[max(last, new)].end - said[min(first, new)].start <= ROOM_CHARACTERS
        ]
        if not sides:
            break
        new = max(sides)[-1]
        first, last = min(first, new), max(last, new)
    return said[first : last + 1]


def opening(said: Sequence[Statement]) -> Sequence[Statement]:
    return [each for each in said if each.end - said[0].start <= ROOM_CHARACTERS] or said[:1]


def quotations(chunk: Chunk, run: Sequence[Statement]) -> list[Quotation]:
    """One for each page and each row, so that each can be found just as it stands."""
    text = chunk.text
    groups = (list(its) for _, its in groupby(run, lambda s: (s.block.page, s.block.header and s.start)))
    return [Quotation(text[its[0].start : its[-1].end], its[0].block.page) for its in groups]


def as_read(run: Sequence[Statement]) -> str:
    """A line for each paragraph, item or row."""
    blocks = (" ".join(each.reading for each in its) for _, its in groupby(run, lambda s: id(s.block)))
    return "\n".join(" ".join(block.split()) for block in blocks)


def _runs_on(statement: Statement) -> bool:
    return not _ENDED.search(statement.text)
