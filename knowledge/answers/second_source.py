"""Cross-checks a compliance answer against the other documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from knowledge.answers.passage import Passage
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
    text: str
    least_cosine: float


def cross_check(library: Library, query: Query, passage: Passage) -> Witness | None:
    """One that conflicts before one that agrees. A copy of the same file is no second source."""
    others = replace(library, shelves=tuple(s for s in library.shelves if s.store.base in _AUTHORITIES))
    chunk, own = passage.found.chunk, passage.found.document.sha256
    if all(document.sha256 == own for shelf in others.shelves for document in shelf.documents):
        return None
    sought = Query(chunk.on_topic(passage.text)[:_QUERY_CHARACTERS], is_exact=False)
    sources = others.shortlist(sought, _DEPTH, apart_from=own)
    # Any statement may be disputed, but only the one that was asked for can be confirmed.
    fits = [
        (
            len(query.topical.intersection(terms.stems(each.reading))),
            bool(measured(each.reading)),
        )
        for each in passage.said
    ]
    heard = [
        rival
        for claim, fit in zip(passage.said, fits, strict=True)
        for rival in _heard(others, query, chunk, claim, sources)
        if fit == max(fits) or fit[1] > max(fits)[1] or rival.verdict is SecondSource.CONFLICTS
    ]
    if not heard:
        return None
    rival = min(heard, key=lambda each: each.verdict is SecondSource.AGREES)
    return Witness(others.rerank(query, [rival.source])[0], rival.said, rival.verdict)


def _heard(
    library: Library, query: Query, chunk: Chunk, claim: Statement, sources: Sequence[Shortlisted]
) -> Iterator[_Rival]:
    """From each document, the statement that is most nearly about the same thing."""
    said = as_read(chunk, with_lead_in(statements(chunk), [claim]))
    own = chunk.on_topic(said)
    subject = _subject(query, own)
    rivals = [rival for source in sources for rival in _rivals(chunk, claim, said, subject, source)]
    rivals = sorted(rivals, key=lambda rival: -wording_shared(own, rival.text))[:_MOST_WEIGHED]
    if not rivals:
        return
    ours, *theirs = library.embedder.documents([own, *(rival.text for rival in rivals)])
    settled = set[str]()
    for cosine, rival in sorted(
        zip((ours @ each for each in theirs), rivals, strict=True), key=lambda e: -e[0]
    ):
        if cosine >= rival.least_cosine and rival.source[0].document.id not in settled:
            settled.add(rival.source[0].document.id)
            yield rival


def _rivals(
    chunk: Chunk, claim: Statement, said: str, subject: set[str], source: Shortlisted
) -> Iterator[_Rival]:
    other = source[1]
    all_said, case = statements(other), _case(chunk, said)
    key = figures(key_of(claim.block)) if claim.is_row else []
    for statement in all_said:
        run = with_lead_in(all_said, [statement])
        text = as_read(other, run)
        if (verdict := compare(said, text)) is SecondSource.LACKING or is_other_case(
            case, _case(other, text)
        ):
            continue
        if statement.is_row and is_row_for(statement.block, key) is False:
            continue
        in_context = other.on_topic(text)
        lacking = subject.difference(terms.stems(" ".join((*other.headings, text))))
        if verdict is SecondSource.AGREES:
            near = subject.intersection(terms.stems(_case(other, text)))
            if 2 * len(near) >= len(subject):
                yield _Rival(verdict, source, run, in_context, _RELATED)
        elif len(lacking) <= len(subject) // _WORDS_FOR_ONE_TO_LACK:
            if wording_shared(said, text) >= SAME_WORDING:
                yield _Rival(verdict, source, run, in_context, _RELATED)
            elif bound(said) and bound(text):
                yield _Rival(verdict, source, run, in_context, _ALIKE)
            elif len(measured(said)) == len(measured(text)):
                yield _Rival(
                    verdict, source, run, in_context, _ALIKE if subject and not lacking else _THE_SAME
                )


def _case(chunk: Chunk, text: str) -> str:
    """The heading may say which case a rule is for: "Zone 1"."""
    return " ; ".join(map(terms.unnumbered, (*chunk.headings[-1:], text)))


def _subject(query: Query, text: str) -> set[str]:
    """The words that the question and its answer share, but for those that could be in dispute."""
    units = {stem for figure in figures(text) for stem in terms.stems(figure.text)}
    asked = query.topical.union(*query.synonyms.values())
    return set(filter(str.isalpha, asked.intersection(terms.stems(subject_of(text))) - units))
