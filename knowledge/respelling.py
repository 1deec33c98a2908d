"""Slang and slips in a query, put into the words that the documents use."""

import re
import tomllib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

from knowledge.chunk_index import ChunkIndex
from nexus.domain.knowledge import terms

_WORD = re.compile(r"(?<![\w'’-])[A-Za-z]{2,30}(?![\w-])")
_SHORTEST_SLIP = 6
"""A shorter word is too often one letter away from another word."""


def respelt(text: str, indexes: Sequence[ChunkIndex], is_english: Callable[[str], bool]) -> str:
    """Only a word that no document has is ever replaced."""

    def is_known(stem: str) -> bool:
        return not stem or any(index.frequency(stem) for index in indexes)

    def replacement(found: re.Match[str]) -> str:
        word = found[0].lower()
        if is_known(terms.stem(word)):
            return found[0]
        if meaning := _glossary().get(terms.stem(word)):
            return meaning if all(map(is_known, terms.stems(meaning))) else found[0]
        may_be_slip = len(word) >= _SHORTEST_SLIP and not is_english(word)
        return (may_be_slip and _nearest(word, indexes)) or found[0]

    return _WORD.sub(replacement, text)


def _nearest(word: str, indexes: Sequence[ChunkIndex]) -> str | None:
    """The one word of the documents that is a single slip away."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    near = {
        terms.stem(spelling): spelling
        for index in indexes
        for spelling, _, _ in extract(word, index.spellings(word[0]), scorer=OSA.distance, score_cutoff=1)
    }
    return near.popitem()[1] if len(near) == 1 else None


@cache
def _glossary() -> dict[str, str]:
    slang = tomllib.loads((files("nexus") / "starter" / "glossary.toml").read_text(encoding="utf-8"))
    return {terms.stem(word): meaning for meaning, words in slang.items() for word in words}
