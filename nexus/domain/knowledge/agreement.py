"""Whether two sources that speak of the same thing say the same."""

from collections import defaultdict
from decimal import Decimal
from enum import StrEnum

from nexus.domain.knowledge import terms
from nexus.domain.knowledge.cases import contradicts
from nexus.domain.knowledge.figures import figures, measured

_LIKE_WORDING, SAME_WORDING = 0.35, 0.6

_Figures = dict[str, list[frozenset[Decimal]]]


class SecondSource(StrEnum):
    AGREES = "agrees"
    CONFLICTS = "conflicts"
    LACKING = "lacking"


def compare(first: str, second: str) -> SecondSource:
    """By the figures that both give, in any unit, and else by wording that is nearly the same."""
    first, second = terms.unnumbered(first), terms.unnumbered(second)
    ours, theirs = _by_measure(first), _by_measure(second)
    if shared := ours.keys() & theirs.keys():
        if any(not (_covers(ours[m], theirs[m]) or _covers(theirs[m], ours[m])) for m in shared):
            return SecondSource.CONFLICTS
        if contradicts(first, second) or any(_is_shuffled(ours[m], theirs[m]) for m in shared):
            return (
                SecondSource.CONFLICTS
                if wording_shared(first, second) >= _LIKE_WORDING
                else SecondSource.LACKING
            )
        # "A 30 mA unit" confirms nothing about the 15 mA at which it must hold.
        is_mutual = _mostly_in(ours, theirs) and _mostly_in(theirs, ours)
        return SecondSource.AGREES if is_mutual else SecondSource.LACKING
    if ours or theirs or wording_shared(first, second) < SAME_WORDING:
        return SecondSource.LACKING
    if contradicts(first, second) or {f.values for f in figures(first)} != {
        f.values for f in figures(second)
    }:
        return SecondSource.CONFLICTS
    # One different word may change everything.
    one, other = set(terms.stems(first)), set(terms.stems(second))
    return SecondSource.AGREES if one <= other or other <= one else SecondSource.LACKING


def wording_shared(first: str, second: str) -> float:
    """The share of the longer text's words that the other has, figures aside."""
    one, other = (set(filter(str.isalpha, terms.stems(text))) for text in (first, second))
    return len(one & other) / max(len(one), len(other), 1)


def _is_shuffled(ours: list[frozenset[Decimal]], theirs: list[frozenset[Decimal]]) -> bool:
    """As when one gives 3.5 m for roads and 5.5 m for paths, and the other has them the other way round."""
    return len(ours) == len(theirs) and not all(one & other for one, other in zip(ours, theirs, strict=True))


def _mostly_in(ours: _Figures, theirs: _Figures) -> bool:
    found = [_covers(theirs[m], [values]) for m in ours.keys() & theirs.keys() for values in set(ours[m])]
    return 2 * sum(found) > len(found)


def _by_measure(text: str) -> _Figures:
    found = defaultdict(list)
    for figure in measured(text):
        found[figure.measure].append(figure.values)
    return found


def _covers(many: list[frozenset[Decimal]], few: list[frozenset[Decimal]]) -> bool:
    return all(any(one & other for other in many) for one in few)
