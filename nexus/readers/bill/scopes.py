"""Finds the lines that pay for supply alone or installation alone."""

from collections import defaultdict
from collections.abc import Sequence

from nexus.domain.estimating.bill import Kind
from nexus.domain.estimating.kinds import Scope
from nexus.readers.bill.entries import is_part
from nexus.readers.bill.lines import Line
from nexus.readers.bill.words import kind_words, kinds


def settle_scopes(lines: Sequence[Line]) -> None:
    """An opening "Supply" or "Install" narrows a line only where another line pays for the other half."""
    work = [line for line in lines if line.kind in (Kind.MEASURED, Kind.RATE_ONLY, Kind.LABOUR)]
    twins: dict[tuple[str, str], list[tuple[Line, Scope]]] = defaultdict(list)
    for previous, line in zip([None, *work], work, strict=False):
        scope, is_stated = _scope(line)
        if previous and scope == "both" and not is_stated and _repeats(line, previous):
            scope, is_stated = previous.scope, True
        if is_stated:
            line.scope = scope
        if previous and line.scope == "install" and line.draft.subject == previous.entry.text:
            previous.scope = "supply"
        if scope != "both":
            twins[line.draft.section, kinds().subject(line.description)].append((line, scope))
    for group in twins.values():
        if len({scope for _, scope in group}) > 1:
            for line, scope in group:
                line.scope = scope
    _settle_fixing(work)


def _scope(line: Line) -> tuple[Scope, bool]:
    """The scope by the nearest text that speaks of one, and whether it does so outright."""
    if is_part(line.entry.text):
        return kinds().implied_scope(line.entry.text.split(")")[-1]) or "both", True
    for text in (line.entry.text, *reversed(line.above)):
        if stated := kinds().stated_scope(text):
            return stated, True
        if implied := kinds().implied_scope(text):
            return implied, implied == "both"
    return "both", False


def _repeats(line: Line, previous: Line) -> bool:
    return line.above == previous.above and kind_words("ditto").opens(line.description)


def _settle_fixing(work: Sequence[Line]) -> None:
    """Where nothing is supplied under a line of its own, goods that are only installed are someone else's."""
    supplying = {line.draft.section for line in work if line.scope == "supply"}
    supplied = {kinds().subject(line.description) for line in work if line.scope == "supply"}
    for line in work:
        is_bought = line.draft.section in supplying or kinds().subject(line.description) in supplied
        if line.scope == "install" and not is_bought:
            line.make_labour()
        elif (
            not line.needs_goods
            and line.scope == "both"
            and kinds().implied_scope(line.description) == "install"
        ):
            line.scope = "install"
