"""Products ranked by the words and figures that they share with a line, whatever family either was given."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import log

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from nexus.domain.estimating.catalogue import Product
from nexus.domain.estimating.matching.lexicon import Lexicon
from nexus.domain.estimating.matching.passage import Passage, Role
from nexus.domain.estimating.matching.phrases import Short, is_number
from nexus.domain.estimating.matching.reading import Force
from nexus.domain.estimating.matching.requests import Request
from nexus.domain.estimating.matching.spelling import is_short_for
from nexus.domain.estimating.matching.tokens import PUNCTUATION

_OF_HEADINGS, _OF_ASIDES, _OF_ATTRIBUTES = 0.45, 0.4, 0.4
"""What each counts for, where a word of the line's own counts for 1."""
_COST_OF_A_WORD = 0.01
"""Of two products that share as much, the one that says less besides is the nearer."""
_SHORTEST_MISSPELT = 6


class Likeness:
    def __init__(self, products: Sequence[Product], lexicon: Lexicon) -> None:
        holders: dict[object, list[int]] = defaultdict(list)
        lengths = []
        for index, product in enumerate(products):
            tokens = lexicon.tokeniser.tokens(product.item.description, terse=True)
            terms = {*tokens, *_figures(tokens), *product.spec.attributes.items(), ("", product.spec.family)}
            terms.update(word for token in tokens if type(token) is Short for word in token.meanings[:2])
            lengths.append(len(tokens))
            for term in terms - PUNCTUATION:
                holders[term].append(index)
        self._holders = dict(holders)
        self._base = -_COST_OF_A_WORD * np.array(lengths, dtype=np.float32)
        self._words: dict[str, list[str]] = defaultdict(list)
        for word in holders:
            if isinstance(word, str) and word.isalpha():
                self._words[word[0]].append(word)
        self._rows = cache(self._rows_holding)

    def ranked(self, request: Request, count: int) -> dict[int, float]:
        """The nearest products, best first, each with its score as a share of the best."""
        scores = self._base.copy()
        for term, weight in _terms(request).items():
            rows = self._rows(term)
            if len(rows):
                scores[rows] += weight * log(1 + len(scores) / len(rows))
        top = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
        best = sorted((int(row) for row in top if scores[row] > 0), key=lambda row: (-scores[row], row))
        return {row: float(scores[row] / scores[best[0]]) for row in best}

    def is_listed(self, word: str) -> bool:
        """Whether any product has the word, however spelt."""
        return len(self._rows(word)) > 0

    def _rows_holding(self, term: object) -> "np.ndarray[tuple[int, ...], np.dtype[np.intp]]":
        forms = self._forms(term) if isinstance(term, str) and term.isalpha() else [term]
        return np.unique(np.array([row for form in forms for row in self._holders.get(form, ())], np.intp))

    def _forms(self, word: str) -> Sequence[object]:
        """The word, the catalogue's short forms of it and, failing those, its near spellings."""
        others = self._words[word[0]]
        forms = [other for other in others if other == word or is_short_for(other, word)]
        if forms or len(word) < _SHORTEST_MISSPELT:
            return forms or [other for other in others if is_short_for(word, other)]
        return [near for near, *_ in process.extract(word, others, scorer=OSA.distance, score_cutoff=1)]


def _figures(tokens: Sequence[str]) -> Iterator[str]:
    """A figure with its unit says more than the two apart."""
    return (f"{one} {other}" for one, other in pairwise(tokens) if other.isalpha() and is_number(one))


def _terms(request: Request) -> Mapping[object, float]:
    terms: dict[object, float] = defaultdict(float)

    def take(passage: Passage, weight: float) -> None:
        roles = dict(
            zip(passage.tokens[::-1], (clause.role for clause in passage.clauses[::-1]), strict=True)
        )
        for term in (*roles, *_figures(passage.tokens)):
            role = roles[term.partition(" ")[0]]
            if role < Role.ELSEWHERE:
                terms[term] = max(terms[term], weight * (1 if role is Role.MAIN else _OF_ASIDES))

    take(request.passage, 1)
    for passage in (*request.headings, *request.referred):
        take(passage, _OF_HEADINGS)
    for want in request.wants:
        said = ((name, each) for name, demand in want.demands.items() for each in demand.values)
        terms |= {pair: _OF_ATTRIBUTES for pair in said if want.demands[pair[0]].force >= Force.IMPLIED}
        if want.rules.name:
            terms["", want.rules.name] = _OF_ATTRIBUTES
    return terms
