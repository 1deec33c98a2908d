"""The titles that divide a bill, and that repeat from page to page."""

import re
from collections.abc import Iterable

from nexus.domain.phrases import plain
from nexus.readers.bill.marks import is_left_out_of_total
from nexus.readers.bill.words import row_words

DIVISION = re.compile(
    r"([A-Za-z]+)\b ?(?i:no|nr|number)?[ .:]*(\d+[A-Z]?|[A-Z]\d*|[IVX]+|(?i:one|two|three|four|five))\b"
)
CONTINUED = re.compile(r"[ ,:(\[–-]*\b(?:continued|cont|contd|cont['’]d|vervolg)\b[.)\] ]*$", re.IGNORECASE)
SUMMARY_OF = re.compile(r"(?i)^(?:\w+ )?summary ?[:–-] ?|[ :–-]+(?:(?:final|tender|price|bill) )?summary$")


def division(text: str) -> tuple[str, str] | None:
    """`("bill", "2")` for "BILL NO. 2: CABLES"."""
    found = DIVISION.match(text)
    return (found[1].lower(), found[2]) if found and row_words("section").equals(found[1]) else None


def is_summary_title(text: str) -> bool:
    return row_words("summary_title").within(text) and not is_left_out_of_total(text)


def project_title(titles: Iterable[str], sections: Iterable[str]) -> str:
    """The first title that names more than a part of the document."""
    parts = set(map(plain, sections))
    for printed in titles:
        title = SUMMARY_OF.sub("", printed)
        is_label = is_summary_title(title) or row_words("untitled").equals(title) or division(title)
        is_one_word_summary = title != printed and row_words("summary_kind").equals(title)
        if title and not (is_label or is_one_word_summary or (len(parts) > 1 and plain(title) in parts)):
            return title
    return ""


def masked(title: str) -> str:
    """The same on every page, whatever its page number."""
    return re.sub(r"\d+", "0", plain(title))
