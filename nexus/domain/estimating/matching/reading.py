"""The attributes that one passage states, read as one family would mean them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache
from operator import itemgetter

from nexus.domain.estimating.matching.lexicon import Lexicon, Rules, Setting
from nexus.domain.estimating.matching.passage import Clause, Hit, Passage, Role
from nexus.domain.estimating.matching.phrases import is_number
from nexus.domain.estimating.matching.tokens import PUNCTUATION, plain_number
from nexus.domain.estimating.matching.values import NOT, OR, narrowest
from nexus.domain.estimating.matching.vocabulary import EVERY_FAMILY, EVERYTHING, NO, YES

_EVERYTHING, _EVERY_FAMILY = f"trait {EVERYTHING}", f"trait {EVERY_FAMILY}"
_SIGNS = PUNCTUATION | {"-", "/", "+"}


class Force(IntEnum):
    """How firmly a line asks for a value."""

    HINT = 0
    """It only breaks ties."""
    ASIDE = 1
    """Said in passing: a product that differs is in doubt."""
    IMPLIED = 2
    """Said of the thing that it is for: a product may be silent, but may not differ."""
    STATED = 3


@dataclass(frozen=True, slots=True)
class Demand:
    values: tuple[str, ...]
    force: Force = Force.STATED


@dataclass(frozen=True, slots=True)
class Word:
    """A word or number that the family's vocabulary does not explain."""

    text: str
    role: Role
    at: int
    brand: bool = False
    decisive: bool = False
    noun: bool = False


@dataclass(slots=True)
class Reading:
    demands: dict[str, Demand]
    words: list[Word]
    first_known: int
    """Where the first phrase that names or describes the thing begins."""
    named_aside: bool
    """The family is named only as what the thing is for: "door for 24 way board"."""
    about_others: set[Clause]
    """The clauses that name something else."""
    passed: frozenset[str]
    """The words that are harmless only because the family is known."""
    name_at: int | None
    """Where the thing itself is last named."""

    def gives(self, names: Iterable[str]) -> bool:
        return not self.demands.keys().isdisjoint(names)


