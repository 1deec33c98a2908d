"""A piece of one clause: what a search finds and an answer cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from nexus.domain.knowledge.document import Block

Window = tuple[Block, ...]
"""As much of one page as the embedder reads at once."""

_HEADING_WORD = re.compile(r"(?<!\S)[^\s\d]*[^\W\d_][^\s\d]*(?!\S)")


@dataclass(frozen=True, slots=True)
class Chunk:
    headings: tuple[str, ...]
    clause: str | None
    topic: str
    """The words of the nearest headings, which the models read before each window."""
    overlap: tuple[Block, ...]
    """The end of the clause's previous chunk, where it is embedded."""
    windows: tuple[Window, ...]

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (*self.overlap, *chain.from_iterable(self.windows))

    @property
    def text(self) -> str:
        return written(self.blocks)

    @property
    def window_texts(self) -> list[str]:
        return [self.on_topic(written(window)) for window in self.windows]

    def on_topic(self, text: str) -> str:
        return f"{self.topic}\n{text}" if self.topic else text


def lines(blocks: Sequence[Block]) -> Iterator[tuple[str, Block | None]]:
    """A line for each block, and lines with no block for the caption and header above each run of rows."""
    above = ("", "")
    for block in blocks:
        if (block.caption, block.header) != above:
            above = block.caption, block.header
            yield from ((line, None) for line in above if line)
        yield block.text, block


def written(blocks: Sequence[Block]) -> str:
    return "\n".join(line for line, _ in lines(blocks))


def heading_words(heading: str) -> list[str]:
    """Without its number, so that renumbering a document changes nothing that was embedded."""
    return _HEADING_WORD.findall(heading)
