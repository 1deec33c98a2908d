"""A search's final order: the exact code, then what agrees with the query, then what conflicts with it."""

from collections import defaultdict
from collections.abc import Sequence

from knowledge.keywords import Bm25, Postings, Scores, best
from knowledge.product_terms import squash, stems, tokenise
from knowledge.substitutions import substitutions
from nexus.domain.estimating.catalogue import Product, Spec
from nexus.domain.estimating.matching import Vocabulary, conflicts, describe_text
from nexus.store.catalogue import fold

_CANDIDATES = 60
_SPEC_SHARE = 0.4
"""How much of the score the vocabulary's reading is, for a query that it understands."""
_CONFLICT_FACTOR = 0.5
_SISTER_FACTOR = 0.7
_SHORTEST_QUOTED_CODE = 5


class Ranker:
    def __init__(self, products: Sequence[Product], vocabulary: Vocabulary) -> None:
        self._products, self._vocabulary = products, vocabulary
        self._specs = Bm25(Postings.of(_terms(product.spec) for product in products), b=0.1)
        self._by_code: defaultdict[str, list[int]] = defaultdict(list)
        for row, product in enumerate(products):
            self._by_code[squash(product.item.code)].append(row)

    def rank(self, query: str, scores: Scores, k: int) -> list[tuple[int, float]]:
        """Up to `k` rows with their confidence, given each product's score for its wording."""
        wanted = describe_text(query, self._vocabulary)
        understood = _is_understood(wanted)
        if understood:
            scores = (1 - _SPEC_SHARE) * scores + _SPEC_SHARE * self._specs.scores(_terms(wanted))
        pieces = stems(tokenise(query))
        candidates = []
        for row in best(scores, k + _CANDIDATES):
            product = self._products[row]
            barred = understood and bool(conflicts(wanted, product.spec, self._vocabulary))
            replaced = substitutions(pieces, stems(tokenise(product.item.description)))
            factor = _CONFLICT_FACTOR if barred else 1
            candidates.append(
                (barred, -float(scores[row]) * factor * _SISTER_FACTOR ** min(replaced, 2), row)
            )
        ranked = dict.fromkeys(self._named_by_code(query), 1.0)
        confidence = 0.99
        for _, negated_score, row in sorted(candidates):
            confidence = min(confidence, -negated_score)
            ranked.setdefault(row, confidence)
        return list(ranked.items())[:k]

    def _named_by_code(self, query: str) -> list[int]:
        """The rows whose code the query is, as spelt or else however punctuated, or whose code it quotes."""
        if rows := self._by_code.get(squash(query)):
            return sorted(rows, key=lambda row: fold(self._products[row].item.code) != fold(query))
        # Among other words, a short or plain number is more likely a size, a rating or a year.
        quoted = ["".join(token) for token in tokenise(query) if len(token) > 1 and token[0].isalpha()]
        return [
            row
            for code in quoted
            if len(code) >= _SHORTEST_QUOTED_CODE
            for row in self._by_code.get(code, ())
        ]


def _terms(spec: Spec) -> list[str]:
    return [*filter(None, [spec.family]), *(f"{name}={value}" for name, value in spec.attributes.items())]


def _is_understood(wanted: Spec) -> bool:
    """The vocabulary finds a switch in a network switch too, but it leaves most of such a title unread."""
    return len(_terms(wanted)) > (len(wanted.words) + len(wanted.asides)) / 2
