"""Whether the products that fit a line are one answer or several."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from nexus.domain.estimating.catalogue import Product
from nexus.domain.estimating.matching.compare import Verdict
from nexus.domain.estimating.matching.lexicon import Lexicon
from nexus.domain.estimating.matching.phrases import is_number
from nexus.domain.estimating.matching.values import OR, Agreement, agreement
from nexus.domain.estimating.matching.want import Want


@dataclass(frozen=True, slots=True)
class Fit:
    index: int
    product: Product
    want: Want
    verdict: Verdict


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
        attribute = lexicon.attributes[name]
        if name in want.undecided and attribute.any_will_do:
            continue
        default = want.rules.unstated.get(name)
        values = {value for fit in fits if (value := fit.product.spec.attributes.get(name, default))}
        first, *others = [value.split(OR) for value in sorted(values)] or [[]]
        for other in others:
            if max(agreement(first, other, attribute), agreement(other, first, attribute)) < Agreement.NEAR:
                if name not in want.rules.tolerates or name in want.demands:
                    return attribute.label
    wordings = defaultdict(set)
    for fit in fits:
        wordings[fit.product.item.supplier].add(_telling(fit, common_words))
    return "wording" if any(len(each) > 1 for each in wordings.values()) else None


def _telling(fit: Fit, common_words: frozenset[str]) -> frozenset[str]:
    """The product's unexplained words, without model numbers and the supplier's stock phrases."""
    words = fit.product.spec.words
    return frozenset(
        word for word in words if is_number(word) or (word.isalpha() and word not in common_words)
    )
