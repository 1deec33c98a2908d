"""The sentences or the table rows that answer a question, in the source's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.answers.evidence import Evidence
from knowledge.answers.passage import Passage
from knowledge.search import Found, Library
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.agreement import wording_shared
from nexus.domain.knowledge.query import Query
from nexus.domain.knowledge.rows import key_of
from nexus.domain.knowledge.statements import Statement, around, as_read, opening, statements, with_lead_in

_MOST_READ = 3
_MOST_ROWS = 4
_UNCHANGED = 0.85
"""The share of its words that a renumbered clause keeps."""

# In the reranker's log-odds.
_CERTAIN = 8.0
_MARGIN = 5.0
"""A window that stands this far behind the best is not read sentence by sentence."""
_TIE = 2.0
_COVERAGE_WEIGHT, _USUAL_COVERAGE = 10.0, 0.7
_STRANGENESS_WEIGHT = 3.0
_SINGLED_OUT_WEIGHT = 6.0
_OTHER_FILE_WEIGHT = 3.0
_SPECIAL_CASE_WEIGHT = 6.0
"""It only lets the general rule go first."""
_FIRST_STAGE_WEIGHT = 2.0


@dataclass(frozen=True)
class Excerpt(Passage):
    log_odds: float
    """That it answers the question."""


def extract(library: Library, query: Query, retrieved: Sequence[Found]) -> list[Excerpt]:
    """The best excerpt if it is likely enough, with any row elsewhere that fits as well and differs."""
    if cited := [found for found in retrieved if found.candidate.is_cited_clause]:
        return [_cited(query, cited)]
    likely = [excerpt for excerpt in _excerpts(library, query, retrieved) if excerpt.log_odds >= 0]
    if not likely:
        return []
    close = [excerpt for excerpt in likely if excerpt.log_odds > likely[0].log_odds - _TIE]
    editions = [excerpt for excerpt in likely if _is_same_clause(excerpt.found, likely[0].found)]
    best = max(editions, key=lambda excerpt: excerpt.found.document.dated)
    return [best, *(e for e in close if e not in editions and _is_rival_row(e.said[0], best.said[0]))]


def _cited(query: Query, cited: Sequence[Found]) -> Excerpt:
    """The start of the clause or table, from the newest edition."""
    editions = (found for found in cited if _is_same_clause(found, cited[0]))
    document = max((found.document for found in editions), key=lambda each: each.dated)
    first = min((found for found in cited if found.document is document), key=lambda f: f.candidate.row)
    said = statements(first.chunk)
    rows = [each for each in said if terms.table_number(each.block.caption) in query.clauses]
    item = [each for each in said if query.item and each.block.text.lstrip("(").startswith(f"{query.item})")]
    return Excerpt(first, with_lead_in(said, item) if item else opening(rows or said), _CERTAIN)


def _excerpts(library: Library, query: Query, retrieved: Sequence[Found]) -> list[Excerpt]:
    """Best first: one from each of the few chunks that could hold the answer."""
    evidence = Evidence(library, query)

    def standing(found: Found) -> float:
        coverage = evidence.coverage(found, found.chunk.window_texts[found.window])
        fit = _COVERAGE_WEIGHT * coverage + _FIRST_STAGE_WEIGHT * found.candidate.score
        return (
            found.relevance
            + fit
            + _SINGLED_OUT_WEIGHT * any(map(evidence.singles_out, statements(found.chunk)))
        )

    def worth(excerpt: Excerpt) -> float:
        aside = _SPECIAL_CASE_WEIGHT * evidence.is_special_case(excerpt.said[0])
        return excerpt.log_odds + _FIRST_STAGE_WEIGHT * excerpt.found.candidate.score - aside

    standings = {id(found): standing(found) for found in retrieved if evidence.is_about(found)}
    ranked = sorted((f for f in retrieved if id(f) in standings), key=lambda found: -standings[id(found)])
    read = [
        found for found in ranked[:_MOST_READ] if standings[id(found)] > max(standings.values()) - _MARGIN
    ]
    editions = [found for found in ranked if any(_is_same_clause(found, each) for each in read)]
    best = filter(None, (_best_of(library, query, evidence, found) for found in editions))
    return sorted(best, key=worth, reverse=True)


def _best_of(library: Library, query: Query, evidence: Evidence, found: Found) -> Excerpt | None:
    said = statements(found.chunk)
    own = [
        each
        for each in said
        if (each.window == found.window or each.is_item or evidence.singles_out(each))
        and evidence.allows(each)
    ]
    if not own:
        return None
    readings = [" ".join(part.reading for part in with_lead_in(said, [each])) for each in own]
    scores = library.reranker.scores(query.text, list(map(found.in_context, readings)))
    fits = {
        each.at: score
        + _COVERAGE_WEIGHT * evidence.coverage(found, reading)
        + _SINGLED_OUT_WEIGHT * evidence.singles_out(each)
        for each, reading, score in zip(own, readings, scores, strict=True)
    }
    key, relevance = max(zip(own, scores, strict=True), key=lambda each: fits[each[0].at])
    if key.is_row:
        rivals = [s for s in own if _is_rival_row(s, key) and fits[s.at] > fits[key.at] - _TIE]
        run: Sequence[Statement] = sorted([key, *rivals[: _MOST_ROWS - 1]], key=lambda each: each.at)
    else:
        # A sentence may lean on its paragraph, but a row stands alone.
        run, relevance = around(said, key.at, fits), max(relevance, found.relevance)
    text = as_read(found.chunk, run)
    odds = (
        relevance
        + _COVERAGE_WEIGHT * (evidence.coverage(found, text) - _USUAL_COVERAGE)
        + _SINGLED_OUT_WEIGHT * evidence.singles_out(key)
        - _STRANGENESS_WEIGHT * evidence.strangeness
        - _OTHER_FILE_WEIGHT * evidence.asks_of_another_file(found, text)
    )
    return Excerpt(found, run, odds)


def _is_rival_row(one: Statement, other: Statement) -> bool:
    """The same item for another region, year or metal."""
    is_same_item = one.is_row and other.is_row and key_of(one.block) == key_of(other.block)
    return is_same_item and one.text != other.text


def _is_same_clause(one: Found, other: Found) -> bool:
    """Of one document, or of two editions of it."""
    ours, theirs = one.document, other.document
    if ours is theirs:
        return one.chunk == other.chunk
    is_same_work = any(
        a and a == b for a, b in ((ours.title, theirs.title), (ours.designation, theirs.designation))
    )
    return is_same_work and (
        one.chunk.clause == other.chunk.clause
        or wording_shared(one.chunk.text, other.chunk.text) >= _UNCHANGED
    )
