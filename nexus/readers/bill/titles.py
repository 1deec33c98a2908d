"""The titles that divide a bill, and that repeat from page to page."""

import re

from nexus.domain.phrases import plain
from nexus.readers.bill.words import row_words

DIVISION = re.compile(
    r"([A-Za-z]+)\b ?(?i:no|nr|number)?[ .:]*(\d+[A-Z]?|[A-Z]\d*|[IVX]+|(?i:one|two|three|four|five))\b"
)
CONTINUED = re.compile(r"[ ,:(\[–-]*\b(?:continued|cont|contd|cont['’]d|vervolg)\b[.)\] ]*$", re.IGNORECASE)


def division(text: str) -> tuple[str, str] | None:
    """`("bill", "2")` for "BILL NO. 2: CABLES"."""
    found = DIVISION.match(text)
    return (found[1].lower(), found[2]) if found and row_words("section").equals(found[1]) else None


def masked(title: str) -> str:
    """The same on every page, whatever its page number."""
    return re.sub(r"\d+", "0", plain(title))
