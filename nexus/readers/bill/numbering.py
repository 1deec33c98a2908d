"""Item numbers, and which stands under which."""

import re
from functools import lru_cache
from typing import NamedTuple

MARKER = re.compile(r"\(\w{1,4}\)|[a-z]{1,4}[.)]?|\w{1,2}\)|\.\d\d?")
ROMAN = re.compile(r"[ivx]+")


class ItemNumber(NamedTuple):
    parts: tuple[int | str, ...] = ()
    style: str = ""
    """Numbers of one style are one series. `(a)` and `(ii)` are markers, which start afresh anywhere."""

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def is_marker(self) -> bool:
        return self.style.startswith("marker")

    def contains(self, other: "ItemNumber") -> bool:
        depth = len(self.parts)
        return 0 < depth < len(other.parts) and other.parts[:depth] == self.parts

    def precedes(self, other: "ItemNumber") -> bool:
        """Whether `other` comes after everything that this number contains."""
        for mine, theirs in zip(self.parts, other.parts, strict=False):
            if mine != theirs:
                return mine < theirs if isinstance(mine, int) and isinstance(theirs, int) else True
        return False

    def is_beside(self, other: "ItemNumber") -> bool:
        return bool(self) and self.style == other.style and self.parts[:-1] == other.parts[:-1]


@lru_cache(maxsize=4096)
def item_number(item: str) -> ItemNumber:
    parts: list[int | str] = [
        int(part) if part.isdigit() else part for part in re.findall(r"[0-9]{1,9}|[a-z]+", item.lower())
    ]
    if not parts:
        return ItemNumber()
    if MARKER.fullmatch(item):
        kind = "digit" if isinstance(parts[0], int) else "roman" if ROMAN.fullmatch(parts[0]) else "letter"
        return ItemNumber(tuple(parts), f"marker {kind}")
    while len(parts) > 1 and parts[-1] == 0:
        parts.pop()
    return ItemNumber(tuple(parts), "digit" if isinstance(parts[0], int) else "letter")


def restore_zero(item: str, previous: str) -> str:
    """A spreadsheet stores item 1.10 as 1.1. Only its place after 1.9 shows what was meant."""
    before = re.fullmatch(r"(\d+)\.(\d+)", previous)
    if before:
        following = f"{before[1]}.{int(before[2]) + 1:0{len(before[2])}}"
        if following.rstrip("0") == item:
            return following
    return item
