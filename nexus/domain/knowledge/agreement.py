"""Whether two sources that speak of the same thing say the same."""

import re
from collections import defaultdict
from decimal import Decimal
from enum import StrEnum

from nexus.domain.knowledge import terms
from nexus.domain.knowledge.figures import figures

_SAME_WORDING = 0.7
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b", re.IGNORECASE)
_FLOOR = (
    r"at least|min(?:imum)?|or (?:more|higher|above|better)|≥"
    r"|(?:no|not|never)(?: \w+){0,2} (?:less|lower|below|under)"
)
_CEILING = (
    r"at most|max(?:imum)?|or (?:less|lower|below)|≤"
    r"|(?:no|not|never)(?: \w+){0,2} (?:more|higher|greater|above|over|exceeds?)"
)

_Figures = dict[str, list[frozenset[Decimal]]]


class SecondSource(StrEnum):
    AGREES = "agrees"
    CONFLICTS = "conflicts"
    LACKING = "lacking"


def compare(first: str, second: str) -> SecondSource:
    """By the figures that both give, in any unit, and else by wording that is nearly the same."""
    ours, theirs = _by_measure(first), _by_measure(second)
    if shared := ours.keys() & theirs.keys():
        differ = any(not (_covers(ours[m], theirs[m]) or _covers(theirs[m], ours[m])) for m in shared)
        if differ or {bound(first), bound(second)} == {"floor", "ceiling"}:
            return SecondSource.CONFLICTS
        # "A 30 mA unit" confirms nothing about the 15 mA at which it must hold.
        is_mutual = _mostly_in(ours, theirs) and _mostly_in(theirs, ours)
        return SecondSource.AGREES if is_mutual else SecondSource.LACKING
    one, other = set(terms.stems(first)), set(terms.stems(second))
    if ours or theirs or len(one & other) < _SAME_WORDING * max(len(one), len(other)):
        return SecondSource.LACKING
    is_alike = len(_NEGATION.findall(first)) % 2 == len(_NEGATION.findall(second)) % 2
    if not is_alike or _bare_figures(first) != _bare_figures(second):
        return SecondSource.CONFLICTS
    # One different word may be "phase" for "neutral".
    return SecondSource.AGREES if one <= other or other <= one else SecondSource.LACKING


def _mostly_in(ours: _Figures, theirs: _Figures) -> bool:
    found = [_covers(theirs[m], [values]) for m in ours.keys() & theirs.keys() for values in set(ours[m])]
    return 2 * sum(found) > len(found)


def _by_measure(text: str) -> _Figures:
    found = defaultdict(list)
    for figure in figures(text):
        if figure.measure:
            found[figure.measure].append(figure.values)
    return found


def _bare_figures(text: str) -> set[frozenset[Decimal]]:
    """But for the number that opens a clause."""
    return {figure.values for figure in figures(text.lstrip("0123456789. "))}


def _covers(many: list[frozenset[Decimal]], few: list[frozenset[Decimal]]) -> bool:
    return all(any(one & other for other in many) for one in few)


def bound(text: str) -> str | None:
    """Whether its figures are all least values, or all greatest."""
    is_floor, is_ceiling = (
        re.search(rf"(?<!\w)(?:{way})(?!\w)", text, re.IGNORECASE) for way in (_FLOOR, _CEILING)
    )
    return None if bool(is_floor) == bool(is_ceiling) else "floor" if is_floor else "ceiling"
