"""Bill lines to catalogue products: sure, for review, or not found."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Decimal
from functools import cached_property
from types import MappingProxyType

from nexus.domain.estimating.bill import BillLine, Kind, Place
from nexus.domain.estimating.catalogue import Item, Product, Spec
from nexus.domain.estimating.match import Candidate, Certainty, Match
from nexus.domain.estimating.matching.choice import Fit, difference, finalists
from nexus.domain.estimating.matching.compare import Verdict, judge
from nexus.domain.estimating.matching.describe import attributes_of
from nexus.domain.estimating.matching.evidence import Evidence
from nexus.domain.estimating.matching.lexicon import lexicon_of
from nexus.domain.estimating.matching.reading import Force
from nexus.domain.estimating.matching.requests import Request, Resolver, fingerprint
from nexus.domain.estimating.matching.shelf import Shelf
from nexus.domain.estimating.matching.vocabulary import Vocabulary
from nexus.domain.estimating.matching.want import Want

MOST_CANDIDATES = 5
SEARCH_DEPTH = 20
_FAMILIES_FOR_A_STOCK_WORD = 3

Search = Callable[[Sequence[str], int], Sequence[Sequence[int]]]


@dataclass(frozen=True, slots=True)
class _Outcome:
    certainty: Certainty
    reason: str
    fits: Sequence[Fit] = ()


class Matcher:
    def __init__(
        self,
        vocabulary: Vocabulary,
        products: Sequence[Product],
        *,
        search: Search,
        cost: Callable[[Item], Decimal | None],
    ) -> None:
        self._lexicon = lexicon_of(vocabulary)
        self._products, self._search, self._cost = products, search, cost
        self._evidence = Evidence(products, self._lexicon)
        self._shelves: dict[str, Shelf] = {}
        self._members: dict[str | None, list[int]] = defaultdict(list)
        for index, product in enumerate(products):
            self._members[product.spec.family].append(index)

    def match(
        self, lines: Sequence[BillLine], remembered: Mapping[str, tuple[str, str]] = MappingProxyType({})
    ) -> tuple[Match, ...]:
        """One match a line. `remembered` holds people's choices of (supplier, code), by fingerprint."""
        resolver = Resolver(self._lexicon)
        requests = [resolver.resolve(line) for line in lines]
        prints = [fingerprint(request, self._lexicon) for request in requests]
        outcomes = [
            self._first_look(each, remembered.get(key)) for each, key in zip(requests, prints, strict=True)
        ]
        unsettled = {
            at: _query(requests[at])
            for at, outcome in enumerate(outcomes)
            if _needs_search(requests[at], outcome)
        }
        queries = list(dict.fromkeys(unsettled.values()))
        hits = (
            dict(zip(queries, self._search(queries, SEARCH_DEPTH), strict=True))
            if queries and self._products
            else {}
        )
        for at, query in unsettled.items():
            outcomes[at] = self._second_look(requests[at], outcomes[at], hits.get(query, ()))
        return tuple(map(_match, requests, prints, outcomes))

    def find(self, text: str) -> Match:
        """The match for one free description, in any unit."""
        line = BillLine(
            key=text,
            item="",
            description=text,
            unit="",
            kind=Kind.MEASURED,
            quantity=None,
            place=Place(row=1),
        )
        return self.match([line])[0]

    def _first_look(self, request: Request, remembered: tuple[str, str] | None) -> _Outcome:
        """All that can be told without a search."""
        if not request.line.needs_goods:
            return _Outcome(Certainty.NONE, "The line takes nothing from a catalogue.")
        fits = [self._fit(index, want, request) for want in request.wants for index in self._shortlist(want)]
        fits.sort(key=lambda fit: fit.verdict.standing)
        if remembered in self._listed:
            chosen = Fit(
                self._listed[remembered],
                self._products[self._listed[remembered]],
                request.wants[0],
                Verdict(),
            )
            return _Outcome(
                Certainty.SURE, "A person chose this item for the same line before.", [chosen, *fits]
            )
        quoted = self._fits(self._evidence.by_code(request), request)
        if quoted:
            return self._proven(request, quoted, fits, "The line quotes its catalogue code.") or _unsure(
                request, quoted + fits, keep_order=True
            )
        best = finalists(fits, self._stock_words)
        if best and request.doubt is None:
            best = self._cheapest_first(best, request)
            if differs := difference(best, self._stock_words, self._lexicon):
                return _Outcome(
                    Certainty.REVIEW,
                    f"Several items fit, and they differ in {differs}.",
                    _varied(best) + fits,
                )
            reason = (
                "It is the one item that fits."
                if len(best) == 1
                else "It is the cheapest of the equivalent items that fit."
            )
            return _Outcome(Certainty.SURE, reason, best + fits)
        models = self._fits(self._evidence.by_model(request), request)
        return self._proven(
            request,
            [fit for fit in models if _shares_its_words(fit)],
            fits,
            "The line names its model number.",
        ) or _unsure(request, models + fits)

    def _second_look(self, request: Request, outcome: _Outcome, hits: Sequence[int]) -> _Outcome:
        found = self._fits(hits, request)
        alike = [fit for fit in found if self._evidence.same_wording(request, fit.product)]
        if proven := self._proven(
            request, alike, [*outcome.fits, *found], "The catalogue words it the same way."
        ):
            return proven
        place = {index: rank for rank, index in enumerate(hits)}
        fits = sorted([*outcome.fits, *found], key=lambda fit: place.get(fit.index, len(place)))
        return _unsure(request, fits)

    def _proven(
        self, request: Request, proof: list[Fit], others: Sequence[Fit], reason: str
    ) -> _Outcome | None:
        """Sure, if the evidence points to one thing and nothing speaks against it."""
        things = {(fit.product.spec.words, *fit.product.spec.attributes.items()) for fit in proof}
        usable = [
            fit for fit in proof if not fit.verdict.conflicts and self._unit_agrees(request, fit.product)
        ]
        if len(things) != 1 or request.doubt or not usable or not _states_all(usable[0]):
            return None
        settled = [replace(fit, verdict=Verdict()) for fit in self._cheapest_first(usable, request)]
        return _Outcome(Certainty.SURE, reason, [*settled, *others])

    def _shortlist(self, want: Want) -> list[int]:
        family = want.rules.name
        if family is None:
            return []
        if family not in self._shelves:
            self._shelves[family] = Shelf(want.rules, self._members[family], self._products, self._lexicon)
        return self._shelves[family].shortlist(want)

    def _fits(self, indices: Iterable[int], request: Request) -> list[Fit]:
        wants = {want.rules.name: want for want in request.wants}
        return [
            self._fit(index, wants.get(self._products[index].spec.family, request.wants[0]), request)
            for index in indices
        ]

    def _fit(self, index: int, want: Want, request: Request) -> Fit:
        product = self._products[index]
        verdict = judge(want, product.spec, self._lexicon)
        if not self._unit_agrees(request, product):
            verdict.open_points.append(
                f"the line is measured in {request.line.unit} and the item is sold by '{product.item.unit}'"
            )
        return Fit(index, product, want, verdict)

    def _unit_agrees(self, request: Request, product: Product) -> bool:
        units = {self._lexicon.unit(request.line.unit), self._lexicon.unit(product.item.unit)}
        return not request.line.unit or len(units) == 1 or units <= set(request.wants[0].rules.family.units)

    def _cheapest_first(self, fits: list[Fit], request: Request) -> list[Fit]:
        """By the cost of the whole packs that the line's quantity takes. An item with no cost comes last."""
        quantity = abs(request.line.quantity or Decimal(0))

        def outlay(fit: Fit) -> tuple[bool, Decimal]:
            item = fit.product.item
            cost = self._cost(item)
            packs = (quantity / item.pack_size).to_integral_value(ROUND_CEILING) if item.pack_size > 0 else 0
            return cost is None, (cost or Decimal(0)) * (packs * item.pack_size or 1)

        return sorted(fits, key=outlay)

    @cached_property
    def _listed(self) -> dict[tuple[str, str] | None, int]:
        return {(product.item.supplier, product.item.code): at for at, product in enumerate(self._products)}

    @cached_property
    def _stock_words(self) -> frozenset[str]:
        """Unexplained words that run through many families: ranges, makers and sales talk."""
        pairs = {(word, product.spec.family) for product in self._products for word in product.spec.words}
        spread = Counter(word for word, family in pairs if family)
        return frozenset(word for word, families in spread.items() if families >= _FAMILIES_FOR_A_STOCK_WORD)


