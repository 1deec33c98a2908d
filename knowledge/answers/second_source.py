"""Cross-checks a compliance answer against the other documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from knowledge.search import Found, Library, Shortlisted
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.agreement import SecondSource, bound, compare
from nexus.domain.knowledge.bases import Base
from nexus.domain.knowledge.figures import figures
from nexus.domain.knowledge.query import Query
from nexus.domain.knowledge.statements import Statement, statements

_AUTHORITIES = (Base.STANDARDS, Base.MANUALS)
_DEPTH = 12
_QUERY_CHARACTERS = 600
_MOST_WEIGHED = 24

# Cosines. The same figure is itself a sign of the same subject, and a different figure is none.
_RELATED, _ALIKE, _THE_SAME = 0.35, 0.45, 0.8


@dataclass(frozen=True)
class Witness:
    verdict: SecondSource
    found: Found
    statement: Statement


def cross_check(library: Library, query: Query, found: Found, said: Sequence[Statement]) -> Witness | None:
    """One that conflicts before one that agrees. A copy of the same file is no second source."""
    others = replace(library, shelves=tuple(s for s in library.shelves if s.store.base in _AUTHORITIES))
    if all(document.sha256 == found.document.sha256 for s in others.shelves for document in s.documents):
        return None
    claims = [each for each in said if any(figure.measure for figure in figures(each.reading))] or said
    sought = found.chunk.on_topic(" ".join(claim.reading for claim in claims))[:_QUERY_CHARACTERS]
    rivals = others.shortlist(Query(sought, is_exact=False), _DEPTH, apart_from=found.document.sha256)
    # Any figure may be disputed, but only the one that was asked for can be confirmed.
    fits = [len(query.topical.intersection(terms.stems(claim.reading))) for claim in claims]
    heard = [
        each
        for claim, fit in zip(claims, fits, strict=True)
        for each in _heard(others, query, found, claim, rivals)
        if fit == max(fits) or each[0] is SecondSource.CONFLICTS
    ]
    if not heard:
        return None
    verdict, rival, statement = min(heard, key=lambda each: each[0] is SecondSource.AGREES)
    return Witness(verdict, others.rerank(query, [rival])[0], statement)


def _heard(
    library: Library, query: Query, found: Found, claim: Statement, rivals: Sequence[Shortlisted]
) -> Iterator[tuple[SecondSource, Shortlisted, Statement]]:
    own = found.chunk.on_topic(claim.reading)
    subject = _subject(library, query, found.chunk.topic) or _subject(library, query, own)
    agreeing, conflicting = [], []
    for rival in rivals:
        for statement in statements(rival[1]):
            verdict, text = compare(claim.reading, statement.reading), rival[1].on_topic(statement.reading)
            if verdict is SecondSource.AGREES:
                agreeing.append((verdict, rival, statement, text, _RELATED))
            elif verdict is SecondSource.CONFLICTS and subject <= set(terms.stems(text)):
                are_limits = bound(claim.reading) and bound(statement.reading)
                conflicting.append((verdict, rival, statement, text, _ALIKE if are_limits else _THE_SAME))
    weighed = (agreeing + conflicting)[:_MOST_WEIGHED]
    ours, *theirs = library.embedder.documents([own, *(text for *_, text, _ in weighed)])
    # Where a document agrees, its other figures are about other cases, as in a table's other rows.
    settled = set[str]()
    for (verdict, rival, statement, _, least), vector in zip(weighed, theirs, strict=True):
        if ours @ vector >= least and rival[0].document.id not in settled:
            settled.add(rival[0].document.id)
            yield verdict, rival, statement


def _subject(library: Library, query: Query, text: str) -> set[str]:
    """The rarest word that the question and the text share, if they share any."""
    units = {stem for figure in figures(text) for stem in terms.stems(figure.text)}
    shared = sorted(filter(str.isalpha, query.topical.intersection(terms.stems(text)) - units))
    return set(sorted(shared, key=library.frequency)[:1])
