"""The first stage of a search: keywords, vectors and exact matches, fused into one score."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.keywords import Scores, best
from knowledge.models.graph import Floats
from knowledge.shelf import Shelf
from nexus.domain.knowledge.query import Query
from nexus.store.knowledge import StoredDocument

_FULL_LENGTH_WORDS, _FRAGMENT_WEIGHT = 18, 0.7
"""Titles and fragments match well by chance, so a chunk counts in full only from this length."""
_NEIGHBOUR_REACH, _NEIGHBOUR_WEIGHT = 5, 0.2
"""A clause is likelier to be the one where a clause near it fits too."""
_CODE_BONUS = 1.0
_CLAUSE_BONUS = 2.0
_SUB_CLAUSE_SHARE = 0.5
_MOST_EXACT = 200


@dataclass(frozen=True, slots=True)
class Candidate:
    shelf: Shelf
    row: int
    score: float
    window_cosines: tuple[float, ...]
    is_cited_clause: bool
    """The query asks for this clause by its number, and for nothing else."""

    @property
    def document(self) -> StoredDocument:
        return self.shelf.document_of(self.row)


def candidates(
    shelves: Sequence[Shelf], query: Query, vector: Floats, reach: int, *, apart_from: str | None = None
) -> list[Candidate]:
    """Best first, from the `reach` best of each kind. `apart_from` is the digest of a file to leave out."""
    keywords = [shelf.index.scores(query.stems) for shelf in shelves]
    most = max(float(scores.max()) for scores in keywords) or 1
    found = (
        candidate
        for shelf, scores in zip(shelves, keywords, strict=True)
        for candidate in _fused(shelf, query, scores / most, vector, reach, apart_from)
    )
    return sorted(found, key=lambda candidate: -candidate.score)


def _fused(
    shelf: Shelf, query: Query, keywords: Scores, vector: Floats, reach: int, apart_from: str | None
) -> Iterator[Candidate]:
    index, allowed = shelf.index, np.ones(len(keywords), bool)
    for number, document in enumerate(shelf.documents if apart_from or query.within else ()):
        is_named = document.id in query.within or not query.within
        allowed[shelf.rows_of(number)] = is_named and document.sha256 != apart_from
    bonuses, cited = _bonuses(shelf, query, keywords)
    [cosines] = shelf.vectors.nearest(vector[None], reach)
    near = [row for key in cosines for row in index.with_window(key)[:reach].tolist()]
    rows = [row for row in dict.fromkeys(best((keywords + bonuses) * allowed, reach) + near) if allowed[row]]
    keys = [index.window_keys(row) for row in rows]
    cosines |= shelf.vectors.cosines(vector, sorted({key for its in keys for key in its} - cosines.keys()))
    windows = [tuple(cosines.get(key, 0.0) for key in its) for its in keys]

    fullness = np.minimum(index.lengths[rows] / _FULL_LENGTH_WORDS, 1)
    fused = np.zeros_like(keywords)
    fused[rows] = (keywords[rows] + list(map(max, windows))) * np.interp(
        fullness, (0, 1), (_FRAGMENT_WEIGHT, 1)
    )
    for row, its in zip(rows, windows, strict=True):
        support = _NEIGHBOUR_WEIGHT * fused[shelf.rows_beside(row, _NEIGHBOUR_REACH)].max()
        yield Candidate(shelf, row, float(fused[row] + support + bonuses[row]), its, row in cited)


def _bonuses(shelf: Shelf, query: Query, keywords: Scores) -> tuple[Scores, set[int]]:
    """A clause's number counts for less, the more else the query asks."""
    index, bonuses, cited = shelf.index, np.zeros_like(keywords), set[int]()
    for code in query.codes:
        bonuses[index.with_code(code)] += _CODE_BONUS / len(query.codes)
    by_clause: dict[int, float] = defaultdict(float)
    for number, is_sure in query.clauses.items():
        own, under = index.of_clause(number), index.under_clause(number) if is_sure else ()
        for rows, share in ((own, 1), (under, _SUB_CLAUSE_SHARE)):
            for row in sorted(map(int, rows), key=lambda row: -keywords[row])[:_MOST_EXACT]:
                besides = len(query.beyond(number, shelf.document_of(row).naming))
                if is_sure or not besides:
                    by_clause[row] = max(by_clause[row], share * _CLAUSE_BONUS / (1 + besides))
                if not besides:
                    cited.add(row)
    for row, bonus in by_clause.items():
        bonuses[row] += bonus
    return bonuses, cited
