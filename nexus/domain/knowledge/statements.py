"""A chunk as its sentences and rows, and the run of them that can be read on its own."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby

from nexus.domain.knowledge.cases import denies
from nexus.domain.knowledge.chunk import Chunk, lines
from nexus.domain.knowledge.document import Block
from nexus.domain.knowledge.rows import labelled
from nexus.domain.knowledge.sentences import is_ended, is_item, is_question, sentence_spans

ROOM_CHARACTERS = 640
"""An excerpt grows no further than this, unless one sentence is longer."""
_LIST_ROOM_CHARACTERS = 2_000

TURN = re.compile(r"(?:However|But|Except|Unless|Provided|Otherwise)\b")


@dataclass(frozen=True, slots=True)
class Statement:
    at: int
    """Its place among the chunk's statements."""
    start: int
    end: int
    """Its place in the chunk's text."""
    text: str
    block: Block
    window: int | None
    """None in the overlap."""

    @property
    def is_row(self) -> bool:
        return self.block.is_row

    @property
    def is_item(self) -> bool:
        return not self.is_row and is_item(self.block.text)

    @property
    def reading(self) -> str:
        """A row means nothing without its header."""
        return labelled(self.block) if self.is_row else self.text


@dataclass(frozen=True, slots=True)
class Quotation:
    text: str
    page: int | None


def statements(chunk: Chunk) -> list[Statement]:
    return [each for each in _statements(chunk) if each.at >= 0]


def _statements(chunk: Chunk) -> Iterator[Statement]:
    windows = iter([None] * len(chunk.overlap) + [at for at, its in enumerate(chunk.windows) for _ in its])
    # The overlap may begin in the middle of a sentence, so its first statement does not count.
    offset, places = 0, count(-1 if chunk.overlap else 0)
    for line, block in lines(chunk.blocks):
        if block:
            window = next(windows)
            for start, end in [(0, len(line))] if block.is_row else sentence_spans(line):
                yield Statement(next(places), offset + start, offset + end, line[start:end], block, window)
        offset += len(line) + 1


def around(said: Sequence[Statement], at: int, fits: Mapping[int, float]) -> Sequence[Statement]:
    """The statement at `at` with the rest of its sentence or list, then of its paragraph, as room allows.

    `fits` says how well each statement fits the question, and so on which side to grow first.
    """
    first = last = at
    is_listing = any(each.is_item for each in said[at : at + 2]) and not is_question(said[at].text)
    room = _LIST_ROOM_CHARACTERS if is_listing else ROOM_CHARACTERS
    while not said[at].is_row:
        sides = [
            (tie, fits.get(new, -99), new)
            for before, new in ((first - 1, first - 1), (last, last + 1))
            if 0 <= new < len(said)
            and (tie := _tie(said[before], said[before + 1]))
            and said[max(last, new)].end - said[min(first, new)].start <= room
        ]
        if not sides:
            break
        new = max(sides)[-1]
        first, last = min(first, new), max(last, new)
    return with_lead_in(said, said[first : last + 1])


def with_lead_in(said: Sequence[Statement], run: Sequence[Statement]) -> Sequence[Statement]:
    """An item is nothing without the words that open its list, nor an answer without its question."""
    first = run[0]
    before = next((each for each in reversed(said[: first.at]) if not (first.is_item and each.is_item)), None)
    if (
        before
        and not before.is_row
        and (is_question(before.text) or (first.is_item and not is_ended(before.text)))
    ):
        return [before, *run]
    return run


def opening(said: Sequence[Statement]) -> Sequence[Statement]:
    return [each for each in said if each.end - said[0].start <= ROOM_CHARACTERS] or said[:1]


def quotations(chunk: Chunk, run: Sequence[Statement]) -> list[Quotation]:
    """One for each page, row and unbroken stretch, so that each can be found just as it stands."""
    text = chunk.text
    stretches = groupby(
        enumerate(run), lambda e: (e[1].at - e[0], e[1].block.page, e[1].is_row and e[1].start)
    )
    groups = ([each for _, each in its] for _, its in stretches)
    return [Quotation(text[its[0].start : its[-1].end], its[0].block.page) for its in groups]


def as_read(chunk: Chunk, run: Sequence[Statement], focus: Collection[str] = ()) -> str:
    """A line for each paragraph, item or row. It has its heading if that opens its list, or says "Never"."""
    blocks = [
        " ".join(labelled(each.block, focus) if each.is_row else each.text for each in its)
        for _, its in groupby(run, lambda s: id(s.block))
    ]
    if caption := run[0].block.caption:
        blocks[1:] = [block.removeprefix(f"{caption}: ") for block in blocks[1:]]
    if chunk.headings and (run[0].is_item or denies(chunk.headings[-1])):
        blocks.insert(0, f"{chunk.headings[-1].rstrip(':')}:")
    return "\n".join(" ".join(block.split()) for block in blocks)


def _tie(one: Statement, following: Statement) -> int:
    """How closely two neighbours belong together. 0 if they do not."""
    if one.is_row or following.is_row:
        return 0
    if is_question(following.text):
        return 0
    if is_question(one.text):
        return 4
    if not is_ended(one.text) and (following.is_item or not one.is_item):
        return 3
    if one.block is following.block:
        return 3 if TURN.match(following.text) else 2
    return int(one.is_item and following.is_item)
