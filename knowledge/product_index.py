"""How well a query fits each product, by its words, their spelling, model numbers and meaning."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from knowledge.keywords import Bm25, Cosine, Postings, Scores
from knowledge.product_terms import (
    Token,
    model_numbers,
    spaced_model_numbers,
    squash,
    tokenise,
    trigrams,
    words,
)
from knowledge.vectors import text_key
from nexus.domain.estimating.catalogue import Item

_WORDS, _SPELLING, _MODEL, _MEANING = 0.22, 0.2, 0.45, 0.13
"""Each signal's share of the score."""

_PART = 0.8
"""What a part of the query's model number is worth, beside all of it."""

_SHORTEST_NUMERIC_CODE = 6
_COMMONPLACE = re.compile(r"[\d.]{1,4}[a-z]*|[a-z]{3,}\d|[a-z]{6,}[\d.]+[a-z]*")


def embedded_text(item: Item) -> str:
    """Nothing that changes from one month's list to the next, so that a new price needs no new vector."""
    return item.description


class ProductIndex:
    def __init__(self, items: Sequence[Item]) -> None:
        titles = [tokenise(item.description) for item in items]
        groups = {group: words(tokenise(group)) for group in {item.group for item in items}}
        described = zip(map(words, titles), items, strict=True)
        self._words = Bm25(Postings.of(_with_group(title, groups[item.group]) for title, item in described))
        self._spelling = Cosine(Postings.of(map(trigrams, titles)))
        self._models = Postings.of(
            model_numbers(title) + _code_as_model(item.code)
            for title, item in zip(titles, items, strict=True)
        )
        self._spaced_models = Postings.of(map(spaced_model_numbers, titles))
        self._rows_of_text: defaultdict[str, list[int]] = defaultdict(list)
        for row, item in enumerate(items):
            self._rows_of_text[text_key(embedded_text(item))].append(row)

    def scores(self, query: str, cosines: Mapping[str, float]) -> Scores:
        """Each product's score. `cosines` are those of the texts nearest to the query, by key."""
        tokens = tokenise(query)
        scores: Scores = (
            _WORDS * self._words.scores(words(tokens))
            + _SPELLING * self._spelling.scores(trigrams(tokens))
            + _MODEL * self._shared_model(tokens)
            + _MEANING * self._meaning(cosines)
        )
        return scores

    def _shared_model(self, tokens: Sequence[Token]) -> Scores:
        """By the longest, rarest one shared: a whole number outranks its stem, and that a mere `1080p`."""
        scores = np.zeros(self._models.size, np.float32)
        whole = set(model_numbers(tokens))
        as_written = {"".join(token) for token in tokens}
        for number in whole.union(spaced_model_numbers(tokens)):
            rows = self._models.holding(number)
            # Words that merely follow one another in both titles are no model number.
            if len(rows) or number in whole:
                rows = np.concatenate([rows, self._spaced_models.holding(number)])
            if len(rows):
                strength = _distinctiveness(number) / (1 + math.log(len(rows)) / 4)
                scores[rows] = np.maximum(scores[rows], strength * (1 if number in as_written else _PART))
        return scores

    def _meaning(self, cosines: Mapping[str, float]) -> Scores:
        """Measured from the farthest of the nearest, since each model has its own idea of a high cosine."""
        scores = np.zeros(self._models.size, np.float32)
        floor = min(cosines.values(), default=0)
        for key, cosine in cosines.items():
            for row in self._rows_of_text.get(key, ()):
                scores[row] = (cosine - floor + 1e-3) / (1 - floor + 1e-3)
        return scores


def _distinctiveness(number: str) -> float:
    """From 0 to 1. Chance gives two products the same size, year or `cat5` sooner than the same model."""
    share = len(number) / (len(number) + 3)
    return share / 3 if _COMMONPLACE.fullmatch(number) else share


def _with_group(title: list[str], group: list[str]) -> list[str]:
    return title + [word for word in group if word not in title]


def _code_as_model(code: str) -> list[str]:
    """A short number, such as a row's id, would be taken for the year or the size in a query."""
    text = squash(code)
    return [] if text.isdigit() and len(text) < _SHORTEST_NUMERIC_CODE else [text]