@dataclass(slots=True)
class _Reader:
    passage: Passage
    rules: Rules
    lexicon: Lexicon
    found: list[tuple[str, str, int, int]] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    known: list[int] = field(default_factory=list)
    of_host: set[Clause] = field(default_factory=set)
    of_others: set[Clause] = field(default_factory=set)
    passed: set[str] = field(default_factory=set)
    named_in: set[Role] = field(default_factory=set)
    name: tuple[str, ...] = ()
    named_until: int = 0
    name_at: int | None = None

    def step(self, at: int) -> int:
        """Take the longest phrase at `at` that means something to the family, and return its end."""
        if 0 < at == self.named_until and self._is_only_a_part(at):
            self._leave(at, at + 1, decisive=True)
            return at + 1
        for end, node, numbers in self._likeliest_first(at):
            signal, settings = self.lexicon.signal(node), self.rules.settings(node)
            # Once SLV has named a sleeve, it does not also mean silver.
            explained = at < self.named_until and node.tokens[0] not in self.name and not numbers
            if settings and not explained and self._set(settings, numbers, at, end):
                return end
            if not self.rules.kin.isdisjoint(signal.points_to):
                # The family's own name may hold attributes too: "prepaid meter".
                self.known.append(at)
                if self.rules.name in signal.nouns:
                    self._note_name(at)
                if end > self.named_until:
                    self.name, self.named_until = node.tokens, end
            if at < self.named_until:
                continue
            if signal.nouns:
                self._note_noun(signal.nouns, at, end)
                return end
            if signal.grammar:
                if signal.grammar <= {"brands", "decisive"}:
                    self._leave(at, end, "brands" in signal.grammar, "decisive" in signal.grammar)
                return end
        if at >= self.named_until and not (self._is_manner_of_fixing(at) or self._is_a_link(at)):
            self._leave(at, at + 1)
        return at + 1

    def _note_name(self, at: int) -> None:
        role = self.passage.clauses[at].role
        self.named_in.add(role)
        if role is Role.MAIN:
            self.name_at = at

    def _likeliest_first(self, at: int) -> list[Hit]:
        """Of phrases of one length, those that the family has a use for come first."""
        hits = self.passage.hits[at]
        if not hits or not (
            self.passage.is_guess(at, hits[0]) or (len(hits) > 1 and hits[0][0] == hits[1][0])
        ):
            return hits
        ranked = sorted(((-hit[0], -self._use(at, hit), hit) for hit in hits), key=itemgetter(0, 1))
        return [hit for _, use, hit in ranked if use]

    def _use(self, at: int, hit: Hit) -> int:
        """0 for a guess at a shortened word that means nothing to this family."""
        settings, signal = self.rules.settings(hit[1]), self.lexicon.signal(hit[1])
        own = not self.rules.kin.isdisjoint(signal.points_to)
        if not self.passage.is_guess(at, hit):
            return 4 if own or settings else 1
        if self.rules.name is None:
            return 0
        if own or any(setting.values for setting in settings):
            return 3
        hosted = not signal.nouns.isdisjoint(self.rules.family.hosts)
        return 2 if hosted or (settings and settings[0].owner not in (_EVERYTHING, _EVERY_FAMILY)) else 0

    def _is_only_a_part(self, at: int) -> bool:
        """A "floodlight bracket" is no floodlight, though a floodlight has one."""
        if self.passage.tokens[at] not in self.lexicon.vocabulary.grammar.parts:
            return False
        return not any(
            self.rules.name in self.lexicon.signal(node).nouns for _, node, _ in self.passage.hits[at]
        )

    def _is_manner_of_fixing(self, at: int) -> bool:
        """A verb that leads to a place, such as "plugged to wall", says nothing of the goods."""
        tokens, clauses = self.passage.tokens, self.passage.clauses
        sited = (
            at + 1 < len(tokens)
            and clauses[at + 1].role is Role.SITING
            and clauses[at + 1] is not clauses[at]
        )
        return sited and tokens[at].endswith("ed") and tokens[at] not in self.lexicon.decisive

    def _is_a_link(self, at: int) -> bool:
        """A verb between the goods and a figure, as in "accommodating 48 modules", only joins the two."""
        word, *after = self.passage.tokens[at : at + 2]
        leads_on = bool(after) and (is_number(after[0]) or after[0] in ("a", "an", "the"))
        is_verb = word.endswith("ing") and not self.lexicon.tokeniser.knows(word)
        return is_verb and leads_on and self.name_at is not None

    def _note_noun(self, nouns: frozenset[str], at: int, end: int) -> None:
        clause = self.passage.clauses[at]
        if any(host in nouns for host in self.rules.family.hosts):
            self.of_host.add(clause)
        else:
            self.of_others.add(clause)
            self._leave(at, end, noun=True)

    def _leave(
        self, start: int, end: int, brand: bool = False, decisive: bool = False, noun: bool = False
    ) -> None:
        passage = self.passage
        for at in range(max(start, passage.label_end), end):
            if (token := passage.tokens[at]) not in _SIGNS:
                text = f"non-{token}" if start in passage.negated and not is_number(token) else token
                self.words.append(Word(text, passage.clauses[at].role, at, brand, decisive, noun))

    def _set(self, settings: list[Setting], numbers: tuple[str, ...], at: int, end: int) -> bool:
        """Apply the first meaning that fits, preferring one whose attribute is still unsaid."""
        options = [
            each for setting in settings if (each := _values(setting, numbers, self.lexicon)) is not None
        ]
        if not options:
            return False
        chosen = options[0]
        if len(options) > 1 and chosen and numbers and not self.passage.is_listed(at, end):
            said = {attribute for attribute, *_ in self.found}
            chosen = next((option for option in options if option and option[0][0] not in said), chosen)
        negated = at in self.passage.negated and not numbers
        if negated or self.passage.clauses[at].role is Role.EXCLUDING:
            chosen = tuple((attribute, _opposite(value)) for attribute, value in chosen[:1])
            chosen = tuple(pair for pair in chosen if negated or pair[1] == NO)
        self.found += [(name, value, at, end) for name, value in chosen if name in self.rules.reads]
        if chosen:
            self.known.append(at)
        elif settings[-1].owner != _EVERYTHING and self.passage.clauses[at].role <= Role.SUITING:
            self.passed.update(self.passage.tokens[max(at, self.named_until) : end])
        return True

    def take_bare_number(self) -> None:
        name = self.rules.family.bare_number
        if name is None or any(attribute == name for attribute, *_ in self.found):
            return
        low, high = self.lexicon.attributes[name].between
        bare = [
            word
            for word in self.words
            if word.role is Role.MAIN and is_number(word.text) and low <= float(word.text) <= high
        ]
        if len(bare) == 1 and not any(word.at == bare[0].at + 1 for word in self.words):
            self.words.remove(bare[0])
            self.found.append((name, bare[0].text, bare[0].at, bare[0].at + 1))

    def demands(self, heading: bool) -> dict[str, Demand]:
        """Of several values for an attribute, those that are said most directly."""
        best: dict[str, tuple[tuple[Force, bool], list[str]]] = {}
        # "Switched and interlocked" describes one thing, and "Normal and emergency" lists two.
        lists = heading and bool(
            self.passage.heads or self.passed or self.words or "or" in self.passage.tokens
        )
        for name, value, at, end in self.found:
            clause = self.passage.clauses[at]
            force = self._force(clause, name, lists and self.passage.is_listed(at, end))
            attribute = self.lexicon.attributes[name]
            standing = (force, clause.role is Role.MAIN or bool(attribute.kinds and not attribute.private))
            if name not in best or standing > best[name][0]:
                best[name] = (standing, [value])
            elif standing == best[name][0] and value not in best[name][1]:
                best[name][1].append(value)
        attributes = self.lexicon.attributes
        return {
            name: Demand(narrowest(OR.join(values).split(OR), attributes[name]), force)
            for name, ((force, _), values) in best.items()
        }

    def _force(self, clause: Clause, attribute: str, listed: bool) -> Force:
        feature = attribute in self.lexicon.vocabulary.features
        if clause.role is Role.ELSEWHERE or (feature and listed):
            return Force.HINT
        if clause.role in (Role.MAIN, Role.EXCLUDING):
            return Force.STATED
        if clause in self.of_host:
            return Force.IMPLIED
        if clause in self.of_others or clause.lists_work:
            return Force.STATED if feature and clause.role is Role.INCLUDING else Force.ASIDE
        return Force.ASIDE if clause.role is Role.SITING and not feature else Force.STATED