def _states_all(fit: Fit) -> bool:
    return not fit.verdict.unconfirmed


def _shares_its_words(fit: Fit) -> bool:
    held = {*fit.product.spec.words, *fit.product.spec.asides}
    return all(word in held or not (word.isalpha() or word.isdigit()) for word in fit.want.unread)


def _varied(fits: list[Fit]) -> list[Fit]:
    """One of each different thing first, so that a few candidates show the real choice."""
    firsts: dict[object, Fit] = {}
    for fit in fits:
        firsts.setdefault((fit.product.spec.words, *fit.product.spec.attributes.items()), fit)
    return [*firsts.values(), *fits]


def _needs_search(request: Request, outcome: _Outcome) -> bool:
    settled = outcome.certainty is Certainty.SURE or any(fit.verdict.clean for fit in outcome.fits[:1])
    return request.line.needs_goods and not settled


def _query(request: Request) -> str:
    """The line's words, with the headings out to the first that names a thing."""
    texts = list(request.texts)
    for heading in () if request.passage.heads else request.headings:
        texts.append(heading.text[:120])
        if heading.heads or len(request.passage.tokens) > 5:
            break
    return " ".join(texts)[:400]


def _unsure(request: Request, fits: list[Fit], keep_order: bool = False) -> _Outcome:
    if not keep_order and request.families:
        fits = sorted(
            fits, key=lambda fit: (bool(fit.verdict.conflicts), -fit.verdict.confirmed, fit.verdict.standing)
        )
    elif not keep_order:
        fits = sorted(fits, key=lambda fit: bool(fit.verdict.conflicts))
    if not fits:
        return _Outcome(Certainty.NONE, "Nothing like it is listed.")
    verdict = fits[0].verdict
    if verdict.conflicts:
        return _Outcome(Certainty.NONE, f"Nothing listed fits. The nearest has {verdict.conflicts[0]}.", fits)
    why = request.doubt or next(iter(verdict.open_points), "only the wording links it to the line")
    return _Outcome(Certainty.REVIEW, f"Check the first candidate: {why}.", fits)


def _match(request: Request, key: str, outcome: _Outcome) -> Match:
    firsts: dict[int, Fit] = {}
    for fit in outcome.fits:
        firsts.setdefault(fit.index, fit)
        if len(firsts) == MOST_CANDIDATES:
            break
    want = outcome.fits[0].want if outcome.fits else request.wants[0]
    spec = Spec(
        family=want.rules.name, attributes=attributes_of(want.demands, Force.IMPLIED), words=want.unread
    )
    return Match(
        key=request.line.key,
        certainty=outcome.certainty,
        reason=outcome.reason,
        wording=request.wording,
        fingerprint=key,
        spec=spec if request.line.needs_goods else Spec(),
        candidates=tuple(
            Candidate(
                product=fit.product,
                conflicts=tuple(fit.verdict.conflicts),
                open_points=tuple(fit.verdict.open_points),
            )
            for fit in firsts.values()
        ),
    )
