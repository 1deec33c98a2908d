"""Units of measure, converted only where the conversion is certain."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

EACH, PAIR, SUM, PERCENT = "each", "pair", "sum", "%"
_MULTIPLES = {"km": ("m", Decimal(1000)), "tonne": ("kg", Decimal(1000))}
_COUNTED = re.compile(r"(?:per|/)?\s*([1-9]\d{0,2}(?:[ ,]?\d{3})*(?![\d.,]))?\s*(.*)", re.DOTALL)


class Measure(NamedTuple):
    """`size` of `unit`: "100 m", or "km" as 1,000 m."""

    unit: str
    size: Decimal = Decimal(1)

    def __str__(self) -> str:
        return self.unit if self.size == 1 else f"{self.size:f} {self.unit}"

    def counted_in(self, other: "Measure") -> Decimal | None:
        """How many of `other` make one of this, or None if they measure different things."""
        return self.size / other.size if self.unit == other.unit else None


def _bare(spelling: str) -> str:
    return re.sub(r"[\s.]", "", spelling.casefold())


class Units:
    """Reads a unit however it is spelt. A spelling that it does not know stands for itself."""

    def __init__(self, spellings: Mapping[str, Sequence[str]]) -> None:
        self._names = {_bare(spelling): name for name, each in spellings.items() for spelling in each}

    def read(self, text: str) -> Measure:
        """A number alone counts items: "100" is 100 each, and no unit at all is one."""
        if name := self._names.get(_bare(text)):
            count, word = None, name
        else:
            parts = _COUNTED.fullmatch(" ".join(text.casefold().split()))
            count, word = parts.groups() if parts else (None, text)
        name = self._names.get(_bare(word), _bare(word)) or EACH
        unit, size = _MULTIPLES.get(name, (name, Decimal(1)))
        return Measure(unit, size * Decimal(re.sub(r"\D", "", count or "1")))
