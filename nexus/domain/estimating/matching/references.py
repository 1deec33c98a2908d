"""How a line names itself ("Type A") and other lines ("as item 2.3 but")."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_MARK = r"[a-z]{1,3}[-.]?\d{0,3}(?:/[a-z]{1,2}|[a-z])?|\d{1,3}[a-z]?"
_LABEL = re.compile(
    rf"\W*(?:(?:\w+ ){{0,2}}?(?:type|ref\.?|mark)\W{{1,3}}({_MARK})\b"
    r"|([a-z]{1,2}(?:\d{1,2}(?:e|em|[a-d])?)?)(?=\s*:|\s+[-–]\s))",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"\b(?:(?P<same>(?:all |same )?as(?: for| per| described in| in)?|similar to|ditto)"
    r"|for|to|over|on|(?:in|of|with|suit|under)(?= items?\b))\s+"
    r"(?:items?\s*(?:no\.?\s*)?(?P<item>[a-z]{0,3}[./-]?\d+(?:[./-]\d+)*[a-z]?|\(?[a-z]\b\)?)"
    rf"|type\W{{1,3}}(?P<label>{_MARK})\b"
    r"|(?P<bare>[a-z]{0,3}[./-]?\d+(?:[./-]\d+)*[a-z]?|\([a-z]\))"
    r"(?=,? +(?:but|above|except|only)\b))(?: above)?",
    re.IGNORECASE,
)
_BY_NUMBER_ALONE = re.compile(
    # Only a number that no size looks like, such as B.2.03 or 4.2.1, or one that ends the line after "as".
    r"\b(?:(?P<same>(?:all |same )?as(?: for| per| described in| in)?|similar to|ditto)"
    r"|for|to suit|to|on|in|of)\s+"
    r"(?P<item>[a-z]{1,2}(?:\.\d+|\d+[./]\d+)(?:\.\d+)*|\d+(?:\.\d+){2,}|(?(same)\d+\.\d+(?=\W*$)|(?!)))"
    r"\b(?: above)?",
    re.IGNORECASE,
)
_MATCHING = re.compile(r"^\s*matching\b", re.IGNORECASE)
_INSTRUCTION = re.compile(
    r"^\W*(supply|provide|furnish|procure)(?:, [a-z]+){0,4},? (?:and|&) ([a-z]+)\b"
    r"(?! (?:cable|wire|conductor))(?: (?:in|on|up|out|off)(?= an? ))?",
    re.IGNORECASE,
)
_CLOSING_LABEL = re.compile(rf"\((?:type|ref\.?|mark)\W{{1,3}}({_MARK})\)\W*$", re.IGNORECASE)
_DITTO_MARK = re.compile(r"^\s*[\"”“〃]+(?=[\s,]|$)")


@dataclass(frozen=True, slots=True)
class Mention:
    """Another line, named in this one."""

    words: str
    name: str
    is_label: bool
    is_item: bool
    """With `is_label` too, it may be either: "as L2 but"."""
    same: bool
    """True for "as", and false for "for": the line is an accessory to the other."""
    rest: str
    """The line without these words."""


def with_ditto_spelt_out(text: str) -> str:
    """A ditto mark as the word, and "Matching plug" as "Plug for last"."""
    text, matches = _MATCHING.subn("", _DITTO_MARK.sub(" ditto ", text, count=1))
    return f"{text} for last" if matches else text


def without_verbs(text: str, describes: Callable[[str], bool]) -> str:
    """Whatever follows "supply and" is a verb, though "wire", "strap" and "clip" also name goods.

    One that `describes` the goods, as "recess" does, is kept.
    """
    return _INSTRUCTION.sub(lambda found: f"{found[1]} {found[2] * describes(found[2])}", text, count=1)


def with_label_first(text: str) -> str:
    """A closing "(mark HB1)" as the opening "Type HB1:" that it stands for. "(type A)" may be a class."""
    found = _CLOSING_LABEL.search(text)
    if found is None or (found[0][1:5].casefold() == "type" and found[1].isalpha()) or found[1].isdigit():
        return text
    return f"Type {found[1]}: {text[: found.start()]}"


def label_in(text: str) -> tuple[str, str] | None:
    """The line's own label, and the opening words that give it."""
    found = _LABEL.match(text)
    return (key_of(found[1] or found[2]), found[0]) if found and not _REFERENCE.search(found[0]) else None


def mention_in(text: str) -> Mention | None:
    found = _REFERENCE.search(text) or _BY_NUMBER_ALONE.search(text)
    if found is None:
        return None
    groups = found.groupdict()
    return Mention(
        words=found[0],
        name=key_of(groups.get("label") or found["item"] or found["bare"]),
        is_label=not found["item"],
        is_item=not groups.get("label"),
        same=bool(found["same"]),
        rest=f"{text[: found.start()]}, {text[found.end() :]}",
    )


def key_of(name: str) -> str:
    return name.casefold().strip("(). ").replace("-", "")
