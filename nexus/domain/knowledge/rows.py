"""A table's row, read with its header."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from nexus.domain.knowledge import terms
from nexus.domain.knowledge.document import Block
from nexus.domain.knowledge.figures import UNIT, Figure, figures

_NO_UNIT_AFTER = "type|class|grade|phase|option|annex|method|zone|curve|column|group|model"
# Outside brackets only a symbol is a unit: "After hours" has none.
_WITH_UNIT = rf"(?!(?i:.*\b(?:{_NO_UNIT_AFTER})) \w$)(.+?)(?:,? +(?![a-z]{{3}})| *\()({UNIT}|R|mm²)\)?"
_ABOVE = "(?:over|above|more than|exceeding|>) ?#"
_UP_TO = "(?:up to(?: and including)?|not (?:exceeding|over|more than)|≤|<=) ?#"
_BANDS = {
    "#": "==",
    f"{_UP_TO}|# (?:or|and) (?:less|below|under)": "<=",
    "(?:under|below|less than|<) ?#": "<",
    _ABOVE: ">",
    "(?:from|at least|≥|>=) ?#|# ?[+]|# (?:or|and) (?:more|above|over|up)": ">=",
    "(?:from )?# ?(?:[-–]|to|up to) ?#|between # and #": ">= <=",
    f"{_ABOVE},? (?:and |but )?(?:{_UP_TO}|to #)": "> <=",
}
"""How a first cell may be worded, with # for each figure, and how a value must compare with each."""
_SIGNS = {"==": (0,), "<=": (-1, 0), "<": (-1,), ">": (1,), ">=": (0, 1)}
_FIGURES_ALONE = r"(?i)(?:[\d .,<>≤≥=–-]|up to|to|over|above|under|below)*\d"
_MOST_CELLS_SHOWN = 6


def labelled(row: Block, focus: Collection[str] = ()) -> str:
    """`Table 4: Breaker: 63 A; Limit: 1.825 Ω`. Of a wide row, only the columns that `focus` names."""
    cells, naming = list(_cells(row)), _naming_cells(row)
    fits = [len(set(terms.stems(label)).intersection(focus)) for label, _ in cells[naming:]]
    if len(cells) > _MOST_CELLS_SHOWN and any(fits):
        cells[naming:] = [cell for cell, fit in zip(cells[naming:], fits, strict=True) if fit == max(fits)]
    said = "; ".join(f"{label}: {cell}" if label else cell for label, cell in cells if cell)
    return ": ".join(filter(None, (row.caption, said if row.header else row.text)))


def key_of(row: Block) -> str:
    """The first cell, by which a row is looked up."""
    return next(_cells(row))[1]


def halves(row: Block) -> list[Block]:
    """Two narrower rows, each with the cells that name the row. Empty, if it has too few columns."""
    header, cells, naming = _split(row.header), _split(row.text), _naming_cells(row)
    if len(header) != len(cells) or len(cells) < naming + 2:
        return []
    middle = (naming + len(cells)) // 2
    return [
        replace(
            row,
            text=" | ".join(cells[:naming] + cells[part]),
            header=" | ".join(header[:naming] + header[part]),
        )
        for part in (slice(naming, middle), slice(middle, None))
    ]


def is_row_for(row: Block, asked: Sequence[Figure]) -> bool | None:
    """Whether it is the row for the size or rating that is asked. None if rows are not picked that way."""
    key = terms.folded(key_of(row)) if asked else ""
    ends = figures(key_of(row)) if key else []
    if not ends or not (measure := ends[-1].measure):
        return None
    for end in ends:
        key = key.replace(end.text.lower(), "#", 1)
    band = next((signs.split() for shape, signs in _BANDS.items() if re.fullmatch(shape, key)), None)
    # Electricians say "2.5 mm" for 2.5 mm².
    wanted = [max(f.readings) for f in asked if f.readings and f.unit == "mm" and measure == "area"]
    wanted += [value for figure in asked if figure.measure == measure for value in figure.values]
    if band is None or not wanted:
        return None
    return any(all(_is(value, sign, end) for sign, end in zip(band, ends, strict=True)) for value in wanted)


def _is(value: Decimal, sign: str, end: Figure) -> bool:
    return any(value.compare(limit) in _SIGNS[sign] for limit in end.values)


def _naming_cells(row: Block) -> int:
    """The first, and the second too if it is words, as a description beside a code is."""
    cells = _split(row.text)
    return 2 if len(cells) > 2 and re.search(r"[^\W\d_]{3}", cells[1]) else 1


def _cells(row: Block) -> Iterator[tuple[str, str]]:
    """A unit that the header gives goes with the cell's figure."""
    cells = _split(row.text)
    for label, cell in zip(_split(row.header) if row.header else [""] * len(cells), cells, strict=False):
        label, cell = label.replace("\\|", "|"), cell.replace("\\|", "|")
        if re.fullmatch(_FIGURES_ALONE, cell) and (found := re.fullmatch(_WITH_UNIT, label)):
            yield found[1], f"R{cell}" if found[2] == "R" else f"{cell} {found[2]}"
        else:
            yield label, cell


def _split(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row)]
