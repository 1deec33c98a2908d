"""A bill's lines in order, each resolved with its headings and with any line that it refers to."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from typing import TypeVar

from nexus.domain.estimating.bill import BillLine
from nexus.domain.estimating.matching.designations import Designations
from nexus.domain.estimating.matching.families import families_of, variant_of
from nexus.domain.estimating.matching.lexicon import Lexicon, Rules
from nexus.domain.estimating.matching.passage import MOST_CHARACTERS, Passage, Role, parse
from nexus.domain.estimating.matching.reading import Force, read
from nexus.domain.estimating.matching.references import (
    key_of,
    label_in,
    mention_in,
    with_ditto_spelt_out,
    with_label_first,
    without_verbs,
)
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

_MOST_CARRIED = 6
_BARE_DITTO = 4
"""Tokens in a ditto that changes nothing, with its punctuation."""
_POINTERS = ("the", "on", "to", "onto", "of")
_UNIT_IS_LENGTH = {"m": True, "each": False, "pair": False}


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Request:
    line: BillLine
    label: str
    passage: Passage
    headings: tuple[Passage, ...]
    """Innermost first."""
    wants: tuple[Want, ...]
    """One for each family that the line may mean."""
    plain: Want
    """The line read as no family, for products outside the vocabulary."""
    texts: tuple[str, ...]
    """The lines that it builds on, then its own words."""
    identity: str
    """A digest of every word that bears on it."""
    doubt: str | None
    host: "Request | None"
    """The line that it is an accessory for."""
    referred: tuple[Passage, ...]
    """The lines that it builds on."""
    unsupported: frozenset[str]
    """The families that only its headings suggest: its own words neither name nor describe them."""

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
        self._designations = Designations(lexicon.vocabulary.grammar.designated)
        self._last: Request | None = None
        self._before_last: Request | None = None
        self._by_item: dict[str, Request] = {}
        self._by_label: dict[str, Request] = {}
        self._heading = cache(lambda text: parse(text, lexicon, heading=True))
        self._heading_wants = cache(lambda headings, rules: wants_of_headings(headings, rules, lexicon))
        self._section_want = cache(
            lambda section, rules: want_of_heading(section, rules, lexicon, Force.HINT)
        )

    def resolve(self, line: BillLine) -> Request:
        text = with_label_first(
            without_verbs(with_ditto_spelt_out(line.description), self._lexicon.describes)
        )
        text, names = text[: MOST_CHARACTERS + 1], ""
        if len(text) <= MOST_CHARACTERS:
            text, names = self._designations.removed_from(text)
        reference = self._named_reference(text)
        passage = parse(reference.text, self._lexicon)
        if reference.earlier is None and reference.doubt is None:
            reference = self._reference_to_last(passage)
        elif "ditto" in passage.marks and not reference.same and self._last and self._last.host:
            # "Ditto, for item 2.2" is the last line's fitting, on another run.
            repeated = f"{self._last.passage.text}, {reference.text}"[-MOST_CHARACTERS:]
            passage = parse(repeated, self._lexicon) if len(passage.tokens) <= _BARE_DITTO else passage
        request = self._request(line, passage, reference)
        if reference.earlier is None and (run := self._run_in_heading(request) or self._run_for(request)):
            request = self._request(line, passage, replace(reference, earlier=run))
        if names:  # A person may choose differently for DB-A and DB-B.
            request = replace(request, identity=digest([request.identity, names]))
        if self._last and not (passage.heads or request.referred) and len(request.plain.unread) <= 1:
            # "Draw into sleeve" names nothing, so what it means depends on the line above it.
            request = replace(request, identity=digest([request.identity, self._last.identity]))
        self._before_last, self._last = self._last, request
        self._by_item[key_of(line.item)] = self._by_label[request.label] = request
        return request

    def _run_in_heading(self, request: Request) -> Request | None:
        """The line that a heading names for its accessories: "Terminations for the cable in B.1.01"."""
        mentions = (mention_in(heading.text[:MOST_CHARACTERS]) for heading in request.headings[:2])
        run = next((self._by_item.get(each.name) for each in mentions if each and each.is_item), None)
        return run if run and set(run.families) & set(request.wants[0].rules.family.hosts) else None

    def _run_for(self, request: Request) -> Request | None:
        """A fitting with no size belongs to the run above it, unless several runs stand there together."""
        last, before, want = self._last, self._before_last, request.wants[0]
        if last is None or not want.lacks or last.line.headings != request.line.headings:
            return None
        run = last.host or last
        is_one_of_several = (
            run is last and before and (before.families, before.headings) == (run.families, run.headings)
        )
        fits = run.wants[0].rules.name in want.rules.family.hosts and run.wants[0].rules.family.by_length
        return run if fits and "part" in want.demands and not is_one_of_several else None

    def _named_reference(self, text: str) -> _Reference:
        mention = mention_in(text)
        if mention is None:
            return _Reference(text)
        earlier = (mention.is_item and self._by_item.get(mention.name)) or (
            mention.is_label and self._by_label.get(mention.name)
        )
        if earlier:
            return _Reference(mention.rest, earlier, mention.same)
        lost = mention.same or not mention.is_label
        return _Reference(text, doubt=f"'{mention.words}' refers to no earlier line" if lost else None)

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

    def _request(self, line: BillLine, passage: Passage, reference: _Reference) -> Request:
        headings, section, earlier = self._headings(line), self._heading(line.section), reference.earlier
        label, opening = label_in(passage.text) or ("", "")
        passage.label_end = len(self._lexicon.tokeniser.tokens(opening))

        def want(family: str | None) -> Want:
            rules = self._lexicon.rules[family]
            own = want_of_line(passage, rules, self._lexicon)
            outer = self._surroundings(rules, headings, section, earlier)
            return reduce(partial(merged, lexicon=self._lexicon), outer, own)

        families = self._families(line, [passage, *headings, section], earlier, reference.same)
        plain = want(None)
        wants = tuple(map(want, families)) or (plain,)
        if wants[0].unread:
            rivals = map(want, _namesakes(passage, headings, families, self._lexicon))
            wants = (*(each for each in rivals if not (each.unread or each.lacks)), *wants)
        words = [
            [token for token in each.tokens if token not in PUNCTUATION] for each in (passage, *headings)
        ]
        trade = [token for token in section.tokens if token.isalpha() and len(token) > 1]
        return Request(
            line=line,
            label=label,
            passage=passage,
            headings=headings,
            wants=wants,
            plain=plain,
            texts=(*_ends(list(earlier.texts) if earlier else []), line.description),
            identity=digest([words, trade, earlier and earlier.identity]),
            doubt=reference.doubt
            or (earlier and earlier.doubt)
            or _doubt(passage, headings, wants, self._lexicon),
            referred=tuple(_ends([*earlier.referred, earlier.passage])) if earlier else (),
            unsupported=frozenset(() if earlier else _unsupported(passage, families, self._lexicon)),
            host=earlier and (earlier.host if reference.same else earlier),
        )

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
        found = families_of(layers, lexicon, by_length, after)
        if "extra_over" in own.marks and not own.heads and (fittings := _fittings(own, after, lexicon)):
            return fittings
        if by_length is False and all(lexicon.rules[name].family.by_length for name in found):
            found = (*_fittings(own, found, lexicon), *found)
        if earlier and own.heads:
            accessories = (name for family in after for name in sorted(lexicon.accessories[family]))
            shared = {name for head in own.heads for name in head.shared}
            return tuple(dict.fromkeys((*found, *(name for name in accessories if name in shared))))
        return found or after or tuple(sorted(own.cues))

    def _surroundings(
        self, rules: Rules, headings: tuple[Passage, ...], section: Passage, earlier: Request | None
    ) -> list[Want]:
        """Nearest first. A heading that stands between a line and the one it refers to outranks that line."""
        outer = [*self._heading_wants(headings, rules), self._section_want(section, rules)]
        if earlier:
            alike = (want for want in (*earlier.wants, earlier.plain) if want.rules is rules)
            new_headings = sum(heading not in earlier.headings for heading in headings)
            outer.insert(new_headings, handed_on(next(alike, earlier.wants[0]), rules, self._lexicon))
        return outer


def _fittings(passage: Passage, hosts: tuple[str, ...], lexicon: Lexicon) -> tuple[str, ...]:
    """The hosts' accessories that the passage describes without naming them: "extra over for four-way"."""
    accessories = (lexicon.rules[name] for host in hosts for name in sorted(lexicon.accessories[host]))
    return tuple(
        str(rules.name)
        for rules in accessories
        if rules.needs
        and rules.needs[0] not in (need for host in hosts for need in lexicon.rules[host].needs)
        and read(passage, rules, lexicon).gives(rules.needs[0])
    )


