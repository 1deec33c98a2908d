"""What one part of a brief says of the others: who supplies the goods, and how many times they are wanted."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby

from nexus.domain.estimating.kinds import Scope
from nexus.readers.brief.quantities import Measured, measure, words
from nexus.readers.brief.repeats import Repeat

SCOPES: dict[str, Scope] = {"labour_only": "install", "supply_only": "supply", "supply_and_install": "both"}


@dataclass
class Asked:
    """An item while the rest of the brief can still change it."""

    verb: str
    found: Measured
    headings: tuple[str, ...]
    row: int
    sentence: int
    scope: Scope | None = None
    doubt: str | None = None
    is_repeated: bool = False

    def repeat(self, repeat: Repeat) -> None:
        quantity = self.found.quantity
        if quantity is None or self.is_repeated:
            return
        self.is_repeated = True
        total: Decimal | None = repeat.times and quantity * repeat.times
        self.found = self.found._replace(quantity=total)
        if total is None:
            self.doubt = (
                f"The brief says '{repeat.wording}', so {quantity} may not be the total. Give the total."
            )


@dataclass(frozen=True)
class Term:
    """A statement of who supplies or installs. `scope` is None where it covers only some of the goods."""

    text: str
    scope: Scope | None
    after_items: int
    sentence: int


@dataclass
class Terms:
    terms: list[Term] = field(default_factory=list)

    def take(self, text: str, after_items: int, sentence: int) -> bool:
        """Whether the text is such a statement, and no item."""
        if not is_term(text):
            return False
        self.terms.append(Term(text.strip(" :"), _scope_of_all(text), after_items, sentence))
        return True

    def apply(self, items: list[Asked]) -> None:
        for _, sentence in groupby(items, key=lambda item: item.sentence):
            _doubt_neighbours(list(sentence))
        for term in self.terms:
            before, after = items[: term.after_items], items[term.after_items :]
            beside = [item for item in before if item.sentence == term.sentence]
            if term.scope is None:
                _doubt(_named_by(term, items) or items, term.text)
            elif words("whole_job").within(term.text) and len({other.scope for other in self.terms}) == 1:
                _set(items, term)
            elif beside:
                # In "4 sockets, 2 fans, labour only" the words may be about the fans alone.
                is_between = bool(after) and after[0].sentence == term.sentence
                _set(beside[-1:], term)
                _doubt([*beside[:-1], *(item for item in after if item.sentence == term.sentence)], term.text)
                _doubt(beside[-1:] if is_between else [], term.text)
            elif after:
                _set(after, term)
            elif all(item.scope in (None, term.scope) for item in items):
                _set(items, term)
            else:
                _doubt(items, term.text)


def is_term(text: str) -> bool:
    if re.search(r"\d", text) or measure(text.rstrip(":")).quantity is not None:
        return False
    return _scope_of_all(text) is not None or words("clients_part").within(text) or _has_goods(text)


def _has_goods(text: str) -> bool:
    """Someone has the goods or will get them, as in "I have the cable" and "the materials are on site"."""
    return words("holding").within(text) and any(
        words(name).within(text) for name in ("materials", "goods", "linear")
    )


def _scope_of_all(text: str) -> Scope | None:
    for name, scope in SCOPES.items():
        if words(name).within(text) and not words("about_all").removed_from(words(name).removed_from(text)):
            return scope
    if words("holding").within(text) and words("materials").within(text):
        rest = words("about_all").removed_from(
            words("materials").removed_from(words("holding").removed_from(text))
        )
        return None if words("holder").removed_from(rest) else "install"
    return None


def _doubt_neighbours(items: list[Asked]) -> None:
    """One item's words may cover the others, as in "remove 5 fittings and 3 sockets"."""
    verb = ""
    for item in items:
        verb = item.verb or verb
        if not item.verb and words("narrowing_verb").equals(verb):
            _doubt([item], verb)
        if words("clients_part").within(item.found.description):
            _doubt([item], item.found.description)
    remark = re.search(r"(?:\(| [-–] )([^()]+)\)?$", items[-1].found.description)
    if remark and _scope_of_all(remark[1]):
        _doubt(items[:-1], remark[1])


def _named_by(term: Term, items: list[Asked]) -> list[Asked]:
    """The items that share a word with it, unless it speaks of goods that no item names in those words."""
    rest = term.text
    for name in ("clients_part", "holding", "about_all", "holder"):
        rest = words(name).removed_from(rest)
    names = rest.split()
    named = [[item for item in items if name.rstrip("s") in item.found.description.lower()] for name in names]
    return [item for group in named for item in group] if all(named) and "except" not in names else []


def _set(items: list[Asked], term: Term) -> None:
    for item in items:
        item.scope = term.scope


def doubt_holding(item: Asked, typed: str) -> None:
    """The words before the quantity in "I have 40 m of cable" are no part of its description."""
    if words("holding").within(re.split(r"\d", typed)[0]) and item.found.quantity is not None:
        _doubt([item], typed)


def _doubt(items: list[Asked], wording: str) -> None:
    for item in items:
        item.doubt = item.doubt or (
            f"The brief says '{wording}', which may cover this item. Confirm the item, or give a rate."
        )
