"""Plain text: underlined and numbered headings, and paragraphs that may be wrapped by hand."""

import re
from collections.abc import Iterator, Sequence

from nexus.readers import limits
from nexus.readers.documents.numbering import DIVISION, LIST_MARKER, opening
from nexus.readers.documents.pieces import Heading, Paragraph, Piece, Reading, one_line, text_of


def read(content: bytes, source: str) -> Reading:
    text = text_of(content, source)
    return Reading([Paragraph(one_line(p)) for p in re.split(r"\n\s*\n", text) if p.strip()])
