"""The name that a person types to settle a line."""

import re
from collections import Counter
from collections.abc import Sequence

from nexus.readers.bill.lines import Line


def assign_keys(lines: Sequence[Line]) -> None:
    """The item number where that is unique; else `2/1.1` for the second section's; else with its row."""
    sections = {
        section: number
        for number, section in enumerate(dict.fromkeys(line.draft.section for line in lines), 1)
    }
    for line in lines:
        line.key = _printed(line)
    for line in _repeated(lines) if len(sections) > 1 else ():
        line.key = f"{sections[line.draft.section]}/{line.key}"
    for line in _repeated(lines):
        line.key = f"{line.key}@{_row(line)}"
    for number, line in enumerate(_repeated(lines), 1):
        line.key = f"{line.key}-{number}"


def _printed(line: Line) -> str:
    """Without spaces or brackets, which a shell would need quoted."""
    item, parent = line.entry.item, line.draft.parent_item
    if parent and not item:
        item = f"{parent}-{line.scope}"
    elif parent:
        item = parent.rstrip(".") + ("." if item.strip("().").isdigit() else "") + item.lstrip(".")
    return re.sub(r"[^\w./-]", "", item).strip("-.") or _row(line)


def _row(line: Line) -> str:
    place = line.entry.place
    return f"p{place.page}r{place.row}" if place.page else f"r{place.row}"


def _repeated(lines: Sequence[Line]) -> list[Line]:
    uses = Counter(line.key.lower() for line in lines)
    return [line for line in lines if uses[line.key.lower()] > 1]
