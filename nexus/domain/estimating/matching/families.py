"""Which family a text names, given what stands around it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from nexus.domain.estimating.matching.lexicon import Lexicon, Rules, Signal
from nexus.domain.estimating.matching.passage import Passage, Role
from nexus.domain.estimating.matching.reading import Reading, read


def families_of(
    layers: Sequence[Passage], lexicon: Lexicon, by_length: bool | None = None, after: Collection[str] = ()
) -> tuple[str, ...]:
    """The families that may be meant, likeliest first.

    `layers` is the text and then its headings, innermost first. `by_length` is what its unit shows, and
    `after` holds the families of a line that it refers to.
    """
    for sold in dict.fromkeys((by_length, None)):
        found: list[str] = []
        for passage in layers:
            names, settled = _named(passage, layers, lexicon, sold, after)
            found += names
            # A guess from the line's own words is tried beside the family of its headings.
            if settled or (names and passage is not layers[0]):
                break
        if found:
            return tuple(dict.fromkeys(variant_of(name, layers, lexicon) for name in found))
    return ()


def family_of_product(
    passage: Passage, group: Passage, lexicon: Lexicon, by_length: bool | None
) -> tuple[str | None, Reading]:
    """The family that explains most of a description, and the description as that family reads it."""
    plain = _supported([passage, group], lexicon, by_length)
    guessed = (
        family
        for guess in passage.guesses
        for family in _supported([_with_noun(passage, guess, lexicon), group], lexicon, by_length)
    )
    nouns = _nouns(passage)
    cued = () if plain else sorted(passage.cues & nouns if nouns else passage.cues)
    readings = {name: read(passage, lexicon.rules[name], lexicon) for name in (*plain, *guessed, *cued)}

    def fault(name: str) -> tuple[int, int]:
        return _unexplained(readings[name], lexicon.rules[name]), -lexicon.rules[name].family.rank

    for name in sorted(readings, key=fault):
        rules, reading = lexicon.rules[name], readings[name]
        named = any(rules.kin.intersection(head.named + head.shared) for head in passage.heads)
        strays = sum(
            word.role is Role.MAIN and word.text.isalpha() and not word.brand for word in reading.words
        )
        if any(map(reading.gives, rules.needs)) if rules.needs else reading.demands:
            plausible = name in plain or strays <= 1
        else:
            plausible = strays <= (1 if rules.needs else 3) if named else not (strays or rules.needs)
        if plausible:
            return name, reading
    return None, read(passage, lexicon.rules[None], lexicon)


def _supported(layers: Sequence[Passage], lexicon: Lexicon, by_length: bool | None) -> list[str]:
    """None for a bare "cable" or "box": a guess could make it the cheap equivalent of the real thing."""
    for family in families_of(layers, lexicon, by_length):
        for layer in layers:
            cued = family in layer.cues or family in layer.side_cues or family in layer.place_cues
            named = any(lexicon.rules[family].kin.intersection(head.named) for head in layer.heads)
            # A group such as "Lamps & fittings" does not say which of them a product is.
            if (cued or named) and not (layer.lists_things and family not in _nouns(layers[0])):
                return [family]
    return []


def _nouns(passage: Passage) -> set[str]:
    return {name for head in passage.heads for name in head.nouns}


def _with_noun(passage: Passage, noun: Signal, lexicon: Lexicon) -> Passage:
    accessories = (each for family in noun.named for each in lexicon.accessories[family])
    return replace(passage, heads=[*passage.heads, noun], cues={*passage.cues, *accessories})


def _unexplained(reading: Reading, rules: Rules) -> int:
    lacks = not all(map(reading.gives, rules.needs))
    return lacks + sum(word.role is Role.MAIN for word in reading.words)


def variant_of(family: str, layers: Iterable[Passage], lexicon: Lexicon) -> str:
    """The family, or the special kind of it that a cue calls for: conduit that is flexible."""
    for passage in layers:
        if variants := lexicon.variants[family] & passage.firm_cues:
            return _foremost(sorted(variants), lexicon)[0]
    return family


def _named(
    passage: Passage,
    layers: Sequence[Passage],
    lexicon: Lexicon,
    by_length: bool | None,
    after: Collection[str],
) -> tuple[list[str], bool]:
    """The families that its nouns may name, and whether that is more than a guess."""

    def sold_so(names: Iterable[str]) -> list[str]:
        return [name for name in names if by_length in (None, lexicon.rules[name].family.by_length)]

    named = sold_so(name for head in passage.heads if not head.shared for name in head.named)
    usual = sold_so(name for head in passage.heads if head.shared for name in head.named)
    shared = list(dict.fromkeys(usual + sold_so(name for head in passage.heads for name in head.shared)))
    cued = _cued(shared, layers, lexicon, after, passage.lists_things)
    ordinary = [name for name in shared if not lexicon.rules[name].family.special]
    if passage.lists_things:
        return named + (cued or ordinary), bool(named or cued)
    if named:
        likely = named + [name for name in shared if name in passage.cues]
        return [_best_explaining(likely + usual, likely, passage, lexicon)], True
    accessories = [name for name in shared if set(lexicon.rules[name].family.hosts) & set(usual)]
    if for_cued := [name for name in usual if set(lexicon.rules[name].family.hosts) & set(cued)]:
        return _foremost(for_cued + cued, lexicon), True
    if cued and not (accessories and set(cued) <= set(usual)):
        return cued, True
    return _foremost(accessories, lexicon) or _foremost(usual, lexicon) + ordinary, False


def _best_explaining(rivals: list[str], likely: list[str], passage: Passage, lexicon: Lexicon) -> str:
    """The foremost, unless another accounts for more of the words: a "high bay sensor" is no luminaire."""
    first = _foremost(likely, lexicon)[0]
    barred = (first, *lexicon.rules[first].family.hosts)
    others = [name for name in dict.fromkeys(rivals) if name not in barred]
    if not others:
        return first
    rules = [lexicon.rules[name] for name in (first, *others)]
    return str(min(rules, key=lambda each: _unexplained(read(passage, each, lexicon), each)).name)


def _cued(
    shared: list[str], layers: Sequence[Passage], lexicon: Lexicon, after: Collection[str], listed: bool
) -> list[str]:
    """Those that the nearest cue points to. Of things that are `listed`, none outranks another."""
    if not shared:
        return []
    referred = {name for family in after for name in (family, *lexicon.accessories[family])}
    for depth, passage in enumerate(layers):
        for cues in (passage.cues, passage.side_cues, referred if depth == 0 else set()):
            if cued := [name for name in shared if name in cues]:
                return cued if listed or passage.lists_things else _foremost(cued, lexicon)
    return _foremost([name for name in shared if name in layers[0].place_cues], lexicon)


def _foremost(names: Sequence[str], lexicon: Lexicon) -> list[str]:
    top = max((lexicon.rules[name].family.rank for name in names), default=0)
    return [name for name in names if lexicon.rules[name].family.rank == top]
