"""Plain text: underlined and numbered headings, and paragraphs that may be wrapped by hand."""

import re
from collections.abc import Iterator, Sequence

from nexus.readers.documents.contents import contents
from nexus.readers.documents.headings import (
    UNNUMBERED_DEPTH,
    depth,
    is_numbered_heading,
    may_be_heading,
    reconsidered,
)
from nexus.readers.documents.numbering import Number, follows, opening, starts_item
from nexus.readers.documents.pieces import Heading, Paragraph, Piece, Reading, one_line, text_of

RULE = re.compile(r"\s*([-=~_*#^+])\1{2,}\s*")
FIELD = re.compile(r"[A-Z][\w .]{0,24}: ")
WRAP_WIDTHS = range(40, 133)
RAGGED_SHARE = 0.85
"""Of the width. A line that the next word would not have carried past it was ended on purpose."""


def read(content: bytes, source: str) -> Reading:
    lines = [line.rstrip() for line in text_of(content, source).replace("\f", "\n\n").split("\n")]
    worded = [at for at, line in enumerate(lines) if line and not RULE.fullmatch(line)]
    for listed in contents([one_line(lines[at]) for at in worded]):
        lines[worded[listed]] = ""
    return Reading(reconsidered(list(_pieces(lines))))


def _pieces(lines: Sequence[str]) -> Iterator[Piece]:
    found = list(_paragraphs(lines))
    underlines: dict[str, int] = {}
    last: Number = ()
    for (text, underline, is_apart), (after, *_) in zip(found, [*found[1:], ("", "", False)], strict=False):
        start = opening(text)
        if underline and may_be_heading(text, is_large=True):
            yield Heading(text, underlines.setdefault(underline, len(underlines) - UNNUMBERED_DEPTH))
        elif is_numbered_heading(text) or (is_apart and _heads_text(text, after, last)):
            yield Heading(text, depth(text))
        else:
            yield Paragraph(text)
            continue
        last = start.number if start else last


def _heads_text(text: str, after: str, last: Number) -> bool:
    """Capitals, or `2 Scope` in its turn and not followed by 3 as an item of a list would be."""
    if not after or not may_be_heading(text):
        return False
    start, following = opening(text), opening(after)
    if start is None:
        return text.isupper() and ":" not in text
    is_listed = following is not None and len(following.number) == 1
    return follows(start.number, last or ("0",)) and not is_listed and not start.is_doubtful


def _paragraphs(lines: Sequence[str]) -> Iterator[tuple[str, str, bool]]:
    """Each with the character that underlines it, and whether a blank line comes before it."""
    lengths = sorted(len(line) for line in lines if line and not RULE.fullmatch(line))
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    held: list[str] = []
    is_apart = True
    for line in (*lines, ""):
        rule = RULE.fullmatch(line)
        if held and (rule or not line or not _runs_on(held[-1], line, width)):
            yield one_line(" ".join(held)), rule[1] if rule and len(held) == 1 else "", is_apart
            held, is_apart = [], False
        if line and not rule:
            held.append(line)
        else:
            is_apart = True


def _runs_on(before: str, line: str, width: int) -> bool:
    is_full = width in WRAP_WIDTHS and len(before) + len(line.split()[0]) >= RAGGED_SHARE * width
    if starts_item(line, before, is_full=is_full) or FIELD.match(line) or "\t" in line.strip()[8:]:
        return False
    return is_full or (line.lstrip()[0].islower() and not before.endswith("."))
