"""Inverted indexes. Each gives a query a score from about 0 to 1 for every document."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Self

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Keys = NDArray[np.uint64]
"""Terms as 40-bit hashes, so that an index is a few plain arrays, which can be mapped from disk."""

_ROW_BITS = 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def keys_of(terms: Iterable[str]) -> Keys:
    return np.fromiter(map(_key, terms), np.uint64)


def pairs_of(keys: Keys) -> Keys:
    """A key for each term with the next."""
    return ((keys[:-1] * _MIXER + keys[1:]) * _MIXER) >> np.uint64(_ROW_BITS)


@lru_cache(maxsize=200_000)
def _key(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(errors="replace"), digest_size=5).digest())


@dataclass(frozen=True)
class Postings:
    """For each term, the documents that hold it, and how often."""

    keys: Keys
    starts: NDArray[np.int64]
    """Where each key's documents begin in `rows` and `repeats`, and where the last one's end."""
    rows: NDArray[np.int32]
    repeats: NDArray[np.uint16]
    lengths: NDArray[np.int32]

    @classmethod
    def of(cls, documents: Iterable[Sequence[str]]) -> Self:
        return cls.of_keys([keys_of(document) for document in documents])

    @classmethod
    def of_keys(cls, documents: Sequence[Keys]) -> Self:
        """Built by one sort, of each key with its row in its low bits."""
        lengths = np.fromiter(map(len, documents), np.int32)
        pairs = np.concatenate([*documents, keys_of(())])
        pairs <<= np.uint64(_ROW_BITS)
        pairs |= np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)
        pairs.sort()
        runs = _runs(pairs)
        pairs = pairs[runs[:-1]]
        rows = (pairs & np.uint64(2**_ROW_BITS - 1)).astype(np.int32)
        pairs >>= np.uint64(_ROW_BITS)
        starts = _runs(pairs)
        return cls(pairs[starts[:-1]], starts, rows, np.diff(runs).astype(np.uint16), lengths)

    @property
    def size(self) -> int:
        return len(self.lengths)

    def spans(self, keys: Keys) -> list[slice]:
        """Where each term's documents are in `rows` and `repeats`. Empty for an unknown term."""
        firsts, lasts = (self.starts[self.keys.searchsorted(keys, side)] for side in ("left", "right"))
        return list(map(slice, firsts.tolist(), lasts.tolist()))

    def holding(self, term: str) -> NDArray[np.int32]:
        rows: NDArray[np.int32] = self.rows[self.spans(keys_of([term]))[0]]
        return rows

    def rarity(self, frequencies: NDArray[np.int64]) -> Scores:
        return np.log1p((self.size - frequencies + 0.5) / (frequencies + 0.5)).astype(np.float32)

    def look_up(self, keys: Keys) -> tuple[list[slice], Scores]:
        """The span and the rarity of each distinct term."""
        spans = self.spans(np.unique(keys))
        return spans, self.rarity(np.array([max(span.stop - span.start, 1) for span in spans], np.int64))


def _runs(values: Keys) -> NDArray[np.int64]:
    """Where each run of equal values begins, and where the last ends."""
    changes = np.ones(len(values) + 1, bool)
    changes[1:-1] = values[1:] != values[:-1]
    return np.flatnonzero(changes)


class Bm25:
    def __init__(self, postings: Postings, k1: float = 1.2, b: float = 0.4) -> None:
        self._postings, self._k1 = postings, k1
        relative_lengths = postings.lengths / max(postings.lengths.mean(), 1e-9)
        self._damping = (k1 * (1 - b + b * relative_lengths)).astype(np.float32)

    def scores(self, query: Iterable[str]) -> Scores:
        """As a share of what a document of average length that held every term would score."""
        scores, most = self.weigh(keys_of(query))
        return scores / (most or 1)

    def weigh(self, keys: Keys) -> tuple[Scores, float]:
        """The plain scores, and that of a document of average length that held every term once."""
        spans, rarities = self._postings.look_up(keys)
        scores = np.zeros(self._postings.size, np.float32)
        for span, rarity in zip(spans, rarities, strict=True):
            rows, repeats = self._postings.rows[span], self._postings.repeats[span]
            np.add.at(scores, rows, repeats * (rarity * (self._k1 + 1)) / (repeats + self._damping[rows]))
        return scores, float(rarities.sum())


class Cosine:
    """The cosine between sets of terms, each weighted by its rarity."""

    def __init__(self, postings: Postings) -> None:
        self._postings, frequencies = postings, np.diff(postings.starts)
        rarities = np.repeat(postings.rarity(frequencies), frequencies)
        norms = np.sqrt(np.bincount(postings.rows, rarities**2, postings.size))
        self._weights = (rarities / norms[postings.rows]).astype(np.float32)

    def scores(self, query: Iterable[str]) -> Scores:
        spans, rarities = self._postings.look_up(keys_of(query))
        scores = np.zeros(self._postings.size, np.float32)
        for span, factor in zip(spans, rarities / np.linalg.norm(rarities), strict=True):
            np.add.at(scores, self._postings.rows[span], self._weights[span] * factor)
        return scores


def best(scores: Scores, k: int) -> list[int]:
    """The rows of the `k` highest scores above zero, highest first. Of equals, the earlier row wins."""
    least = np.partition(scores, -k)[-k] if k < len(scores) else 0
    rows = np.flatnonzero(scores >= least if least > 0 else scores > 0)
    ranked: list[int] = rows[np.argsort(-scores[rows], kind="stable")[:k]].tolist()
    return ranked