def read(passage: Passage, rules: Rules, lexicon: Lexicon, *, heading: bool = False) -> Reading:
    reader, at = _Reader(passage, rules, lexicon), 0
    while at < len(passage.tokens):
        at = reader.step(at)
    if not heading:
        reader.take_bare_number()
    return Reading(
        demands=reader.demands(heading),
        words=reader.words,
        first_known=reader.known[0] if reader.known else 0,
        named_aside=bool(reader.named_in & {Role.SUITING, Role.SITING}) and Role.MAIN not in reader.named_in,
        about_others=reader.of_others | reader.of_host,
        passed=frozenset(reader.passed),
        name_at=reader.name_at,
    )


def _opposite(value: str) -> str:
    return {YES: NO, NO: YES}.get(value, NOT + value)


def _values(
    setting: Setting, numbers: tuple[str, ...], lexicon: Lexicon
) -> tuple[tuple[str, str], ...] | None:
    """None where the number is outside what the attribute can be."""
    if not numbers:
        return setting.values
    if setting.factor is None:
        return _filled(setting.values, numbers)
    name = setting.values[0][0]
    value = _scaled(numbers, setting.factor, lexicon.attributes[name].between)
    return None if value is None else ((name, value),)


@lru_cache(4096)
def _scaled(numbers: tuple[str, ...], factor: Decimal, between: tuple[float, float]) -> str | None:
    figures = [Decimal(number) * factor for number in numbers]
    if figures != sorted(figures) or not between[0] <= figures[0] <= figures[-1] <= between[1]:
        return None
    return "-".join(plain_number(f"{figure:f}") for figure in figures)


@lru_cache(4096)
def _filled(values: tuple[tuple[str, str], ...], numbers: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    pair = sorted(numbers[:2], key=float)
    slots = {f"{{{place}}}": number for place, number in enumerate(numbers, 1)}
    slots |= {"{short}": pair[0], "{long}": pair[-1]}
    for slot, number in slots.items():
        values = tuple((name, template.replace(slot, number)) for name, template in values)
    return values
