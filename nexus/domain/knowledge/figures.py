"""The numbers in a text, with their units, in a form that can be compared."""

import re
from dataclasses import dataclass
from decimal import Decimal
from unicodedata import normalize

from nexus.domain.number_words import SPELT, spelt_number

_PREFIXES = {"": "1", "m|milli": "1e-3", "k|K|kilo?": "1e3", "M|meg|mega": "1e6", "μ|micro": "1e-6"}
_METRIC = {
    "resistance": "\N{GREEK CAPITAL LETTER OMEGA}|\N{OHM SIGN}|[Oo]hms?",
    "voltage": "V(?:AC|DC|ac|dc)?|[Vv]olts?",
    "current": "A|[Aa]mp(?:ere)?s?",
    "power": "W|[Ww]atts?",
    "apparent power": "VA",
    "energy": "Wh",
    "frequency": "Hz|hertz",
    "length": "m|met(?:re|er)s?",
    "time": "s|sec(?:ond)?s?",
    "mass": "g|grams?",
}
_PERIODS = {
    "daily": "1 day",
    "weekly": "1 week",
    "monthly": "1 month",
    "yearly": "1 year",
    "annually": "1 year",
}
_PERIOD = re.compile(rf"\b(?:{'|'.join(_PERIODS)})\b", re.IGNORECASE)
_DAY_S = 86_400
_UNITS = [
    ("mm2|sq ?mm", "area", Decimal(1)),
    ("%|per ?cent", "share", Decimal(1)),
    ("° ?C", "temperature", Decimal(1)),
    ("N[·. ]?m", "torque", Decimal(1)),
    ("cm", "length", Decimal("0.01")),
    ("min(?:ute)?s?", "time", Decimal(60)),
    ("h|hours?", "time", Decimal(3_600)),
    ("days?", "time", Decimal(_DAY_S)),
    ("weeks?", "time", Decimal(7 * _DAY_S)),
    ("months?", "time", Decimal(30 * _DAY_S)),
    ("years?", "time", Decimal(360 * _DAY_S)),
    ("thousand", "", Decimal("1e3")),
    ("million", "", Decimal("1e6")),
    ("billion", "", Decimal("1e9")),
    *(
        (f"(?:{prefix})-?(?:{name})" if prefix else name, measure, Decimal(scale))
        for measure, name in _METRIC.items()
        for prefix, scale in _PREFIXES.items()
    ),
]
UNIT = "|".join(f"(?:{pattern})" for pattern, _, _ in _UNITS)
_FIGURE = (
    r"(?:(?P<rand>\bR ?)|(?P<minus>(?<![^\s(])[-−]))?"
    r"(?P<number>[1-9]\d{0,2}(?:[ ,]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*"
    rf"|\b(?i:{SPELT}))(?:[ -]?(?P<unit>{UNIT})(?!\w))?"
)


@dataclass(frozen=True)
class Figure:
    text: str
    readings: frozenset[Decimal]
    """As written, without its unit. `1,825` has two readings, and `8.6.7` has none."""
    unit: str
    measure: str
    """Such as "resistance". Empty where there is no unit."""
    scale: Decimal

    @property
    def values(self) -> frozenset[Decimal]:
        return frozenset(reading * self.scale for reading in self.readings)


def figures(text: str) -> list[Figure]:
    """In "207 to 253 V", both are volts."""
    plain, found = " ".join(normalize("NFKC", text).split()), list[Figure]()
    plain = _PERIOD.sub(lambda period: _PERIODS[period[0].lower()], plain)
    unit, next_start = "", len(plain)
    for each in reversed(list(re.finditer(_FIGURE, plain))):
        is_joined = re.fullmatch(r" ?(?:to|and|or|[-–]) ?", plain[each.end() : next_start])
        unit, next_start = each["unit"] or (unit if is_joined else ""), each.start()
        # "One" is as often a pronoun.
        if unit or each["number"].lower() != "one":
            found.append(_figure(each, unit))
    return found[::-1]


def measured(text: str) -> list[Figure]:
    """The figures that have a unit."""
    return [figure for figure in figures(text) if figure.measure]


def _figure(found: re.Match[str], unit: str) -> Figure:
    known = ((measure, scale) for pattern, measure, scale in _UNITS if re.fullmatch(pattern, unit))
    measure, scale = next(known, ("", Decimal(1))) if unit else ("", Decimal(1))
    if found["rand"]:
        measure, scale = "money", Decimal("1e6") if unit == "m" else Decimal(1) if measure else scale
    readings = frozenset(-reading if found["minus"] else reading for reading in _readings(found["number"]))
    return Figure(found[0], readings, unit, measure, scale)


def _readings(number: str) -> list[Decimal]:
    if not number[0].isdigit():
        return [Decimal(spelt_number(number) or 0)]
    digits = number.replace(" ", "")
    grouped = [digits.replace(",", "")] if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits) else []
    decimal = [digits.replace(",", ".")] if re.fullmatch(r"\d+([.,]\d+)?", digits) else []
    return list(map(Decimal, grouped + decimal))
