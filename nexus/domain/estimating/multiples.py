"""Totals that are for several of what the bill measures once."""

import re

from nexus.domain.phrases import plain

MULTIPLIES = "a total for several units"
"""The reason under which a reader skips such a row."""

_COUNT = (
    r"(?!1\b)(?:\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?: [a-z]+)?)"
)
_NOT_RATING = r"(?!(?:k?va?|kw|a|mm2?|to|and)\b)"
_SEVERAL = re.compile(
    rf"(?:^|\b(?:for|of|all|total|vir) ){_COUNT} (?:no )?{_NOT_RATING}(?:\w+ ){{0,2}}(?:[a-z]+s|eenhede)\b"
    rf"|\b(?:x ?|times |multipl\w+ (?:\w+ ){{0,2}}by ){_COUNT}\b|\b{_COUNT} (?:off|times)\b"
    r"|\b(?:number|no) of (?:units|houses|flats)\b"
)


def speaks_of_several(label: str) -> bool:
    """True of "Total for 24 units" and "Total x 24", and not of "Total for Bill 2 cables"."""
    return _SEVERAL.search(plain(label.replace("×", " x "))) is not None
