"""A tenant's catalogue, as it stood when it was opened, and search over it."""

import threading
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Self

from nexus.domain.estimating.catalogue import Product
from nexus.domain.estimating.matching import Vocabulary, describe
from nexus.domain.record import Number, Record
from nexus.errors import BadInput, NotFound, TooLarge
from nexus.readers.vocabulary import read_vocabulary
from nexus.store.catalogue import Edition, load_edition, load_products, update_specs
from nexus.store.workspace import Workspace

if TYPE_CHECKING:
    from knowledge.keywords import Scores
    from knowledge.product_index import ProductIndex
    from knowledge.product_ranking import Ranker

BASE = "catalogue"
MOST_QUERY_CHARACTERS = 10_000
MOST_HITS = 1_000

_NEIGHBOURS = 50
_QUERIES_A_TURN = 1_024
_MOST_KEPT = 2

_opening = threading.Lock()
_kept: dict[object, "Catalogue"] = {}


class Hit(Record):
    source: str
    clause: str
    """The row's code, which is to a price list what its number is to a clause."""
    page: int | None = None
    date: date | None
    confidence: float
    """From 0 to 1: how much of the evidence agrees. It is not a probability."""
    text: str
    code: str
    supplier: str
    price: Number | None
    currency: str
    price_per: Number
    """`price` buys this many of `unit`."""
    unit: str


def tenant_vocabulary(workspace: Workspace, tenant: str) -> Vocabulary:
    return read_vocabulary(workspace.folder(tenant) / "vocabulary.toml")


class Catalogue:
    """The search indexes, the embedder and Chroma are loaded by the first search that needs them."""

    def __init__(
        self,
        workspace: Workspace,
        tenant: str,
        edition: Edition,
        vocabulary: Vocabulary,
        products: Sequence[Product],
    ) -> None:
        self._workspace, self._tenant, self._embedder = workspace, tenant, edition.embedder
        self.version = edition.version
        self.vocabulary = vocabulary
        self.products = products

    @classmethod
    def open(cls, workspace: Workspace, tenant: str) -> "Catalogue":
        """A server keeps the last few that it opened, until their items or vocabulary change."""
        with workspace.read() as connection:
            edition = load_edition(connection, tenant)
        vocabulary = tenant_vocabulary(workspace, tenant)
        with _opening:
            key = (workspace, tenant, edition, vocabulary.version)
            catalogue = _kept.pop(key, None) or cls._load(workspace, tenant, edition, vocabulary)
            _kept[key] = catalogue
            if len(_kept) > _MOST_KEPT:
                del _kept[next(iter(_kept))]
        return catalogue

    @classmethod
    def _load(
        cls, workspace: Workspace, tenant: str, edition: Edition | None, vocabulary: Vocabulary
    ) -> Self:
        with workspace.read() as connection:
            stored = load_products(connection, tenant)
        if not (edition and stored):
            raise NotFound("The catalogue is empty. Load a price list with `nexus ingest catalogue FILE`.")
        products = [product for product, _ in stored]
        stale = [row for row, (_, version) in enumerate(stored) if version != vocabulary.version]
        for row in stale:
            products[row] = Product(item=products[row].item, spec=describe(products[row].item, vocabulary))
        if stale:
            with workspace.write() as connection:
                update_specs(connection, tenant, [products[row] for row in stale], vocabulary.version)
        return cls(workspace, tenant, edition, vocabulary, products)

    def nearest(self, queries: Sequence[str], k: int) -> list[list[int]]:
        """For each query, up to `k` indices into `products`, best first, without regard to the vocabulary."""
        if not queries or k < 1:
            return [[] for _ in queries]

        from knowledge.keywords import best

        distinct = list(dict.fromkeys(queries))
        found = {query: best(scores, k) for query, scores in self._score(distinct, k)}
        return [list(found[query]) for query in queries]

    def search(self, queries: Sequence[str], k: int) -> list[list[Hit]]:
        """For each query, up to `k` hits: its exact code, then what agrees with it, then what conflicts."""
        if not 1 <= k <= MOST_HITS:
            raise BadInput(f"Ask for between 1 and {MOST_HITS} hits, not {k}.")
        if any(len(query) > MOST_QUERY_CHARACTERS for query in queries):
            raise TooLarge(f"A query may have {MOST_QUERY_CHARACTERS} characters at most.")
        return [
            [_hit(self.products[row], score) for row, score in self._ranker.rank(query, scores, k)]
            for query, scores in self._score(queries, k)
        ]

    def _score(self, queries: Sequence[str], k: int) -> Iterator[tuple[str, "Scores"]]:
        from knowledge.vectors import VectorIndex

        vectors = VectorIndex(self._workspace, self._tenant, BASE)
        for start in range(0, len(queries), _QUERIES_A_TURN):
            batch = queries[start : start + _QUERIES_A_TURN]
            neighbours = vectors.nearest(batch, max(k, _NEIGHBOURS), fingerprint=self._embedder)
            for query, cosines in zip(batch, neighbours, strict=True):
                yield query, self._index.scores(query, cosines if query.strip() else {})

    @cached_property
    def _index(self) -> "ProductIndex":
        from knowledge.product_index import ProductIndex

        return ProductIndex([product.item for product in self.products])

    @cached_property
    def _ranker(self) -> "Ranker":
        from knowledge.product_ranking import Ranker

        return Ranker(self.products, self.vocabulary)


def _hit(product: Product, score: float) -> Hit:
    item = product.item
    return Hit(
        source=item.source,
        clause=item.code,
        date=item.priced_on,
        confidence=round(score, 3),
        text=item.description,
        **item.model_dump(include={"code", "supplier", "price", "currency", "price_per", "unit"}),
    )
