"""A document as its clauses, whatever kind of file it came from."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, a list item or a table row, on one page and word for word as the source has it."""

    text: str
    page: int | None = None
    header: str = ""
    """For a table row, its table's header row. Both are written `a | b | c`, with as many cells."""
    caption: str = ""
    """For a table row in a chunk, the lines that title its table."""

    @property
    def is_row(self) -> bool:
        """A table of names and values has no header."""
        return bool(self.header) or (
            " | " in self.text and "\n" not in self.text and not self.text.endswith(".")
        )


@dataclass(frozen=True, slots=True)
class Section:
    """The text between one heading or numbered clause and the next."""

    headings: tuple[str, ...]
    """The headings in force, outermost first, as printed."""
    clause: str | None
    """The whole nearest heading as printed, or the clause's number where it has no heading."""
    blocks: tuple[Block, ...]


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    """The title that the document gives itself, if any."""
    dated: date | None
    """The date of issue or revision that the document states, if any."""
    sections: tuple[Section, ...]
    warnings: tuple[str, ...] = ()
    designation: str = ""
    """Such as `SANS 10142-1`, from its cover or its running header."""
    scanned_pages: tuple[int, ...] = ()
    """Those that were read by OCR."""
