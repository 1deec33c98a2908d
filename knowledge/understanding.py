"""A query in the documents' own words, with the documents that it names."""

import re
import tomllib
from collections.abc import Callable, Sequence
from functools import cache

from knowledge.chunk_index import ChunkIndex
from knowledge.shelf import Shelf
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.query import MOST_CHARACTERS, Query
from nexus.readers.settings_file import starter

_WORD = re.compile(r"(?<![\w'’-])[A-Za-z]{2,30}(?![\w-])")
_SHORTEST_SLIP = 6
"""A shorter word is too often one letter away from another word."""

_BY = r"\b(?:according to|in terms of|as per|per|under|in|of|from)"
_RULES = r"(?:the )?(?:sans|standards?|regs|wiring code)(?![\w/]| ?\d)"
_FRAMING = re.compile(
    rf"\b(?:according to|in terms of|as per) {_RULES},?"
    rf"|\bwhat do(?:es)? (?:{_RULES} )?(?:say about|require for)\b",
    re.IGNORECASE,
)
_NAMING = re.compile(rf"(?:{_BY} )?({terms.DESIGNATION.pattern})(?::\d{{4}})?,?", re.IGNORECASE)


def understood(text: str, shelves: Sequence[Shelf], is_english: Callable[[str], bool]) -> Query:
    """Only a word that no document has is ever replaced."""
    text, within = _without_names(Query(text).text, shelves)
    indexes, synonyms = [shelf.index for shelf in shelves], dict[str, list[str]]()

    def is_known(words: str) -> bool:
        return all(any(index.frequency(stem) for index in indexes) for stem in terms.stems(words))

    def replacement(found: re.Match[str]) -> str:
        word = found[0].lower()
        stem, slang, also = terms.stem(word), *_glossary()
        if stem in also and is_known(also[stem]) and also[stem].lower() not in text.lower():
            synonyms[stem] = terms.stems(also[stem])
            return f"{found[0]} ({also[stem]})"
        if is_known(word):
            return found[0]
        if stem in slang:
            return slang[stem] if is_known(slang[stem]) else found[0]
        may_be_slip = len(word) >= _SHORTEST_SLIP and not is_english(word)
        return (may_be_slip and _nearest(word, indexes)) or found[0]

    return Query(_WORD.sub(replacement, text)[:MOST_CHARACTERS], synonyms=synonyms, within=within)


def _without_names(text: str, shelves: Sequence[Shelf]) -> tuple[str, frozenset[str]]:
    """A standard's number says where to look. The clause that answers will not repeat it."""
    within = set[str]()

    def dropped(found: re.Match[str]) -> str:
        code = "".join(terms.words(found[1]))
        named = {d.id for shelf in shelves for d in shelf.documents if terms.mentions(d.naming, code)}
        within.update(named)
        return "" if named else found[0]

    rest = " ".join(_FRAMING.sub("", " ".join(_NAMING.sub(dropped, text).split())).split())
    return rest if Query(rest).topical else text, frozenset(within)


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
def _glossary() -> tuple[dict[str, str], dict[str, str]]:
    """By stem: what replaces a word, and what is added to it."""
    tables = tomllib.loads(starter("glossary.toml").read_text(encoding="utf-8"))
    instead, also = (
        {terms.stem(word): meaning for meaning, words in tables[name].items() for word in words}
        for name in ("instead", "also")
    )
    return instead, also
