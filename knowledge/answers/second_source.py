"""Cross-checks a compliance answer against another document."""

from dataclasses import replace

from knowledge.answers.extract import Excerpt, excerpts
from knowledge.search import Found, Library
from nexus.domain.knowledge.agreement import SecondSource, compare
from nexus.domain.knowledge.bases import Base
from nexus.domain.knowledge.query import Query
from nexus.domain.knowledge.statements import Statement

_AUTHORITIES = (Base.STANDARDS, Base.MANUALS)
_DEPTH = 4
_SAME_SUBJECT_COSINE = 0.72


def cross_check(library: Library, found: Found, key: Statement) -> tuple[SecondSource, Excerpt | None]:
    """The other documents are searched for the statement itself. A conflict outranks an agreement."""
    others = replace(library, shelves=tuple(s for s in library.shelves if s.store.base in _AUTHORITIES))
    if all(document.sha256 == found.document.sha256 for s in others.shelves for document in s.documents):
        return SecondSource.LACKING, None
    statement = found.chunk.on_topic(key.reading)
    query = Query(statement[:1_000], is_exact=False)
    rivals = excerpts(others, query, others.retrieve(query, _DEPTH, apart_from=found.document.sha256))
    ours, *theirs = library.embedder.documents(
        [statement, *(rival.found.chunk.on_topic(rival.key.reading) for rival in rivals)]
    )
    verdicts = {
        compare(key.reading, rival.key.reading): rival
        for rival, vector in zip(reversed(rivals), reversed(theirs), strict=True)
        if ours @ vector >= _SAME_SUBJECT_COSINE
    }
    for verdict in (SecondSource.CONFLICTS, SecondSource.AGREES):
        if verdict in verdicts:
            return verdict, verdicts[verdict]
    return SecondSource.LACKING, None
