"""Cross-checks a compliance answer against the other documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from knowledge.answers.passage import Passage
from knowledge.models.embedder import Embedder
from knowledge.search import Library, Shortlisted
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.agreement import SAME_WORDING, SecondSource, compare, wording_shared
from nexus.domain.knowledge.bases import Base
from nexus.domain.knowledge.cases import bound, is_other_case, subject_of
from nexus.domain.knowledge.chunk import Chunk
from nexus.domain.knowledge.figures import figures, measured
from nexus.domain.knowledge.query import Query
from nexus.domain.knowledge.rows import is_row_for, key_of
from nexus.domain.knowledge.statements import Statement, as_read, statements, with_lead_in

_AUTHORITIES = (Base.STANDARDS, Base.MANUALS)
_DEPTH = 12
_QUERY_CHARACTERS = 600
_MOST_WEIGHED = 16
_WORDS_FOR_ONE_TO_LACK = 5

# Cosines. The same figure is itself a sign of the same subject, and a different figure is none.
_RELATED, _ALIKE, _THE_SAME = 0.35, 0.45, 0.7


@dataclass(frozen=True)
class Witness(Passage):
    verdict: SecondSource


class _Rival(NamedTuple):
    verdict: SecondSource
    source: Shortlisted
    said: Sequence[Statement]
    in_context: str
    least_cosine: float


def cross_check(library: Library, query: Query, passage: Passage) -> Witness | None:
    """One that conflicts before one that agrees. A copy of the same file is no second source."""
    others = replace(library, shelves=tuple(s for s in library.shelves if s.store.base in _AUTHORITIES))
    chunk, own = passage.found.chunk, passage.found.document.sha256
    if all(document.sha256 == own for shelf in others.shelves for document in shelf.documents):
        return None
    sought = Query(chunk.on_topic(passage.text)[:_QUERY_CHARACTERS], is_exact=False)
    sources = others.shortlist(sought, _DEPTH, apart_from=own)
    claims = [_Claim(query, chunk, statement) for statement in passage.said]
    # Any statement may be disputed, but only the one that was asked for can be confirmed.
    with_figures = [claim for claim in claims if measured(claim.text)] or claims
    best_fit = max(claim.fit for claim in with_figures)
    heard = [
        rival
        for claim in claims
        for rival in claim.nearest_in_each_document(sources, others.embedder)
        if rival.verdict is SecondSource.CONFLICTS or claim.fit >= best_fit
    ]
    if not heard:
        return None
    rival = min(heard, key=lambda each: each.verdict is SecondSource.AGREES)
    return Witness(others.rerank(query, [rival.source])[0], rival.said, rival.verdict)


class _Claim:
    """One statement of the answer."""

    def __init__(self, query: Query, chunk: Chunk, statement: Statement) -> None:
        self.text = as_read(chunk, with_lead_in(statements(chunk), [statement]))
        self._in_context, self._case = chunk.on_topic(self.text), _case(chunk, self.text)
        self._key = figures(key_of(statement.block)) if statement.is_row else []
        asked = query.topical.union(*query.synonyms.values())
        self.fit = len(asked.intersection(terms.stems(statement.reading)))
        # The words that it shares with the question, but for those that could be in dispute.
        units = {stem for figure in figures(self.text) for stem in terms.stems(figure.text)}
        shared = asked.intersection(terms.stems(subject_of(self._in_context)))
        self._subject = set(filter(str.isalpha, shared - units))

    def nearest_in_each_document(self, sources: Sequence[Shortlisted], embedder: Embedder) -> list[_Rival]:
        rivals = [rival for source in sources for rival in self._rivals(source)]
        rivals.sort(key=lambda rival: -wording_shared(self._in_context, rival.in_context))
        if not (rivals := rivals[:_MOST_WEIGHED]):
            return []
        vectors = embedder.documents([self._in_context, *(rival.in_context for rival in rivals)])
        cosines, nearest = vectors[1:] @ vectors[0], dict[str, _Rival]()
        for at in (-cosines).argsort():
            if cosines[at] >= rivals[at].least_cosine:
                nearest.setdefault(rivals[at].source[0].document.id, rivals[at])
        return list(nearest.values())

    def _rivals(self, source: Shortlisted) -> Iterator[_Rival]:
        chunk = source[1]
        for statement in (said := statements(chunk)):
            text = as_read(chunk, run := with_lead_in(said, [statement]))
            verdict = compare(self.text, text)
            if (
                verdict is not SecondSource.LACKING
                and not is_other_case(self._case, _case(chunk, text))
                and not (statement.is_row and is_row_for(statement.block, self._key) is False)
                and (least := self._least_cosine(verdict, chunk, text))
            ):
                yield _Rival(verdict, source, run, chunk.on_topic(text), least)

    def _least_cosine(self, verdict: SecondSource, chunk: Chunk, text: str) -> float | None:
        """None if its words alone show that it is about something else."""
        subject = self._subject
        if verdict is SecondSource.AGREES:
            has_half = 2 * len(subject.intersection(terms.stems(_case(chunk, text)))) >= len(subject)
            return _RELATED if has_half else None
        lacking = subject.difference(terms.stems(" ".join((*chunk.headings, text))))
        if len(lacking) > len(subject) // _WORDS_FOR_ONE_TO_LACK:
            return None
        if wording_shared(self.text, text) >= SAME_WORDING:
            return _RELATED
        if bound(self.text) and bound(text):
            return _ALIKE
        if len(measured(self.text)) != len(measured(text)):
            return None
        return _ALIKE if subject and not lacking else _THE_SAME


def _case(chunk: Chunk, text: str) -> str:
    """The heading may say which case a rule is for: "Zone 1"."""
    return " ; ".join(map(terms.unnumbered, (*chunk.headings[-1:], text)))
