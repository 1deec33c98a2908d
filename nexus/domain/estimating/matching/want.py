"""What a line asks for, once its own words, the line it refers to and its headings are put together."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from nexus.domain.estimating.matching.families import families_of
from nexus.domain.estimating.matching.lexicon import Lexicon, Rules
from nexus.domain.estimating.matching.passage import Clause, Passage, Role
from nexus.domain.estimating.matching.phrases import Short, is_number
from nexus.domain.estimating.matching.reading import Demand, Force, Reading, Word, read
from nexus.domain.estimating.matching.tokens import OPEN
from nexus.domain.estimating.matching.values import Agreement, agreement, is_kind_of, narrowest

_DENIAL = re.compile(r"un(?!der)[a-z]{3,}ed|non-?[a-z]{3,}")
_PLACE = re.compile(r"[^:,\d]{1,40}:(?= +\S)")

_SHORT_HEADING = 6
"""A heading of so few tokens that names nothing is there to qualify the goods, and is no prose."""
_SHORTEST_WORD = 4
"""Anything shorter may be the code for a property."""

MOST_WORDS = 40
"""A long run of dittos hands on no more unexplained words than this."""


@dataclass(frozen=True, eq=False)
class Want:
    """A line read as one family."""

    rules: Rules
    demands: Mapping[str, Demand]
    unread: tuple[str, ...] = ()
    """Words that were not understood and may decide the item. A sure product must hold them too."""
    context: tuple[str, ...] = ()
    """Other unexplained words. They choose between products that are otherwise alike."""
    undecided: frozenset[str] = frozenset()
    """Attributes to which the line itself gives several values."""
    passed: frozenset[str] = frozenset()
    """Words that were let pass as harmless."""
    strange: frozenset[str] = frozenset()
    """Unread words that look like a place, a use or a trade name, and not like a property or a thing."""

    def asks(self, attribute: str) -> bool:
        return attribute in self.demands and self.demands[attribute].force > Force.HINT

    @cached_property
    def lacks(self) -> tuple[str, ...]:
        """The attributes that its family needs and the line does not give."""
        return tuple(names[0] for names in self.rules.needs if not any(map(self.asks, names)))


def want_of_line(passage: Passage, rules: Rules, lexicon: Lexicon) -> Want:
    reading = read(passage, rules, lexicon)
    place_end = _place_end(passage, lexicon) if rules.name else 0
    any_brand = "or_equal" in passage.marks

    remarks = _remarks(reading, passage, lexicon) if rules.name and OPEN in passage.tokens else set()

    def decides(word: Word) -> bool:
        if passage.clauses[word.at] in remarks:
            return False
        if any_brand and (word.brand or not (word.text.isalpha() or is_number(word.text))):
            return False
        if passage.clauses[word.at].lists_work or word.at < place_end:
            return word.decisive or (word.noun and word.at >= place_end and word.role <= Role.INCLUDING)
        if word.role is Role.SUITING and rules.name:
            of_itself = passage.clauses[word.at] not in reading.about_others
            return word.decisive or (of_itself and not word.text.isalpha())
        return word.decisive or word.role <= Role.SUITING

    words = [word for word in reading.words if word.role < Role.ELSEWHERE]
    undecided = frozenset(
        name
        for name, demand in reading.demands.items()
        if len(demand.values) > 1 and demand.force >= Force.IMPLIED
    )
    unread = _texts(word for word in words if decides(word))
    if reading.named_aside:
        opening = zip(passage.tokens, passage.clauses, strict=True)
        unread += tuple(
            token
            for token, clause in opening
            if clause is passage.clauses[0] and clause.role is Role.MAIN and token.isalpha()
        )
    context = _texts(word for word in words if not decides(word))
    strange = frozenset(word.text for word in words if _is_strange(word, reading, passage, lexicon))
    return Want(rules, reading.demands, unread, context, undecided, reading.passed, strange)


def _is_strange(word: Word, reading: Reading, passage: Passage, lexicon: Lexicon) -> bool:
    """A word that follows the name in its clause may be the thing itself, as in "conduit spring"."""
    name_at, text = reading.name_at, word.text
    if name_at is None or word.role is not Role.MAIN or lexicon.tokeniser.knows(text):
        return False
    beside = passage.clauses[word.at] is passage.clauses[name_at]
    is_placed = beside == (word.at < name_at)
    return is_placed and len(text) >= _SHORTEST_WORD and not _may_be_a_property(word, lexicon)


def _may_be_a_property(word: Word, lexicon: Lexicon) -> bool:
    text, grammar = word.text, lexicon.vocabulary.grammar
    if word.decisive or word.brand or not text.isalpha() or type(text) is Short or text in grammar.properties:
        return True
    describes = lexicon.describes(text)
    return describes or text.endswith(grammar.property_endings) or text.startswith(grammar.property_openings)


def _remarks(reading: Reading, passage: Passage, lexicon: Lexicon) -> set[Clause]:
    """Brackets of several words that say what the goods serve: "50 mm² (air scour blowers)"."""
    sizes = Counter(clause for clause in passage.clauses if clause.bracketed and clause.role is Role.MAIN)
    telling = (word for word in reading.words if _may_be_a_property(word, lexicon))
    # The opening bracket is a token of its clause, and a place may follow in a clause of its own.
    routes = {clause for clause in sizes if _leads_to_a_place(clause, passage)}
    wordy = {clause for clause, size in sizes.items() if size > 2} - reading.about_others
    return (routes | wordy) - {passage.clauses[word.at] for word in telling}


def _leads_to_a_place(clause: Clause, passage: Passage) -> bool:
    pairs = pairwise(passage.clauses)
    return any(one is clause and after.bracketed and after.role is Role.SITING for one, after in pairs)


def _place_end(passage: Passage, lexicon: Lexicon) -> int:
    """The length of a few words before a colon, which say where the item goes: "Wash bay: 12 way"."""
    place = _PLACE.match(passage.text)
    return len(lexicon.tokeniser.tokens(place[0])) if place else 0


def wants_of_headings(headings: Sequence[Passage], rules: Rules, lexicon: Lexicon) -> tuple[Want, ...]:
    """A heading about another kind of thing counts for less, and so do the headings under it."""
    wants, inherited = [], Force.STATED
    for passage in reversed(headings):
        most, named = inherited, set(families_of([passage], lexicon))
        if named & rules.kin:
            most = inherited = Force.STATED
        elif named and rules.name:
            inherited = Force.IMPLIED
            most = Force.IMPLIED if named & set(rules.family.hosts) else Force.HINT
        wants.append(want_of_heading(passage, rules, lexicon, most))
    return tuple(reversed(wants))


def want_of_heading(passage: Passage, rules: Rules, lexicon: Lexicon, most: Force) -> Want:
    """Prose is let pass, unless it holds a word that the vocabulary marks as decisive."""
    reading = read(passage, rules, lexicon, heading=True)
    demands = {
        name: Demand(demand.values, Force.HINT if demand.force is Force.ASIDE else min(demand.force, most))
        for name, demand in reading.demands.items()
    }
    words = [word for word in reading.words if word.role <= Role.SUITING]
    decides = [
        word
        for word in words
        if most is Force.STATED
        and (word.decisive or (word.brand and "or_equal" not in passage.marks))
        and (word.role is Role.MAIN or passage.clauses[word.at] not in reading.about_others)
    ]
    if most is Force.STATED and rules.name and not passage.heads and len(passage.tokens) <= _SHORT_HEADING:
        decides += [word for word in words if word.role is Role.MAIN and word.text in lexicon.features]
    if most is Force.STATED and rules.name and len(passage.tokens) <= _SHORT_HEADING:
        decides += [word for word in words if word.role is Role.MAIN and _DENIAL.fullmatch(word.text)]
    if most is Force.HINT and rules.name:
        return Want(rules, demands)
    return Want(rules, demands, _texts(decides), _texts(words), passed=reading.passed)


def handed_on(earlier: Want, rules: Rules, lexicon: Lexicon) -> Want:
    """What a line of the family `rules` takes from a line that it refers to."""
    if earlier.rules.name in rules.kin or earlier.rules is rules:
        return earlier
    related = {earlier.rules.name, *earlier.rules.family.hosts} & set(rules.family.hosts)
    most = Force.IMPLIED if related else Force.HINT
    demands = {
        name: Demand(demand.values, min(demand.force, most))
        for name, demand in earlier.demands.items()
        if name in rules.reads and not lexicon.attributes[name].private
    }
    return Want(rules, demands, undecided=earlier.undecided & set(demands))


def merged(inner: Want, outer: Want, lexicon: Lexicon) -> Want:
    """The inner want, with what it leaves unsaid taken from the outer one."""
    demands = dict(inner.demands)
    undecided = {*inner.undecided, *(outer.undecided - set(inner.demands))}
    for name, demand in outer.demands.items():
        attribute, own = lexicon.attributes[name], inner.demands.get(name)
        if attribute.belongs_to and _changes(attribute.belongs_to, inner, outer, lexicon):
            continue
        if own is None or own.force is Force.HINT < demand.force:
            demands[name] = demand
        elif own.force is Force.ASIDE and demand.force is Force.STATED:
            demands[name] = demand
            if agreement(own.values, demand.values, attribute) is Agreement.DIFFERS:
                demands[name] = Demand(demand.values + own.values, demand.force)
                undecided.add(name)
        elif (
            demand.force >= Force.IMPLIED
            and narrowest(own.values + demand.values, attribute) == demand.values
        ):
            demands[name] = Demand(demand.values, max(own.force, demand.force))
    return replace(
        inner,
        demands=demands,
        unread=tuple(dict.fromkeys(inner.unread + outer.unread))[:MOST_WORDS],
        context=tuple(dict.fromkeys(inner.context + outer.context))[:MOST_WORDS],
        undecided=frozenset(undecided & set(demands)),
        passed=inner.passed | outer.passed,
        strange=inner.strange | (outer.strange - set(inner.unread)),
    )


def _changes(name: str, inner: Want, outer: Want, lexicon: Lexicon) -> bool:
    new, old = inner.demands.get(name), outer.demands.get(name)
    if new is None or old is None or new.force < Force.IMPLIED:
        return False
    attribute = lexicon.attributes[name]
    return not any(a == b or is_kind_of(b, a, attribute) for a in new.values for b in old.values)


def _texts(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.text for word in words))
