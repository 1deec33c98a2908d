"""Names that a stock list writes noun first ("TRANSFORMER,CURRENT"), put in their spoken order."""

import re
from functools import lru_cache
from itertools import islice, permutations

from nexus.domain.estimating.matching.lexicon import Lexicon
from nexus.domain.estimating.matching.passage import Role, parse

# A word after a figure is its unit, and stays beside it: "SWITCH 2 LEVER".
_WORD = re.compile(r"(?<![^\s,;(])(?<!\d )[^\W\d_]+(?:/[^\W\d_]+)?\.?(?![^\s,;:)])")
_MOST_WORDS = 5


def in_spoken_order(text: str, lexicon: Lexicon) -> str:
    """The opening word joined by later ones, where only so do they make one of the vocabulary's names."""
    found = list(islice(_WORD.finditer(text), _MOST_WORDS))
    places = _name_among(tuple(word[0].casefold() for word in found), lexicon)
    if not places:
        return text
    name = " ".join(found[at][0] for at in places)
    for at in sorted(places, reverse=True):
        text = text[: found[at].start()] + name * (at == places[-1]) + text[found[at].end() :]
    return text


@lru_cache(16_384)
def _name_among(words: tuple[str, ...], lexicon: Lexicon) -> tuple[int, ...]:
    """The places of the name's words, its noun last. A maker's name may stand before the noun."""
    noun = next((at for at, word in enumerate(words[:2]) if _may_end_a_name(word, lexicon)), None)
    if noun is None or any(
        _is_name(words[start : start + length], lexicon) for start in {0, noun} for length in (2, 3)
    ):
        return ()
    later = []
    for at in range(noun + 1, len(words)):
        if not _describes_it(words[at], lexicon):
            break
        later.append(at)
    orders = ((*before, noun) for count in (2, 1) for before in permutations(later, count))
    return next((order for order in orders if _is_name(tuple(words[at] for at in order), lexicon)), ())


@lru_cache(16_384)
def _may_end_a_name(word: str, lexicon: Lexicon) -> bool:
    tokens = lexicon.tokeniser.tokens(word, terse=True)
    return any(not lexicon.name_endings.isdisjoint((each, *getattr(each, "meanings", ()))) for each in tokens)


@lru_cache(16_384)
def _describes_it(word: str, lexicon: Lexicon) -> bool:
    """Not "for" or "with", after which the words are about something else."""
    passage = parse(word, lexicon, terse=True)
    return not passage.marks & {"negating", "joining"} and all(
        clause.role is Role.MAIN for clause in passage.clauses
    )


@lru_cache(65_536)
def _is_name(words: tuple[str, ...], lexicon: Lexicon) -> bool:
    tokens = lexicon.tokeniser.tokens(" ".join(words), terse=True)
    if len(words) < 2 or not tokens:
        return False
    # COND is likelier conduit than conductor, and moving words on the second guess would hide that.
    tokens = [str(token) if lexicon.tokeniser.knows(token) else token for token in tokens]
    return any(
        end == len(tokens) and lexicon.signal(node).nouns for end, node, _ in lexicon.trie.find(tokens, 0, {})
    )
