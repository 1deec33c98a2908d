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
    """A line for each block, and one with no block for the header above each run of rows."""
    header = ""
    for block in blocks:
        if block.header and block.header != header:
            yield block.header, None
        header = block.header
        yield block.text, block


def written(blocks: Sequence[Block]) -> str:
    return "\n".join(line for line, _ in lines(blocks))


def labelled(row: Block) -> str:
    """`Breaker: 63 A; Limit: 1.825 Ω`."""
    cells = zip(_cells(row.header), _cells(row.text), strict=False)
    return "; ".join(f"{label}: {cell}" if label else cell for label, cell in cells if cell)


def heading_words(heading: str) -> list[str]:
    """Without its number, so that renumbering a document changes nothing that was embedded."""
    return _HEADING_WORD.findall(heading)


def _cells(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)]
