"""Some statements of one chunk, and the notes and exceptions that go with them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, islice, takewhile

from knowledge.answers.answer import Citation
from knowledge.search import Found
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.statements import TURN, Statement, as_read, quotations, statements

_QUALIFIER = re.compile(
    r"[>*_\s]*(?:(?:NOTES?|WARNING|CAUTION|DANGER|EXCEPTIONS?|Note that)\b"
    r"|(?:Notes?|Exceptions?|Warning|Caution|Danger)[*_ ]*(?:\d|[:.!—–-]))"
)
_FOOTNOTE = re.compile(r"(?:[a-h]|[*†]+|\(\d\))\s+[A-Z]")
_SETTING_ASIDE = re.compile(r"\b(?:not apply|except\w*|notwithstanding)\b", re.IGNORECASE)
_MOST_CHUNKS_READ = 40
_MOST_NOTES = 6
_SIBLINGS_READ = 12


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
        return following is not None and self.said[-1].is_item and following[1].is_item

    def leaves_out(self, clauses: Iterable[str]) -> bool:
        """Whether its own clause goes on, or one of those that it lies within."""
        following = next(self._following(), None)
        clause = following[0].chunk.clause if following else None
        is_within = any(f"{terms.clause_number(clause)}".startswith(f"{number}.") for number in clauses)
        return following is not None and (clause == self.found.chunk.clause or is_within)

    def qualifiers(self) -> list["Passage"]:
        """The notes right after its paragraph, list or table, and any clause nearby that sets it aside."""
        last, clause = self.said[-1], self.found.chunk.clause

        def continues(each: tuple[Found, Statement]) -> bool:
            statement = each[1]
            is_same = (last.is_row and statement.is_row) or (last.is_item and statement.is_item)
            return each[0].chunk.clause == clause and (is_same or statement.block == last.block)

        def qualifies(each: tuple[Found, Statement]) -> bool:
            text = each[1].block.text
            is_note = _QUALIFIER.match(text) or (last.is_row and _FOOTNOTE.match(text))
            return each[0].chunk.clause == clause and bool(is_note)

        if (
            (turn := next(self._following(), None))
            and turn[0].chunk.clause == clause
            and TURN.match(turn[1].text)
        ):
            further = Passage(turn[0], [turn[1]])
            return [further, *further.qualifiers()]
        rest = list(islice(dropwhile(continues, self._following()), _SIBLINGS_READ))
        notes, number = list(takewhile(qualifies, rest)), terms.clause_number(clause)
        notes += [
            (found, statement)
            for found, statement in rest[len(notes) :]
            if number in terms.words(terms.unnumbered(statement.text))
            and _SETTING_ASIDE.search(statement.text)
        ]
        by_chunk = (list(its) for _, its in groupby(notes[:_MOST_NOTES], lambda each: each[0].candidate.row))
        return [Passage(its[0][0], [statement for _, statement in its]) for its in by_chunk]

    def _following(self) -> Iterator[tuple[Found, Statement]]:
        found, candidate = self.found, self.found.candidate
        yield from ((found, each) for each in statements(found.chunk)[self.said[-1].at + 1 :])
        for row in range(
            candidate.row + 1, candidate.shelf.rows_beside(candidate.row, _MOST_CHUNKS_READ).stop
        ):
            chunk = candidate.shelf.chunks([row]).get(row)
            if chunk is None or chunk.headings != found.chunk.headings:
                return
            later = replace(found, candidate=replace(candidate, row=row), chunk=chunk, window=0)
            yield from ((later, each) for each in statements(chunk) if each.window is not None)
