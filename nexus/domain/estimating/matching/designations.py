"""The names that a bill gives to places, boards and drawings. Their figures say nothing of the goods."""

import re
from collections.abc import Sequence

_ENDS = r"(?=\s*(?:$|[;:)]|[,.](?!\d)|[-–] )| (?:to|and|from|in|at|on)\b)"
_NAME = rf"(?:[A-Z]{{1,2}}[-/]?\d{{1,2}}{_ENDS}|\d{{1,3}}{_ENDS}|[A-Z]\b(?![-/&+.]\w| ?[&+]))"
_BOARD = r"\b[A-Z]{0,2}DB(?:[-/](?!\d+[AWP]\b)[A-Z\d]{1,4}\b)"
_ROUTE = re.compile(rf"(?:\bfrom )?{_BOARD}? to {_BOARD}?")
_BOARD_NAME = re.compile(_BOARD)
_DRAWING = re.compile(
    r"\b(?:drawing|dwg|drg|clause|sheet|detail)s?\.? (?:no\.? ?)?[a-z]{0,4}[-/]?\d+(?:[-/.]\w+)+"
    r"(?: rev\.? \w{1,2}\b)?"
    r"|\b(?:drawing|dwg|drg)s?\.? (?:no\.? ?)?[a-z]{0,4}[-/]?\d+\b(?: rev\.? \w{1,2}\b)?"
    r"|\b\d+(?:st|nd|rd|th) floor",
    re.IGNORECASE,
)


class Designations:
    def __init__(self, places: Sequence[str]) -> None:
        self._place = re.compile(
            rf"\b((?i:{'|'.join(map(re.escape, places)) or '$^'}))s? (?:No\.? ?)?{_NAME}"
        )

    def removed_from(self, text: str) -> tuple[str, str]:
        """The text without them, and what they were. "DB-K1" stays a DB, and "Feeder F3" a feeder."""
        found: list[str] = []
        steps = ((_ROUTE, ""), (_BOARD_NAME, "DB"), (_DRAWING, ""), (self._place, r"\1"))
        for pattern, kept in steps:
            found += (match[0] for match in pattern.finditer(text))
            text = pattern.sub(kept, text)
        return text, " ".join(found).casefold()
