"""A bill's lines in order, each resolved with its headings and with any line that it refers to."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from nexus.domain.estimating.bill import BillLine
from nexus.domain.estimating.matching.describe import attributes_of
from nexus.domain.estimating.matching.families import families_of, variant_of
from nexus.domain.estimating.matching.lexicon import Lexicon, Rules
from nexus.domain.estimating.matching.passage import MOST_CHARACTERS, Passage, parse
from nexus.domain.estimating.matching.reading import Force
from nexus.domain.estimating.matching.tokens import PUNCTUATION
from nexus.domain.estimating.matching.want import (
    Want,
    handed_on,
    merged,
    want_of_heading,
    want_of_line,
    wants_of_headings,
)

T = TypeVar("T")

_MARK = r"[a-z]{1,3}[-.]?\d{0,3}[a-z]?|\d{1,3}[a-z]?"
_LABEL = re.compile(
    rf"\W*(?:(?:\w+ ){{0,2}}?(?:type|ref\.?|mark)\W{{1,3}}({_MARK})\b|([a-z]{{1,2}}\d{{0,2}})(?=\s*:|\s+[-–]\s))",
    re.I,
)
_REFERENCE = re.compile(
    r"\b(?:(?P<same>(?:all |same )?as(?: for| per| described in| in)?|similar to|ditto)|for|to|over|on)\s+"
    rf"(?:items?\s*(?:no\.?\s*)?(?P<item>[a-z]{{0,3}}\.?\d+(?:[./]\d+)*[a-z]?|\(?[a-z]\b\)?)"
    rf"|type\W{{1,3}}(?P<label>{_MARK})\b"
    r"|(?P<number>[a-z]{0,3}\d+(?:\.\d+)*)(?=,? +(?:but|above|except)\b))(?: above)?",
    re.I,
)
_DITTO_MARK = re.compile(r"^\s*(?:-?\s*do\b\.?\s*-?(?! not)|[\"”“〃]+(?!\w))", re.I)
_MOST_CARRIED = 6
_UNIT_IS_LENGTH = {"m": True, "each": False, "pair": False}


@dataclass(frozen=True, slots=True)
class Request:
    line: BillLine
    passage: Passage
    headings: tuple[Passage, ...]
    """Innermost first."""
    wants: tuple[Want, ...]
    """One for each family that the line may mean."""
    texts: tuple[str, ...]
    """The lines that it builds on, then its own words."""
    identity: str
    """A digest of every word that bears on it."""
    doubt: str | None
    host: "Request | None"
    """The line that it is an accessory for."""

    @property
    def families(self) -> tuple[str, ...]:
        return tuple(want.rules.name for want in self.wants if want.rules.name)

    @property
    def wording(self) -> str:
        above = (heading.text.strip().rstrip(":") for heading in reversed(self.headings))
        return ": ".join((*above, "; ".join(self.texts)))


@dataclass(frozen=True, slots=True)
class _Reference:
    text: str
    """The line without the words that name another."""
    earlier: Request | None = None
    same: bool = False
    doubt: str | None = None


class Resolver:
    """Give it the lines in the bill's order."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._last: Request | None = None
        self._by_item: dict[str, Request] = {}
        self._by_label: dict[str, Request] = {}
        self._heading = cache(lambda text: parse(text, lexicon, heading=True))
        self._heading_wants = cache(lambda headings, rules: wants_of_headings(headings, rules, lexicon))
        self._section_want = cache(
            lambda section, rules: want_of_heading(section, rules, lexicon, Force.HINT)
        )

    def resolve(self, line: BillLine) -> Request:
        text = _DITTO_MARK.sub("ditto ", line.description, count=1)
        label = _LABEL.match(text)
        if label and _REFERENCE.search(label[0]):
            label = None
        reference = self._named_reference(text)
        passage = parse(reference.text, self._lexicon)
        if reference.earlier is None and reference.doubt is None:
            reference = self._reference_to_last(passage)
        label_end = len(self._lexicon.tokeniser.tokens(label[0])) if label else 0
        request = self._last = self._request(line, passage, reference, label_end)
        self._by_item[_key(line.item)] = request
        if label:
            self._by_label[_key(label[1] or label[2])] = request
        return request

    def _named_reference(self, text: str) -> _Reference:
        found = _REFERENCE.search(text)
        if found is None:
            return _Reference(text)
        name = _key(found["label"] or found["item"] or found["number"])
        earlier = (self._by_label if found["label"] else self._by_item).get(name)
        if earlier is None:
            lost = found["same"] or found["item"]
            return _Reference(text, doubt=f"'{found[0]}' refers to no earlier line" if lost else None)
        return _Reference(f"{text[: found.start()]}, {text[found.end() :]}", earlier, bool(found["same"]))

    def _reference_to_last(self, passage: Passage) -> _Reference:
        marks, last = passage.marks, self._last
        if not marks & {"ditto", "for_last", "extra_over"}:
            return _Reference(passage.text)
        if last is None:
            lost = marks & {"ditto", "for_last"}
            return _Reference(
                passage.text, doubt="it refers to a line above, and there is none" if lost else None
            )
        if marks & {"for_last", "extra_over"}:
            return _Reference(passage.text, last.host or last)
        return _Reference(passage.text, last, same=True)

    def _headings(self, line: BillLine) -> tuple[Passage, ...]:
        """A heading that says "as above" or "extra over" keeps the headings that it replaces in force."""
        own = [self._heading(text) for text in reversed(line.headings)]
        last = self._last
        if last is None or last.line.section != line.section:
            return tuple(own)
        if last.line.headings == line.headings:
            return last.headings
        for depth, heading in enumerate(own, 1):
            if heading.marks & {"ditto", "for_last", "extra_over"}:
                carried = [each for each in last.headings if each not in own]
                return (*own[:depth], *_ends(carried), *own[depth:])
        return tuple(own)

    def _request(self, line: BillLine, passage: Passage, reference: _Reference, label_end: int) -> Request:
        headings, earlier = self._headings(line), reference.earlier
        if earlier and not earlier.line.needs_goods and not passage.marks & {"ditto", "for_last"}:
            earlier = None
        section = self._heading(line.section)
        families = self._families(line, [passage, *headings, section], earlier, reference.same)
        wants = tuple(
            self._want(self._lexicon.rules[family], passage, label_end, headings, section, earlier)
            for family in families or (None,)
        )
        doubt = reference.doubt or (earlier.doubt if earlier else None) or _doubt(passage, headings, wants)
        texts = (*_ends(list(earlier.texts)), line.description) if earlier else (line.description,)
        words = [
            [token for token in each.tokens if token not in PUNCTUATION] for each in (passage, *headings)
        ]
        identity = _digest([words, section.tokens, earlier and earlier.identity])
        host = earlier and (earlier.host if reference.same else earlier)
        return Request(line, passage, headings, wants, texts, identity, doubt, host)

    def _families(
        self, line: BillLine, layers: list[Passage], earlier: Request | None, same: bool
    ) -> tuple[str, ...]:
        lexicon, own = self._lexicon, layers[0]
        by_length = _UNIT_IS_LENGTH.get(lexicon.unit(line.unit))
        after = earlier.families if earlier else ()
        if earlier and same:
            named = families_of([own], lexicon, by_length, after)
            repeats = any(set(named) & want.rules.kin for want in earlier.wants)
            of_host = any(set(named) & set(want.rules.family.hosts) for want in earlier.wants)
            if not named or repeats or (of_host and not by_length):
                return tuple(dict.fromkeys(variant_of(family, [own], lexicon) for family in after))
        return families_of(layers, lexicon, by_length, after)

    def _want(
        self,
        rules: Rules,
        passage: Passage,
        label_end: int,
        headings: tuple[Passage, ...],
        section: Passage,
        earlier: Request | None,
    ) -> Want:
        outer = list(self._heading_wants(headings, rules))
        if earlier:
            source = next((want for want in earlier.wants if want.rules is rules), earlier.wants[0])
            new_headings = sum(heading not in earlier.headings for heading in headings)
            outer.insert(new_headings, handed_on(source, rules, self._lexicon))
        want = want_of_line(passage, rules, self._lexicon, label_end)
        for each in (*outer, self._section_want(section, rules)):
            want = merged(want, each, self._lexicon)
        return want


