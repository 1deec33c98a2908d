"""Search over bases of documents: fused candidates, reranked by a cross-encoder."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from knowledge.candidates import Candidate, candidates
from knowledge.hit import Hit, ensure_sensible
from knowledge.models.embedder import Embedder
from knowledge.models.reranker import Reranker
from knowledge.shelf import Shelf
from knowledge.understanding import understood
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.bases import Base
from nexus.domain.knowledge.chunk import Chunk
from nexus.domain.knowledge.query import Query
from nexus.store.knowledge import BaseStore, StoredDocument
from nexus.store.workspace import Workspace

LEAST_RERANKED = 10
_REACH = 4
"""Candidates of each kind for every chunk that is reranked."""
_RERANKER_WEIGHT = 0.025
"""Ordering by the cross-encoder alone does worse than the first stage. Blended in, it helps."""
_EVEN_SCORE, _SCORE_SPREAD = 1.8, 0.2
_WORDS_WEIGHT = 0.5
_TITLE_CHARACTERS = 100

Shortlisted = tuple[Candidate, Chunk]


@dataclass(frozen=True, slots=True)
class Found:
    candidate: Candidate
    chunk: Chunk
    window: int
    """The part of the chunk that fits the query best."""
    relevance: float
    """The reranker's log-odds for that part."""

    @property
    def score(self) -> float:
        return self.candidate.score + _RERANKER_WEIGHT * self.relevance

    @property
    def document(self) -> StoredDocument:
        return self.candidate.document

    def in_context(self, text: str) -> str:
        return _titled(self.document, self.chunk.on_topic(text))

    @property
    def hit(self) -> Hit:
        shelf, document = self.candidate.shelf, self.document
        return Hit(
            base=shelf.store.base,
            source=shelf.source(document),
            clause=self.chunk.clause,
            headings=self.chunk.headings,
            page=self.chunk.windows[self.window][0].page,
            date=document.dated,
            confidence=round(likelihood((self.score - _EVEN_SCORE) / _SCORE_SPREAD), 3),
            text=self.chunk.text,
            document=document.id,
        )


def likelihood(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


@dataclass(frozen=True)
class Library:
    """Those of some bases of a tenant that hold documents."""

    shelves: tuple[Shelf, ...]
    embedder: Embedder
    reranker: Reranker

    @classmethod
    def open(cls, workspace: Workspace, tenant: str, bases: Sequence[Base]) -> Self:
        shelves = filter(None, (Shelf.open(BaseStore(workspace, tenant, base)) for base in bases))
        return cls(tuple(shelves), Embedder(workspace.settings), Reranker(workspace.settings))

    def query(self, text: str) -> Query:
        return understood(text, self.shelves, self.reranker.knows)

    def frequency(self, stem: str) -> int:
        """How many chunks hold the word."""
        return sum(shelf.index.frequency(stem) for shelf in self.shelves)

    def search(self, text: str, k: int) -> list[Hit]:
        """No clause of a source comes twice."""
        ensure_sensible(k)
        query = self.query(text)
        found = self.rerank(query, self.shortlist(query, max(k, LEAST_RERANKED), one_a_clause=True))
        return [each.hit for each in found[:k]]

    def shortlist(
        self, query: Query, depth: int, *, one_a_clause: bool = False, apart_from: str | None = None
    ) -> list[Shortlisted]:
        """The best `depth` chunks of the first stage."""
        if not (self.shelves and terms.words(query.text)):
            return []
        [vector] = self.embedder.queries([query.text])
        ranked = candidates(self.shelves, query, vector, _REACH * depth, apart_from=apart_from)
        chosen: dict[object, Shortlisted] = {}
        for candidate, chunk in _with_chunks(ranked, depth):
            clause = (candidate.shelf.source(candidate.document), chunk.clause)
            chosen.setdefault(clause if one_a_clause and chunk.clause else candidate, (candidate, chunk))
            if len(chosen) == depth:
                break
        return list(chosen.values())

    def rerank(self, query: Query, shortlist: Sequence[Shortlisted]) -> list[Found]:
        parts = [(each, chunk, _best_window(each, chunk, query)) for each, chunk in shortlist]
        texts = [_titled(each.document, chunk.window_texts[at]) for each, chunk, at in parts]
        relevances = self.reranker.scores(query.text, texts)
        found = (Found(*part, relevance) for part, relevance in zip(parts, relevances, strict=True))
        return sorted(found, key=lambda each: -each.score)


def _titled(document: StoredDocument, text: str) -> str:
    """A clause seldom names its own product or client. The title is not embedded, since it changes alone."""
    title = document.title[:_TITLE_CHARACTERS]
    return text if text.startswith(title) else f"{title}: {text}"


def _with_chunks(ranked: Sequence[Candidate], at_a_time: int) -> Iterator[Shortlisted]:
    for start in range(0, len(ranked), at_a_time):
        batch = ranked[start : start + at_a_time]
        shelves = {candidate.shelf for candidate in batch}
        chunks = {shelf: shelf.chunks(c.row for c in batch if c.shelf is shelf) for shelf in shelves}
        yield from ((c, chunks[c.shelf][c.row]) for c in batch if c.row in chunks[c.shelf])


def _best_window(candidate: Candidate, chunk: Chunk, query: Query) -> int:
    if len(chunk.windows) == 1 or candidate.is_cited_clause:
        return 0
    asked = {*query.stems, *query.codes}
    held = (asked.intersection(terms.stems(text) + terms.codes(text)) for text in chunk.window_texts)
    fits = [
        cosine + _WORDS_WEIGHT * len(words) / max(len(asked), 1) + len(words.intersection(query.codes))
        for cosine, words in zip(candidate.window_cosines, held, strict=True)
    ]
    return fits.index(max(fits))
