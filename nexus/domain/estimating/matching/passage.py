"""A text cut into clauses, so that a thing is told from what it comes with, suits or is fixed to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from nexus.domain.estimating.matching.lexicon import Lexicon, Node, Signal
from nexus.domain.estimating.matching.phrases import NUMBER, Short, is_number
from nexus.domain.estimating.matching.tokens import CLOSE, COMMA, OPEN, PUNCTUATION, STOP

MOST_CHARACTERS = 2000
"""Text past this is not read, and its line is never sure."""

Hit = tuple[int, Node, tuple[str, ...]]


class Role(IntEnum):
    MAIN = 0
    INCLUDING = 1
    SUITING = 2
    SITING = 3
    ELSEWHERE = 4
    EXCLUDING = 5


_OPENERS = {
    "fitted_with": Role.INCLUDING,
    "including": Role.INCLUDING,
    "suiting": Role.SUITING,
    "siting": Role.SITING,
    "excluding": Role.EXCLUDING,
}


@dataclass(slots=True, eq=False)
class Clause:
    role: Role
    lists_work: bool = False
    """It follows "including", where a bill lists labour and sundries more often than features."""
    bracketed: bool = False


@dataclass(slots=True, eq=False)
class Passage:
    text: str
    tokens: list[str]
    hits: list[list[Hit]]
    """The phrases that begin at each token, longest first."""
    shortened: bool
    """Whether any of its words may be short for another."""
    clauses: list[Clause] = field(default_factory=list)
    """The clause of each token."""
    negated: set[int] = field(default_factory=set)
    heads: list[Signal] = field(default_factory=list)
    """The nouns that may name the thing itself."""
    guesses: list[Signal] = field(default_factory=list)
    """The nouns that its shortened words may be."""
    marks: set[str] = field(default_factory=set)
    """The lists of the grammar that it holds a phrase of."""
    joints: set[int] = field(default_factory=set)
    """Where "and" or "or" stands."""
    cues: set[str] = field(default_factory=set)
    """Families that its own description points to."""
    firm_cues: set[str] = field(default_factory=set)
    """Those of them that are not one choice in a list."""
    side_cues: set[str] = field(default_factory=set)
    """Families that what it comes with, or is for, points to."""
    place_cues: set[str] = field(default_factory=set)
    lists_things: bool = False
    label_end: int = 0
    """The length of an opening label such as "Type A", whose words need no explaining."""

    def is_guess(self, at: int, hit: Hit) -> bool:
        """Whether the phrase rests on what a shortened word may mean."""
        return self.shortened and any(
            word not in (token, NUMBER) for word, token in zip(hit[1].tokens, self.tokens[at:], strict=False)
        )

    def is_listed(self, start: int, end: int) -> bool:
        return start - 1 in self.joints or end in self.joints


def parse(text: str, lexicon: Lexicon, *, heading: bool = False, terse: bool = False) -> Passage:
    """In a heading, "and" lists kinds of item. In a line it adds a part to the item."""
    tokens = lexicon.tokeniser.tokens(text[:MOST_CHARACTERS], terse=terse)
    numbers, trie = lexicon.tokeniser.numbers(tokens), lexicon.trie
    hits = [trie.find(tokens, at, numbers) for at in range(len(tokens))]
    for at, found in enumerate(hits):
        if found and (len(found[0][2]) > 1 or type(tokens[at]) is Short):
            hits[at] = [hit for hit in found if _is_sound(hit, at, tokens, lexicon)]
    passage = Passage(text, tokens, hits, shortened=Short in map(type, tokens))
    _Cutter(passage, lexicon, heading).cut()
    _gather_cues(passage, lexicon, heading)
    if len(tokens) > 1 and tokens[0] in lexicon.vocabulary.grammar.work_verbs and is_number(tokens[1]):
        passage.marks.add("services")
    return passage


def _is_sound(hit: Hit, at: int, tokens: list[str], lexicon: Lexicon) -> bool:
    end, node, numbers = hit
    if len(numbers) > 1 and node.tokens[-1] == NUMBER and end < len(tokens):
        return tokens[end] not in lexicon.vocabulary.grammar.measures  # in "150 mm x 3 m" the 3 is no side
    if node.tokens[0] in (tokens[at], NUMBER):
        return True
    # A guess is too weak to start a clause, and a guess from two letters needs a neighbour to bear it out.
    return lexicon.signal(node).grammar <= {"decisive"} and (end > at + 1 or len(tokens[at]) > 2)


class _Cutter:
    def __init__(self, passage: Passage, lexicon: Lexicon, heading: bool) -> None:
        self.passage, self.lexicon, self.heading = passage, lexicon, heading
        self.clause = Clause(Role.MAIN)
        self.outside_brackets = Role.MAIN
        self.later_sentence: list[Clause] | None = None
        self.nouns: list[tuple[Clause, Signal]] = []
        self.head_is_over = self.negating = self.awaits_extra = self.listing_work = False
        self.in_brackets = False
        self.clause_start = 0
        """Where the words of the last place begin."""
        self.is_an_instruction = not set(passage.tokens[:5]).isdisjoint(
            lexicon.vocabulary.grammar.instructions
        )

    def cut(self) -> None:
        passage, at = self.passage, 0
        while at < len(passage.tokens):
            end = at + 1
            if passage.tokens[at] in PUNCTUATION and not self._lists_places(at):
                self._punctuate(passage.tokens[at])
            for stop, node, _ in passage.hits[at]:
                signal = self.lexicon.signal(node)
                if stop == at + 1 and node.tokens[0] not in (passage.tokens[at], NUMBER):
                    self._guess(signal)
                elif signal.shields:
                    end = stop
                    self._take(signal, at, end)
                    self._note_other_meanings(at, end, node)
                    break
            else:
                self._negate(at)
            passage.clauses += [self.clause] * (end - at)
            if (
                passage.tokens[end : end + 1] == ["of"]
                and passage.tokens[at] in self.lexicon.vocabulary.grammar.siting
            ):
                self._open(Role.SITING)  # "on wall" was taken as a mounting, and what follows is the place
            at = end
        passage.heads = [signal for clause, signal in self.nouns if clause.role is Role.MAIN]

    def _lists_places(self, at: int) -> bool:
        """The comma of "laid in ground, sleeves or on trays" does not end the place."""
        mark, *ahead = self.passage.tokens[at : at + 6]
        if mark != COMMA or self.clause.role is not Role.SITING or not self.nouns or "or" not in ahead:
            return False
        return self._noun_at(at + 1) and not any(map(is_number, ahead))

    def _guess(self, signal: Signal) -> None:
        if (signal.named or signal.shared) and self.clause.role is Role.MAIN and not self.head_is_over:
            self.passage.guesses.append(signal)

    def _note_other_meanings(self, at: int, end: int, taken: Node) -> None:
        for stop, node, _ in self.passage.hits[at] if type(self.passage.tokens[at]) is Short else ():
            if stop == end and node is not taken:
                self._guess(self.lexicon.signal(node))

    def _open(self, role: Role) -> None:
        self.clause, self.negating = Clause(role, self.listing_work, self.in_brackets), False
        self.head_is_over |= role is not Role.MAIN and bool(self.nouns)
        if self.later_sentence is not None:
            self.later_sentence.append(self.clause)

    def _punctuate(self, mark: str) -> None:
        if mark == STOP:
            self.later_sentence, self.listing_work = [], False
            self.head_is_over |= bool(self.nouns)
        if mark == OPEN:
            self.outside_brackets = self.clause.role
        if mark in (OPEN, CLOSE):
            self.in_brackets = mark == OPEN
        self._open(self.outside_brackets if mark in (OPEN, CLOSE) else Role.MAIN)

    def _negate(self, at: int) -> bool:
        negated, self.negating = self.negating, False
        if negated:
            self.passage.negated.add(at)
        return negated

    def _take(self, signal: Signal, at: int, end: int) -> None:
        if self._goods_begin(at):
            self._open(Role.MAIN)
        if signal.grammar and self._follow(signal.grammar, at, end):
            return
        if self._negate(at) or self.head_is_over or self.clause.role is not Role.MAIN:
            return
        if (signal.named or signal.shared) and not (self.heading and (self.in_brackets or self.listing_work)):
            self.nouns.append((self.clause, signal))

    def _goods_begin(self, at: int) -> bool:
        """At the figure of "lay in trench 16 mm² cable", or the "a" of "fix at 9 m a floodlight"."""
        tokens = self.passage.tokens
        if self.clause.role is not Role.SITING or self.nouns or not self.is_an_instruction:
            return False
        if tokens[at] in ("a", "an"):
            return at > self.clause_start and not is_number(tokens[at - 1])
        return is_number(tokens[at]) and tokens[at - 1] not in ("at", "every", "x")

    def _follow(self, grammar: frozenset[str], at: int, end: int) -> bool:
        """Act on a phrase of the grammar. False for one that leaves the clause as it was."""
        self.passage.marks |= grammar - {"services"} if at else grammar
        role = next((role for name, role in _OPENERS.items() if name in grammar), None)
        if self.passage.tokens[at] == "+" and not self.nouns:
            return False  # nothing has been named that it could add to
        if role is Role.SITING and not self.nouns and end == at + 1 and self._is_an_adjective(at):
            return False
        if role is Role.SUITING and self.passage.tokens[at] == "for" and self.awaits_extra:
            self._open(Role.MAIN)  # "extra over 300 mm tray for bend" is a bend
            self.awaits_extra = False
        elif "extra_over" in grammar:
            self.awaits_extra = self.passage.tokens[end - 1] != "for"
            return False
        elif role is not None:
            self.clause_start = end
            self.is_an_instruction &= role is not Role.INCLUDING
            self._open(max(role, self.clause.role) if self.clause.role >= Role.SITING else role)
            self.listing_work = self.clause.lists_work = "including" in grammar or self.listing_work
        elif "negating" in grammar:
            self.negating = True
        elif "elsewhere" in grammar:
            for clause in self.later_sentence or [self.clause]:
                clause.role = Role.ELSEWHERE
        elif "joining" in grammar:
            self._join(at)
        else:
            return False
        return True

    def _is_an_adjective(self, at: int) -> bool:
        """As in "buried cable warning tape", where no place follows."""
        return self.passage.tokens[at].endswith("ed") and self._noun_at(at + 1) and not self._opens(at + 1)

    def _opens(self, at: int) -> bool:
        return any(self.lexicon.signal(node).grammar for _, node, _ in self.passage.hits[at])

    def _join(self, at: int) -> None:
        self.passage.joints.add(at)
        self.negating = bool({at - 1, at - 2} & self.passage.negated)
        if self.clause.role is not Role.MAIN or self.head_is_over:
            return
        if self.heading:
            self.passage.lists_things = True
        elif self.nouns and self._noun_at(at + 1):
            self._open(Role.INCLUDING)

    def _noun_at(self, at: int) -> bool:
        signals = (
            self.lexicon.signal(node) for hits in self.passage.hits[at : at + 2] for _, node, _ in hits
        )
        return any(signal.named or signal.shared for signal in signals)


def _cued_by_name(signal: Signal, lexicon: Lexicon, heading: bool) -> Iterator[str]:
    """A shared noun is a cue only in a heading, and "Bends" does not say what they are bends of."""
    for family in signal.named:
        if not signal.shared or (heading and not lexicon.rules[family].family.hosts):
            yield from (family, *lexicon.accessories[family])


def _gather_cues(passage: Passage, lexicon: Lexicon, heading: bool) -> None:
    covered = negated_until = 0
    for at, hits in enumerate(passage.hits):
        role = passage.clauses[at].role
        for end, node, _ in hits:
            signal = lexicon.signal(node)
            if end < covered and not any(map(str.isdigit, passage.tokens[at])):
                break  # a word inside a longer phrase has lost its own meaning, but a figure has not
            covered = max(covered, end)
            if at in passage.negated:
                negated_until = max(negated_until, end)
            if at < negated_until or role >= Role.ELSEWHERE or not (signal.cues or signal.named):
                continue
            if end == at + 1 and node.tokens[0] not in (passage.tokens[at], NUMBER):
                passage.side_cues.update(signal.cues)
                continue
            cues = {*signal.cues, *_cued_by_name(signal, lexicon, heading)}
            by_role = {Role.MAIN: passage.cues, Role.SITING: passage.place_cues}
            by_role.get(role, passage.side_cues).update(cues)
            if role <= Role.INCLUDING and not (heading and passage.is_listed(at, end)):
                passage.firm_cues |= signal.cues
