"""Texts that read alike and are about different things, or say opposite things."""

import re
from itertools import pairwise

from nexus.domain.knowledge import terms
from nexus.domain.knowledge.figures import measured

_CASES = (
    ("copper", "alumini?um"),
    ("(?:single|1)[- ]phase", "(?:three|3)[- ]phase"),
    ("neutral", "earth(?:ing|ed)?", "(?:phase|live) (?:conductor|wire)"),
    ("indoor", "outdoor"),
)
"""What is said of one of each group is not said of the others."""
_CHOICES = (
    ("single[- ]pole", "(?:double|two)[- ]pole", "(?:triple|three)[- ]pole", "four[- ]pole"),
    ("black", "blue", "brown", "green", "grey", "orange", "red", "white", "yellow"),
    ("flush", "surface"),
    ("in series", "in parallel"),
    ("before", "after"),
    ("including", "except|excluding"),
)
"""To require one of each group is to contradict the others."""

_FLOOR = (
    r"at least|min(?:imum)?|or (?:more|higher|above|better)|≥"
    r"|(?:no|not|never)(?: \w+){0,2} (?:less|lower|below|under)"
)
_CEILING = (
    r"at most|max(?:imum)?|or (?:less|lower|below)|≤"
    r"|(?:no|not|never)(?: \w+){0,2} (?:more|higher|greater|above|over|exceed(?:s|ing)?)"
)
_NEGATION = r"\b(?:not|no|never|cannot|prohibit\w*|forbid\w*)\b|n['’]t\b"
_NO_CASE = frozenset(("table", "note", "figure", "edition", "page", "step", "ip", "ipx"))


def is_other_case(one: str, other: str) -> bool:
    """Copper and not aluminium, zone 2 and not zone 1, F12 and not F21."""
    ours, theirs = _labels(one), _labels(other)
    return _differ(_CASES, one, other) or any(not ours[key] & theirs[key] for key in ours.keys() & theirs)


def contradicts(one: str, other: str) -> bool:
    """Leaving figures aside: one denies, reverses a limit, or chooses otherwise."""
    ours, theirs = ({re.sub(r"\d+", "", code): code for code in terms.codes(text)} for text in (one, other))
    return (
        denies(one) != denies(other)
        or {bound(one), bound(other)} == {"floor", "ceiling"}
        or _differ(_CHOICES, one, other)
        or any(
            not (terms.mentions(other, ours[k]) or terms.mentions(one, theirs[k]))
            for k in ours.keys() & theirs
        )
    )


def subject_of(text: str) -> str:
    """The rule, without the choices that another source could make otherwise."""
    return re.sub(rf"\b(?:{'|'.join(member for group in _CHOICES for member in group)})\b", "", _rule(text))


def denies(text: str) -> bool:
    """A limit is no denial, although it says "shall not exceed"."""
    return (
        re.search(_NEGATION, re.sub(rf"\b(?:{_FLOOR}|{_CEILING})\b|\bno\. ?\d", "", _rule(text))) is not None
    )


def bound(text: str) -> str | None:
    """Whether its figures are all least values, or all greatest."""
    is_floor, is_ceiling = (
        re.search(rf"(?<!\w)(?:{way})(?!\w)", text, re.IGNORECASE) for way in (_FLOOR, _CEILING)
    )
    return None if bool(is_floor) == bool(is_ceiling) else "floor" if is_floor else "ceiling"


def _rule(text: str) -> str:
    """What follows "unless" is only a condition."""
    return re.split(r"\b(?:unless|except)\b", terms.folded(text))[0]


def _differ(groups: tuple[tuple[str, ...], ...], one: str, other: str) -> bool:
    def named(group: tuple[str, ...], text: str) -> set[str]:
        return {member for member in group if re.search(rf"\b(?:{member})s?\b", text, re.IGNORECASE)}

    return any((ours := named(g, one)) and (theirs := named(g, other)) and not ours & theirs for g in groups)


def _labels(text: str) -> dict[str, set[str]]:
    """The whole numbers with no unit that follow each word."""
    amounts = {terms.words(figure.text)[0] for figure in measured(text)}
    found: dict[str, set[str]] = {}
    for label, number in pairwise(terms.words(text)):
        is_label = label.isalpha() and label not in _NO_CASE and (terms.stem(label) or len(label) == 1)
        if is_label and number.isdigit() and number not in amounts:
            found.setdefault(label, set()).add(number)
    return found