def _namesakes(
    passage: Passage, headings: tuple[Passage, ...], families: tuple[str, ...], lexicon: Lexicon
) -> list[str]:
    """Other families of the line's nouns, where no noun names one outright: a "plug" may be a socket."""
    heads = [head for each in (passage, *headings) for head in each.heads]
    if any(set(head.named) & set(families) and not head.shared for head in heads):
        return []
    shared = dict.fromkeys(name for head in passage.heads for name in head.shared if name not in families)
    return [name for name in shared if lexicon.rules[name].family.special <= (name in passage.cues)]


def _unsupported(passage: Passage, families: tuple[str, ...], lexicon: Lexicon) -> Iterator[str]:
    for name in families:
        rules = lexicon.rules[name]
        if not any(rules.kin & head.nouns for head in passage.heads):
            reading = read(passage, rules, lexicon)
            if not (any(map(reading.gives, rules.needs)) if rules.needs else reading.demands):
                yield name


def _stand(passage: Passage, wants: tuple[Want, ...], lexicon: Lexicon) -> str | None:
    """What the goods are to stand on, where the line describes it as though it were to be bought too."""
    if passage.marks & {"elsewhere", "existing"}:
        return None
    traits = {trait for want in wants for trait in want.rules.family.traits}
    for at, (clause, hits) in enumerate(zip(passage.clauses, passage.hits, strict=True)):
        if hits and clause.role is Role.SITING:
            described = passage.clauses[max(at - 2, 0)] is clause and passage.tokens[at - 1] not in _POINTERS
            for rules in (lexicon.rules[name] for name in lexicon.signal(hits[0][1]).named):
                if described and traits.intersection(rules.family.carries):
                    return rules.label
    return None


def _doubt(
    passage: Passage, headings: tuple[Passage, ...], wants: tuple[Want, ...], lexicon: Lexicon
) -> str | None:
    if stand := _stand(passage, wants, lexicon):
        return f"the line may include the {stand} as well"
    if any(len(each.text) > MOST_CHARACTERS for each in (passage, *headings)):
        return f"its wording runs past {MOST_CHARACTERS} characters"
    extra = any("extra_over" in each.marks for each in (passage, *headings[:1]))
    if extra and not any(want.rules.family.hosts for want in wants):
        return "an extra-over may be a difference in price and not a whole item"
    return None


def _ends(chain: list[T]) -> list[T]:
    """A chain cut to its two ends, so that a long run of dittos costs no more than a short one."""
    half = _MOST_CARRIED // 2
    return chain if len(chain) <= _MOST_CARRIED else chain[:half] + chain[-half:]


def digest(parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
