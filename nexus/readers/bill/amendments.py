"""Notes, anywhere in the file, that delete or change an item printed elsewhere."""

import re
from collections.abc import Iterator, Sequence

from nexus.readers.bill.lines import Line
from nexus.readers.bill.titles import division
from nexus.readers.bill.words import row_words
from nexus.readers.tables.grid import Sheet

_NUMBER = r"[a-z]{0,3}[./-]?\d+(?:[./]\d+)*[a-z]?\b"
NUMBER_OR_RANGE = re.compile(rf"({_NUMBER})(?: ?(?:to|[-–]) ?(?:item )?({_NUMBER}))?")
ITEMS = re.compile(
    rf"\bitems? (?:nos?\.? ?)?({_NUMBER}(?:(?:,? and |, ?| & | to | ?[-–] ?)(?:item )?{_NUMBER})*)"
)
SENTENCE_END = re.compile(r";|(?<![Nn]o)(?<![Nn]os)\. (?=[A-Z])")
LONGEST_QUOTATION = 120


def settle_amendments(lines: Sequence[Line], sheets: Sequence[Sheet]) -> None:
    for sheet, note in _notes(lines, sheets):
        for line in _named(note, sheet, lines):
            line.doubt = line.doubt or (
                f"A note may delete or change this row: '{note[:LONGEST_QUOTATION]}'. Price it or exclude it."
            )


def _notes(lines: Sequence[Line], sheets: Sequence[Sheet]) -> Iterator[tuple[str | None, str]]:
    places = (line.entry.place for line in lines if line.entry.has_measure)
    taken = {(place.sheet, place.page, place.row) for place in places}
    for sheet in sheets:
        for row in () if sheet.hidden else sheet.rows:
            if (sheet.name, row.page, row.number) not in taken:
                text = " ".join(filter(None, map(row.text, range(len(row.cells)))))
                notes = filter(row_words("amends").within, SENTENCE_END.split(text))
                yield from ((sheet.name, note.strip()) for note in notes)


def _named(note: str, sheet: str | None, lines: Sequence[Line]) -> list[Line]:
    """Where sheets share an item number, a note that names no bill means the item on its own sheet."""
    cited = {division(note[word.start() :]) for word in re.finditer(r"\b[A-Za-z]", note)} - {None}
    within = [line for line in lines if division(line.draft.section) in cited] if cited else []
    listed = ITEMS.findall(note.lower())
    if not listed:
        return within if row_words("ends_section").within(note) else []
    own = [line for line in lines if line.entry.place.sheet == sheet]
    named: list[Line] = []
    for first, last in NUMBER_OR_RANGE.findall(" ".join(listed)):
        named += _span(within, first, last) or _span(own, first, last) or _span(lines, first, last)
    return named


def _span(lines: Sequence[Line], first: str, last: str) -> Sequence[Line]:
    found = [
        at for at, line in enumerate(lines) if _is_under(line, first) or (last and _is_under(line, last))
    ]
    return lines[found[0] : found[-1] + 1] if last and found else [lines[at] for at in found]


def _is_under(line: Line, number: str) -> bool:
    """Item 2 holds 2.1, and its own "a)" and "Supply" rows."""
    parent, item = line.draft.parent_item.lower().rstrip("."), line.entry.item.lower().strip("().")
    return number in (parent, parent + item) or f"{item}.".startswith(f"{number}.")
