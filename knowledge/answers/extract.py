"""The sentences or the table row that answer a question, in the source's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.answers.evidence import Evidence
from knowledge.search import Found, Library
from nexus.domain.knowledge.query import Query
from nexus.domain.knowledge.statements import Statement, around, as_read, opening, statements

_MOST_READ = 3
_MARGIN = 5.0
"""A window that stands this far behind the best is not read sentence by sentence."""
_CERTAIN = 8.0

# In the reranker's log-odds.
_COVERAGE_WEIGHT, _USUAL_COVERAGE = 10.0, 0.7
_STRANGENESS_WEIGHT = 3.0
_RARE_CODE_WEIGHT = 6.0
_FIRST_STAGE_WEIGHT = 2.0


@dataclass(frozen=True)
class Excerpt:
    found: Found
    run: Sequence[Statement]
    """The statement that fits best, with what is needed to read it."""
    log_odds: float
    """That it answers the question."""

    @property
    def text(self) -> str:
        return as_read(self.run)


def excerpts(library: Library, query: Query, retrieved: Sequence[Found]) -> list[Excerpt]:
    """Best first: one from each of the few chunks that could hold the answer."""
    if cited := [found for found in retrieved if found.candidate.is_cited_clause]:
        first = min((f for f in cited if f.document is cited[0].document), key=lambda f: f.candidate.row)
        run = opening(statements(first.chunk))
        return [Excerpt(first, run, _CERTAIN)]
    evidence = Evidence(library, query)

    def standing(found: Found) -> float:
        coverage = evidence.coverage(found, found.chunk.window_texts[found.window])
        return found.relevance + _COVERAGE_WEIGHT * coverage + _FIRST_STAGE_WEIGHT * found.candidate.score

    ranked = sorted(filter(evidence.is_about, retrieved), key=standing, reverse=True)[:_MOST_READ]
    read = [found for found in ranked if standing(found) > standing(ranked[0]) - _MARGIN]
    best = filter(None, (_best_of(library, query, evidence, found) for found in read))
    return sorted(
        best, key=lambda e: e.log_odds + _FIRST_STAGE_WEIGHT * e.found.candidate.score, reverse=True
    )


def _best_of(library: Library, query: Query, evidence: Evidence, found: Found) -> Excerpt | None:
    said = statements(found.chunk)
    own = [
        at for at, s in enumerate(said) if s.window == found.window and not evidence.is_of_another(s.reading)
    ]
    if not own:
        return None
    scores = library.reranker.scores(query.text, [found.in_context(said[at].reading) for at in own])
    relevances = dict(zip(own, scores, strict=True))
    fits = {at: relevances[at] + _COVERAGE_WEIGHT * evidence.coverage(found, said[at].reading) for at in own}
    at = max(own, key=fits.__getitem__)
    run = around(said, at, fits)
    # A sentence may lean on its paragraph, but a row stands alone.
    relevance = relevances[at] if said[at].block.header else max(relevances[at], found.relevance)
    odds = (
        relevance
        + _COVERAGE_WEIGHT * (evidence.coverage(found, as_read(run)) - _USUAL_COVERAGE)
        + _RARE_CODE_WEIGHT * evidence.has_rare_code(said[at].reading)
        - _STRANGENESS_WEIGHT * evidence.strangeness
    )
    return Excerpt(found, run, odds)
