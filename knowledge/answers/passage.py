"""Some statements of one chunk, and the notes and exceptions that go with them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, islice, takewhile
from typing import NamedTuple

from knowledge.answers.answer import Citation
from knowledge.search import Found
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.statements import TURN, Statement, as_read, quotations, statements

_NOTE = re.compile(
    r"[>*_\s]*(?:(?:NOTES?|WARNING|CAUTION|DANGER|EXCEPTIONS?|Note that)\b"
    r"|(?:Notes?|Exceptions?|Warning|Caution|Danger)[*_ ]*(?:\d|[:.!—–-]))"
)
_FOOTNOTE = re.compile(r"(?:[a-h]|[*†]+|\(\d\))\s+[A-Z]")
_SETTING_ASIDE = re.compile(r"\b(?:not apply|except\w*|notwithstanding)\b", re.IGNORECASE)
_MOST_CHUNKS_READ = 40
_MOST_NOTES = 6
_READ_ON = 12


class _Later(NamedTuple):
    found: Found
    statement: Statement


@dataclass(frozen=True)
class Passage:
    found: Found
    said: Sequence[Statement]

    @property
    def text(self) -> str:
        return self.about(())

    def about(self, stems: Collection[str]) -> str:
        """With only those columns of a wide row."""
        return as_read(self.found.chunk, self.said, stems)

    @property
    def citations(self) -> list[Citation]:
        hit, quoted = dict(self.found.hit), quotations(self.found.chunk, self.said)
        return [Citation(**hit | {"page": each.page, "quote": each.text}) for each in quoted]

    @property
    def is_scanned(self) -> bool:
        return any(each.block.page in self.found.document.scanned_pages for each in self.said)

    @property
    def cuts_a_list(self) -> bool:
        following = next(self._following(), None)
        return following is not None and self.said[-1].is_item and following.statement.is_item

    def leaves_out(self, clauses: Iterable[str]) -> bool:
        """Whether its own clause goes on, or one of those that it lies within."""
        if (following := next(self._following(), None)) is None:
            return False
        number = terms.clause_number(following.found.chunk.clause) or ""
        return self._is_own(following) or any(number.startswith(f"{clause}.") for clause in clauses)

    def qualifiers(self) -> list["Passage"]:
        """A "However" next to it, the notes after its paragraph, list or table, and what sets it aside."""
        turns = list(takewhile(self._is_turn, islice(self._following(), 1)))
        rest = list(islice(dropwhile(self._continues, islice(self._following(), len(turns), None)), _READ_ON))
        notes = list(takewhile(self._is_note, rest))
        taken = [*turns, *notes, *filter(self._sets_aside, rest[len(notes) :])][:_MOST_NOTES]
        by_chunk = (list(its) for _, its in groupby(taken, lambda each: each.found.candidate.row))
        return [Passage(its[0].found, [each.statement for each in its]) for its in by_chunk]

    def _is_own(self, later: _Later) -> bool:
        return later.found.chunk.clause == self.found.chunk.clause

    def _is_turn(self, later: _Later) -> bool:
        return self._is_own(later) and TURN.match(later.statement.text) is not None

    def _continues(self, later: _Later) -> bool:
        last, statement = self.said[-1], later.statement
        is_alike = (last.is_row and statement.is_row) or (last.is_item and statement.is_item)
        return self._is_own(later) and (is_alike or statement.block == last.block)

    def _is_note(self, later: _Later) -> bool:
        text = later.statement.block.text
        is_footnote = self.said[-1].is_row and _FOOTNOTE.match(text)
        return self._is_own(later) and bool(is_footnote or _NOTE.match(text))

    def _sets_aside(self, later: _Later) -> bool:
        text = terms.unnumbered(later.statement.text)
        is_named = terms.clause_number(self.found.chunk.clause) in terms.words(text)
        return is_named and _SETTING_ASIDE.search(text) is not None

    def _following(self) -> Iterator[_Later]:
        """All that comes after it under the same headings."""
        found, candidate = self.found, self.found.candidate
        yield from (_Later(found, each) for each in statements(found.chunk)[self.said[-1].at + 1 :])
        nearby = candidate.shelf.rows_beside(candidate.row, _MOST_CHUNKS_READ)
        for row in range(candidate.row + 1, nearby.stop):
            chunk = candidate.shelf.chunks([row]).get(row)
            if chunk is None or chunk.headings != found.chunk.headings:
                return
            later = replace(found, candidate=replace(candidate, row=row), chunk=chunk, window=0)
            yield from (_Later(later, each) for each in statements(chunk) if each.window is not None)
