"""Finds a table of contents, which would otherwise match every question that a heading does."""

import re
from collections.abc import Sequence

from nexus.readers.documents.numbering import DIVISION, Number, follows, heading_number

TITLE = re.compile(
    r"(?:table of )?(?:contents|clauses)(?: \(\w+\))?(?: page)?|index|inhoud(?:sopgawe)?", re.IGNORECASE
)
PAGE = r"(?:\d{1,4}|[ivx]{1,5}|[A-Z\d]{1,2}-\d{1,3})"
PAGED = re.compile(rf"[.·…_\s]{PAGE}$")
LEADER = re.compile(rf"[.·…] ?[.·…] ?[.·…]\s*{PAGE}$")
NOT_LETTERS = re.compile(r"^\W*[A-Z]?[\d.]+|[\W\d_]+")
KEY_LETTERS = 12
FEWEST_ENTRIES = 3
LONGEST_WRAP = 2


def contents(lines: Sequence[str]) -> set[int]:
    """The places of its lines. Entries must recur further on, which a packing list's do not."""
    starts = [at for at, line in enumerate(lines) if TITLE.fullmatch(line) or _has_leader(line)]
    last_seen = {key: at for at, line in enumerate(lines if starts else ()) if (key := _key(line))}
    found: set[int] = set()
    done = 0
    for start in starts:
        if start < done:
            continue
        entries = _entries(lines, start, last_seen)
        done = entries[-1] + 1 if entries else start
        recurring = sum(last_seen.get(_entry_key(lines[at]), 0) >= done for at in entries)
        if len(entries) >= FEWEST_ENTRIES and recurring * 2 >= len(entries):
            found.update(range(start, done))
    return found


def _entries(lines: Sequence[str], start: int, last_seen: dict[str, int]) -> list[int]:
    """Only under a title may entries lack page numbers. They end where one of them comes again."""
    needs_page = not TITLE.fullmatch(lines[start]) or any(map(_is_paged, lines[start + 1 : start + 4]))
    entries: list[int] = []
    listed: set[tuple[Number, str]] = set()
    for at in range(start, len(lines)):
        line, last = lines[at], entries[-1] if entries else start
        number, key = heading_number(line), _entry_key(line)
        if at - last > LONGEST_WRAP + 1 or ((number, key) in listed and not _is_paged(line)):
            break
        before = heading_number(lines[last])
        is_next = follows(number, before) or bool(DIVISION.match(line))
        is_like_rest = not needs_page and (number or not before)
        if (_is_paged(line) or is_like_rest) and (last_seen.get(key, 0) > at or is_next or _has_leader(line)):
            entries.append(at)
            listed.add((number, key))
    return entries


def _is_paged(line: str) -> bool:
    return bool(PAGED.search(line[-16:]))


def _has_leader(line: str) -> bool:
    return bool(LEADER.search(line[-16:]))


def _entry_key(line: str) -> str:
    return _key(PAGED.sub("", line))


def _key(line: str) -> str:
    return NOT_LETTERS.sub("", line[:60]).lower()[:KEY_LETTERS]
