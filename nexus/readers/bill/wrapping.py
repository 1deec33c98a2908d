"""Makes whole the descriptions that run over several rows."""

import re
from collections.abc import Sequence
from itertools import pairwise

from nexus.readers.bill.entries import Entry, is_arithmetic, is_part

UNFINISHED = re.compile(r"(?:[,(&/+-]|\b(?:and|or|with|of|to|for|in|on|the|by|as|at|from|into|including|x))$")
LOWER_CASE = re.compile(r"[a-z]{2}|[a-z] |\([a-z]{4}")
MOST_ROWS = 12
NARROWEST_COLUMN = 30


def join_wrapped(entries: Sequence[Entry]) -> list[Entry]:
    habits = _Habits(entries)
    joined: list[Entry] = []
    for index, entry in enumerate(entries):
        if (
            joined
            and _may_join(joined[-1], entry)
            and habits.continues(joined[-1], entries[index - 1].text, entries[index : index + MOST_ROWS])
        ):
            joined[-1] = _join(joined[-1], entry)
        else:
            joined.append(entry)
    return joined


class _Habits:
    """How the person who typed this sheet numbers and wraps."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        numbered = [bool(entry.item) for entry in entries if entry.has_measure]
        self._numbers_lines = 2 * sum(numbered) > len(numbered)
        wrapped = sorted(
            len(first.text)
            for first, rest in pairwise(entries)
            if len(first.text) > NARROWEST_COLUMN
            and LOWER_CASE.match(rest.text)
            and _may_join(first, rest)
            and not rest.place.page
        )
        self._full_row_characters = 0.85 * wrapped[len(wrapped) // 2] if len(wrapped) > 1 else float("inf")

    def continues(self, first: Entry, last_row: str, rest: Sequence[Entry]) -> bool:
        entry = rest[0]
        if not entry.text:
            return first.is_bare and not entry.item
        if entry.has_measure and not self._numbers_lines and _has_sibling(rest):
            return bool(LOWER_CASE.match(entry.text)) and not LOWER_CASE.match(rest[1].text)
        if LOWER_CASE.match(entry.text) or first.text.count("(") > first.text.count(")"):
            return not (entry.item and _has_sibling(rest) and LOWER_CASE.match(rest[1].text))
        if entry.item:
            return first.text.endswith(",")
        is_full = (
            len(last_row) >= self._full_row_characters
            and not last_row.endswith(".")
            and not entry.text.isupper()
        )
        if UNFINISHED.search(first.text) or is_full:
            return True
        return bool(first.item) and first.is_bare and not first.is_emphasised and _ends_alone(rest)


def _may_join(first: Entry, entry: Entry) -> bool:
    if (first.item and entry.item) or not (first.is_bare or entry.is_bare) or not entry.follows(first):
        return False
    if len(first.joined) >= MOST_ROWS or first.row.hidden != entry.row.hidden or first.text.endswith(":"):
        return False
    if entry.text and (first.look[:4] != entry.look[:4] or is_part(entry.text)):
        return False
    return not is_arithmetic(first) and not is_arithmetic(entry)


def _has_sibling(rest: Sequence[Entry]) -> bool:
    return len(rest) > 1 and rest[1].has_measure and bool(rest[1].item) == bool(rest[0].item)


def _ends_alone(rest: Sequence[Entry]) -> bool:
    """Whether the rows after a numbered one lead to a single quantity, which must then be that item's."""
    for index, entry in enumerate(rest):
        if entry.item or (index and not entry.follows(rest[index - 1])):
            return False
        if entry.has_measure:
            return not _has_sibling(rest[index:])
    return False


def _join(first: Entry, rest: Entry) -> Entry:
    """The row with the quantity is the one that a rate is written on."""
    kept, other = (rest, first) if first.is_bare and not rest.is_bare else (first, rest)
    kept.item, kept.text, kept.look = first.item or rest.item, f"{first.text} {rest.text}".strip(), first.look
    kept.joined += [other.place, *other.joined]
    return kept
