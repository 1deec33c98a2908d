"""Whether the products that fit a line are one answer or several."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from nexus.domain.estimating.catalogue import Product
from nexus.domain.estimating.matching.compare import Verdict
from nexus.domain.estimating.matching.lexicon import Lexicon
from nexus.domain.estimating.matching.phrases import is_number
from nexus.domain.estimating.matching.values import OR, Agreement, agreement
from nexus.domain.estimating.matching.want import Want

_FAMILIES_FOR_A_STOCK_WORD = 3


@dataclass(frozen=True, slots=True)
class Fit:
    index: int
    product: Product
    want: Want
    verdict: Verdict

    @property
    def is_of_its_family(self) -> bool:
        return self.want.rules.name is not None and self.want.rules.name == self.product.spec.family

    @property
    def stated(self) -> set[str]:
        """The attributes that both the line and the product give."""
        return self.want.demands.keys() & self.product.spec.attributes.keys()

    @property
    def thing(self) -> tuple[object, ...]:
        """Equal for one thing in different packs, or from different suppliers."""
        spec = self.product.spec
        return (spec.family, spec.words, *spec.attributes.items())


def stock_words(products: Sequence[Product]) -> frozenset[str]:
    """Unexplained words that run through many families: ranges, makers and sales talk."""
    pairs = {(word, product.spec.family) for product in products for word in product.spec.words}
    spread = Counter(word for word, family in pairs if family)
    return frozenset(word for word, families in spread.items() if families >= _FAMILIES_FOR_A_STOCK_WORD)


def varied(fits: Sequence[Fit]) -> list[Fit]:
    """One of each different thing, so that a few candidates show the real choice."""
    firsts: dict[object, Fit] = {}
    for fit in fits:
        firsts.setdefault((fit.thing, fit.product.item.unit), fit)
    return list(firsts.values())


def finalists(fits: Sequence[Fit], common_words: frozenset[str]) -> list[Fit]:
    """Of the clean fits, each supplier's closest and plainest.

    Suppliers are judged apart because one that says less about a product may still sell the same thing.
    """
    by_supplier = defaultdict(list)
    for fit in fits:
        if fit.verdict.clean:
            by_supplier[fit.product.item.supplier, fit.want.rules].append(fit)
    kept: list[Fit] = []
    for rivals in by_supplier.values():
        best = min(fit.verdict.standing for fit in rivals)
        closest = [(fit, _telling(fit, common_words)) for fit in rivals if fit.verdict.standing == best]
        plainest = min((words for _, words in closest), key=len)
        kept += [fit for fit, words in closest if not plainest < words]
    if not kept:
        return []
    usual = min((-fit.verdict.hinted, fit.verdict.unusual) for fit in kept)[1]
    return [fit for fit in kept if fit.verdict.unusual <= usual]


def difference(fits: Sequence[Fit], common_words: frozenset[str], lexicon: Lexicon) -> str | None:
    """What the line would have to say to choose among them. None where they are all the same thing."""
    want = fits[0].want
    if any(fit.want.rules is not want.rules for fit in fits):
        return "kind"
    for name in want.rules.reads:
        if _matters(name, want, lexicon) and _differ(name, fits, lexicon):
            return lexicon.attributes[name].label
    for name in sorted(want.rules.tolerates - want.demands.keys()):
        if _one_supplier_offers_a_choice(name, fits):
            return lexicon.attributes[name].label
    wordings = defaultdict(set)
    for fit in fits:
        wordings[fit.product.item.supplier].add(_telling(fit, common_words))
    return "wording" if any(len(each) > 1 for each in wordings.values()) else None


def _matters(name: str, want: Want, lexicon: Lexicon) -> bool:
    """Not where the line, or the trade when the line is silent, is content with any of several values."""
    if name in want.demands:
        asked = want.demands[name].values
        several = name in want.undecided or asked[0] in lexicon.attributes[name].kinds
    elif name in want.rules.tolerates:
        return False
    else:
        several = OR in want.rules.defaults.get(name, "")
    return not (several and lexicon.attributes[name].any_will_do)


def _differ(name: str, fits: Sequence[Fit], lexicon: Lexicon) -> bool:
    attribute, default = lexicon.attributes[name], fits[0].want.rules.unstated.get(name)
    values = {value for fit in fits if (value := fit.product.spec.attributes.get(name, default))}
    if attribute.private and _one_supplier_both_states_and_omits(name, fits) and default is None:
        return True
    return any(
        max(agreement(one, other, attribute), agreement(other, one, attribute)) < Agreement.NEAR
        for one, other in combinations([value.split(OR) for value in values], 2)
    )


def _one_supplier_both_states_and_omits(name: str, fits: Sequence[Fit]) -> bool:
    habits = {(fit.product.item.supplier, name in fit.product.spec.attributes) for fit in fits}
    return len(habits) > len({supplier for supplier, _ in habits})


def _one_supplier_offers_a_choice(name: str, fits: Sequence[Fit]) -> bool:
    """Two rows of one list that differ in this alone are two products, however little it usually matters."""
    values = defaultdict(set)
    for fit in fits:
        spec = fit.product.spec
        if name in spec.attributes:
            values[fit.product.item.supplier, spec.asides].add(spec.attributes[name])
    return any(len(each) > 1 for each in values.values())


def _telling(fit: Fit, common_words: frozenset[str]) -> frozenset[str]:
    """The product's unexplained words, without model numbers and the supplier's stock phrases."""
    words = fit.product.spec.words
    return frozenset(
        word for word in words if is_number(word) or (word.isalpha() and word not in common_words)
    )
