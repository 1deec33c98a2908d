"""A table's row, read with its header."""

import re
from collections.abc import Iterator, Sequence

from nexus.domain.knowledge.document import Block
from nexus.domain.knowledge.figures import UNIT, Figure, figures

_NO_UNIT_AFTER = "type|class|grade|phase|option|annex|method|zone|curve|column|group|model"
_WITH_UNIT = rf"(?!(?i:.*\b(?:{_NO_UNIT_AFTER})) \w$)(.+?)(?:,? +| *\()({UNIT}|R|mm²)\)?"


def labelled(row: Block) -> str:
    """`Table 4: Breaker: 63 A; Limit: 1.825 Ω`."""
    cells = "; ".join(f"{label}: {cell}" if label else cell for label, cell in _cells(row) if cell)
    return f"{row.caption}: {cells}" if row.caption else cells


def key_of(row: Block) -> str:
    """The first cell, by which a row is looked up."""
    return next(_cells(row))[1]


def is_row_for(row: Block, asked: Sequence[Figure]) -> bool | None:
    """Whether it is the row for the size or rating that is asked. None if rows are not picked that way."""
    keys = figures(key := key_of(row))
    if len(keys) != 1 or keys[0].text != key.replace("²", "2") or not keys[0].measure:
        return None
    # Electricians say "2.5 mm" for 2.5 mm².
    sizes = [f.readings for f in asked if f.unit == "mm" and keys[0].measure == "area"]
    wanted = sizes + [figure.values for figure in asked if figure.measure == keys[0].measure]
    return any(values & keys[0].values for values in wanted) if wanted else None


def _cells(row: Block) -> Iterator[tuple[str, str]]:
    """A unit that the header gives goes with the cell's figure."""
    for label, cell in zip(_split(row.header), _split(row.text), strict=False):
        if re.fullmatch(r"\d[\d .,]*", cell) and (found := re.fullmatch(_WITH_UNIT, label)):
            yield found[1], f"R{cell}" if found[2] == "R" else f"{cell} {found[2]}"
        else:
            yield label, cell


def _split(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)]
