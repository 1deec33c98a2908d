"""Finds the lines that pay for supply alone or installation alone."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nexus.domain.estimating.bill import Kind
from nexus.domain.estimating.kinds import Scope
from nexus.readers.bill.entries import part_of
from nexus.readers.bill.lines import Line
from nexus.readers.bill.suppliers import others_in
from nexus.readers.bill.words import kind_words, kinds


class Hint(NamedTuple):
    scope: Scope
    is_stated: bool = False
    is_bare_heading: bool = False
    """It comes from a heading that says only "Supply" or "Installation"."""


def settle_scopes(lines: Sequence[Line]) -> None:
    """An opening "Supply" or "Install" narrows a line only where another line pays for the other half."""
    work = [line for line in lines if line.kind in (Kind.MEASURED, Kind.RATE_ONLY, Kind.LABOUR)]
    hints = {line: _hint(line) for line in work}
    for previous, line in pairwise(work):
        if hints[line] == Hint("both") and line.above == previous.above and _repeats_terms(line):
            hints[line] = hints[previous]
        if hints[line].scope == "install" and line.draft.subject == previous.entry.text:
            hints[previous] = Hint("supply", is_stated=True)
    has_both = {hint.scope for hint in hints.values() if hint.is_bare_heading} == {"supply", "install"}
    for line, hint in hints.items():
        if hint.is_stated or (hint.is_bare_heading and has_both):
            line.scope = hint.scope
    _pair_twins({line: hint.scope for line, hint in hints.items() if hint.scope != "both"})
    _doubt_unsupplied(work)
    _settle_fixing(work)
    _doubt_others_part(work)


def _repeats_terms(line: Line) -> bool:
    return kind_words("ditto").opens(line.description) and not kind_words("own_supply").within(
        line.description
    )


def _hint(line: Line) -> Hint:
    """By the nearest text that speaks of a scope."""
    if part := line.entry.part:
        return Hint(part, is_stated=True)
    for text in (line.entry.text, *reversed(line.above)):
        if stated := kinds().stated_scope(text):
            return Hint(stated, is_stated=True)
        if _is_free_issue(line, text):
            return Hint("install", is_stated=True)
        if implied := kinds().implied_scope(text):
            return Hint(implied, is_stated=implied == "both", is_bare_heading=bool(part_of(text)))
    return Hint("both")


def _is_free_issue(line: Line, text: str) -> bool:
    """Under "Cables supplied by the Employer" the glands may be ours, so a heading only raises a doubt."""
    others = others_in(text)
    is_about_line = text == line.entry.text or not line.needs_goods
    return bool(
        others and others.is_free_issue and is_about_line and not kinds().opens_with_work(line.description)
    )


def _pair_twins(scopes: dict[Line, Scope]) -> None:
    """Twins name the same goods, or have the same quantity and one's words are among the other's."""
    subjects = {line: frozenset(kinds().subject(line.description).split()) for line in scopes}
    named = {(line.draft.section, subjects[line], scope) for line, scope in scopes.items()}
    counted: dict[tuple[object, ...], set[frozenset[str]]] = defaultdict(set)
    for line, scope in scopes.items():
        counted[line.unit, line.quantity, scope].add(subjects[line])
    for line, scope in scopes.items():
        mine, other = subjects[line], "install" if scope == "supply" else "supply"
        alike = (mine <= theirs or theirs <= mine for theirs in counted[line.unit, line.quantity, other])
        if (line.draft.section, mine, other) in named or any(alike):
            line.scope = scope


def _doubt_unsupplied(work: Sequence[Line]) -> None:
    """With no "Supply" row beside it, "Install in trench" may as well be meant to buy the goods."""
    supplied = {line.draft.subject or line.entry.text for line in work if line.scope == "supply"}
    for line in work:
        is_placed = part_of(line.entry.text) and kinds().only_places(line.entry.text)
        if is_placed and line.draft.subject not in supplied:
            line.doubt = line.doubt or "No row supplies these goods. Give a rate, with them or without."


def _doubt_others_part(work: Sequence[Line]) -> None:
    """A line that is still to buy goods, although its wording gives them or their fixing to someone else."""
    last = None
    for line in work:
        found = map(others_in, (line.draft.subject, line.entry.text, *line.remarks, *line.above))
        last = next(filter(None, found), last if _repeats_terms(line) else None)
        is_left_to_us = line.scope == "supply" and last and not kind_words("supplied").within(last.words)
        if last and line.needs_goods and line.scope != "install" and not is_left_to_us:
            line.doubt = line.doubt or last.doubt


def _settle_fixing(work: Sequence[Line]) -> None:
    """Where nothing is supplied under a line of its own, goods that are only installed are someone else's."""
    supplying = {line.draft.section for line in work if line.scope == "supply"}
    supplied = {kinds().subject(line.description) for line in work if line.scope == "supply"}
    for line in work:
        if line.scope == "install":
            if line.draft.section not in supplying and kinds().subject(line.description) not in supplied:
                line.make_labour()
        elif not line.needs_goods and kind_words("free_issue").within(line.description):
            line.scope = kinds().implied_scope(line.description) or line.scope