def fingerprint(request: Request, lexicon: Lexicon) -> str:
    """By meaning where the line was understood, and otherwise by its every word."""
    want, unit = request.wants[0], lexicon.unit(request.line.unit)
    understood = (
        len(request.wants) == 1
        and want.rules.needs
        and all(name in want.demands for name in want.rules.needs)
        and not (want.unread or request.doubt)
    )
    if not understood:
        return _digest([unit, request.identity])
    said = attributes_of(want.demands, Force.HINT)
    return _digest([unit, want.rules.name, said, sorted(want.context), _label(request.passage.text)])


def _label(text: str) -> str:
    """Two types in a luminaire schedule may differ in ways that the bill leaves out."""
    found = _LABEL.match(text)
    return _key(found[1] or found[2]) if found else ""


def _doubt(passage: Passage, headings: tuple[Passage, ...], wants: tuple[Want, ...]) -> str | None:
    if any(len(each.text) > MOST_CHARACTERS for each in (passage, *headings)):
        return f"its wording runs past {MOST_CHARACTERS} characters"
    extra = any("extra_over" in each.marks for each in (passage, *headings[:1]))
    if extra and not any(want.rules.family.hosts for want in wants):
        return "an extra-over may be a difference in price and not a whole item"
    return None


def _ends(chain: list[T]) -> list[T]:
    """A chain of references, cut to its two ends so that a long run of dittos costs no more than a short one."""
    half = _MOST_CARRIED // 2
    return chain if len(chain) <= _MOST_CARRIED else chain[:half] + chain[-half:]


def _key(name: str) -> str:
    return name.casefold().strip("(). ").replace("-", "")


def _digest(parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
