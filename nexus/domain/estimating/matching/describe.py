"""What a product, or a search query, is in the vocabulary's terms."""

from collections.abc import Mapping
from functools import lru_cache

from nexus.domain.estimating.catalogue import Item, Spec
from nexus.domain.estimating.matching.families import families_of, family_of_product
from nexus.domain.estimating.matching.lexicon import Lexicon, lexicon_of
from nexus.domain.estimating.matching.order import in_spoken_order
from nexus.domain.estimating.matching.passage import Passage, Role, parse
from nexus.domain.estimating.matching.reading import Demand, Force, Reading, Word, read
from nexus.domain.estimating.matching.values import OR
from nexus.domain.estimating.matching.vocabulary import Vocabulary


def describe(item: Item, vocabulary: Vocabulary) -> Spec:
    """The supplier's product group helps to name the family, and fills in what the description leaves out."""
    lexicon = lexicon_of(vocabulary)
    passage = parse(in_spoken_order(item.description, lexicon), lexicon, terse=True)
    group = _group(item.group, lexicon)
    family, reading = family_of_product(passage, group, lexicon, True if item.unit == "m" else None)
    return _spec(family, _group_demands(item.group, family, lexicon) | reading.demands, reading)


def describe_text(text: str, vocabulary: Vocabulary) -> Spec:
    """A text that could mean several families gets none, and the attributes on which they agree."""
    lexicon = lexicon_of(vocabulary)
    passage = parse(text, lexicon)
    families = families_of([passage], lexicon) or (None,)
    first, *others = (read(passage, lexicon.rules[family], lexicon) for family in families)
    agreed = {
        name: demand
        for name, demand in first.demands.items()
        if demand.force >= Force.IMPLIED
        and all(other.demands.get(name, demand) == demand for other in others)
    }
    return _spec(None if others else families[0], agreed, first)


def attributes_of(demands: Mapping[str, Demand], least: Force = Force.ASIDE) -> dict[str, str]:
    return {name: OR.join(demand.values) for name, demand in sorted(demands.items()) if demand.force >= least}


def _spec(family: str | None, demands: Mapping[str, Demand], reading: Reading) -> Spec:
    words: dict[str, None] = {}
    asides: dict[str, None] = {}
    for word in reading.words:
        # Unknown words that lead a known thing's description are its maker and range.
        make = word.brand or (family is not None and word.at < reading.first_known and _could_be_a_name(word))
        if word.decisive and family and asides and word.at < reading.first_known:
            # After a maker's name it names a range. It still loses to a rival that lacks it.
            asides[str(word.text)] = None
        (words if word.role is Role.MAIN and not make else asides)[str(word.text)] = None
    return Spec(family=family, attributes=attributes_of(demands), words=tuple(words), asides=tuple(asides))


def _could_be_a_name(word: Word) -> bool:
    """The H of H/SADDLE is no maker."""
    return not word.decisive and not (len(word.text) <= 2 and word.text.isalpha())


@lru_cache(4096)
def _group(text: str, lexicon: Lexicon) -> Passage:
    return parse(text, lexicon, heading=True)


@lru_cache(4096)
def _group_demands(text: str, family: str | None, lexicon: Lexicon) -> dict[str, Demand]:
    group, rules = _group(text, lexicon), lexicon.rules[family]
    named = set(families_of([group], lexicon))
    if family is None or group.joints or (named and not named & {*rules.kin, *rules.family.hosts}):
        return {}
    demands = read(group, rules, lexicon, heading=True).demands
    return {name: demand for name, demand in demands.items() if len(demand.values) == 1}
