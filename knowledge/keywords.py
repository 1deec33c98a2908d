"""Inverted indexes in memory. Each gives a query a score from 0 to 1 for every document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]


class Postings:
    """For each term, the documents that hold it, and how often. They are built by one sort."""

    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        ids: defaultdict[str, int] = defaultdict(count().__next__)
        terms: list[int] = []
        lengths = []
        for document in documents:
            terms += map(ids.__getitem__, document)
            lengths.append(len(document))
        self._ids = dict(ids)
        self.size = len(lengths)
        self.lengths = np.array(lengths)
        pairs = np.array(terms, np.int64) * self.size + np.repeat(np.arange(self.size), self.lengths)
        pairs, self.repeats = np.unique(pairs, return_counts=True)
        self.rows = pairs % self.size
        self.frequencies = np.bincount(pairs // self.size, minlength=len(ids))
        self._starts: list[int] = [0, *np.cumsum(self.frequencies).tolist()]

    def span(self, term: str) -> slice:
        """Where the term's documents are in `rows` and `repeats`. Empty for an unknown term."""
        index = self._ids.get(term)
        return slice(0, 0) if index is None else slice(self._starts[index], self._starts[index + 1])

    def holding(self, term: str) -> NDArray[np.int64]:
        rows: NDArray[np.int64] = self.rows[self.span(term)]
        return rows

    def weigh(self, spans: Sequence[slice], factors: Scores, weights: Scores) -> Scores:
        """For each document, the sum over the spans of its weight there times the span's factor."""
        scores = np.zeros(self.size, np.float32)
        for span, factor in zip(spans, factors, strict=True):
            np.add.at(scores, self.rows[span], weights[span] * factor)
        return scores

    def rarity(self, frequencies: NDArray[np.int64]) -> Scores:
        return np.log1p((self.size - frequencies + 0.5) / (frequencies + 0.5)).astype(np.float32)

    def look_up(self, query: Iterable[str]) -> tuple[list[slice], Scores]:
        """The span and the rarity of each distinct term."""
        spans = [self.span(term) for term in dict.fromkeys(query)]
        return spans, self.rarity(np.array([max(span.stop - span.start, 1) for span in spans], np.int64))


class Bm25:
    """BM25, as a share of what a document of average length that held every term would score."""

    def __init__(self, documents: Iterable[Sequence[str]], k1: float = 1.2, b: float = 0.4) -> None:
        self._postings = postings = Postings(documents)
        relative_length = postings.lengths[postings.rows] / max(postings.lengths.mean(), 1e-9)
        damping = k1 * (1 - b + b * relative_length)
        self._weights = (postings.repeats * (k1 + 1) / (postings.repeats + damping)).astype(np.float32)

    def scores(self, query: Iterable[str]) -> Scores:
        """A short document that holds every term scores somewhat above 1."""
        spans, rarities = self._postings.look_up(query)
        return self._postings.weigh(spans, rarities / rarities.sum(), self._weights)


class Cosine:
    """The cosine between sets of terms, each weighted by its rarity."""

    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        self._postings = postings = Postings(documents)
        rarities = np.repeat(postings.rarity(postings.frequencies), postings.frequencies)
        norms = np.sqrt(np.bincount(postings.rows, rarities**2, postings.size))
        self._weights = (rarities / norms[postings.rows]).astype(np.float32)

    def scores(self, query: Iterable[str]) -> Scores:
        spans, rarities = self._postings.look_up(query)
        return self._postings.weigh(spans, rarities / np.linalg.norm(rarities), self._weights)


def best(scores: Scores, k: int) -> list[int]:
    """The rows of the `k` highest scores above zero, highest first. Of equals, the earlier row wins."""
    least = np.partition(scores, -k)[-k] if k < len(scores) else 0
    rows = np.flatnonzero(scores >= least if least > 0 else scores > 0)
    ranked: list[int] = rows[np.argsort(-scores[rows], kind="stable")[:k]].tolist()
    return ranked
