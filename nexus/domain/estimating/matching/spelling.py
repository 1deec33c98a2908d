"""What a misspelt, glued or shortened word may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

_VOWELS = re.compile("[aeiou]")
_MOST_MEANINGS = 8
_LONGEST_WORD = 30


def singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith(("xes", "ches", "shes", "sses")):
        return word[:-2]
    return word[:-3] + "y" if word.endswith("ies") and len(word) > 4 else word[:-1]


@lru_cache(65_536)
def shortening(short: str, word: str) -> int | None:
    """How far-fetched `short` is as a wholesaler's form of `word`, from 0. None where it is no such form."""
    if not 2 <= len(short) < len(word) or short[0] != word[0] or LCSseq.similarity(short, word) < len(short):
        return None
    bones, word_bones = _consonants(short), _consonants(word)
    if bones == word_bones:  # PNL, DIMR
        return 0
    if word.startswith(short):  # POLYC
        return 1
    if len(bones) >= 3 and word_bones.startswith(bones):  # CMP
        return 2
    ends_alike = short[-1] in (word[-1], word_bones[-1])
    if len(bones) >= (0.5 if ends_alike else 0.6) * len(word_bones) and (ends_alike or len(bones) >= 4):
        return 3  # CNTR, PGALV
    return None


def is_short_for(short: str, word: str) -> bool:
    """By the plainer ways of shortening only, for words that no family vouches for."""
    return len(short) >= 3 and shortening(short, word) in (0, 1, 2)


def _consonants(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word[0] + _VOWELS.sub("", word[1:]))


class Dictionary:
    """The vocabulary's words, and which of them stand side by side in its phrases."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        self._before: dict[str, dict[str, None]] = defaultdict(dict)

    def learn(self, tokens: Sequence[str]) -> None:
        for token in tokens:
            if token.isalpha() and token not in self.words:
                self.words.add(token)
                self._by_initial[token[0]].append(token)
        for first, second in pairwise(tokens):
            self._before[second][first] = None

    def unglued(self, word: str) -> tuple[str, str] | None:
        """Only pairs that the vocabulary has, so that a trade name such as Mastline names no mast."""
        for cut in range(1, min(len(word), _LONGEST_WORD)):
            head, tail = word[:cut], word[cut:]
            beside_a_figure = head == "mm" or (head == "x" and len(tail) > 1) or (tail == "x" and cut <= 4)
            paired = len(word) > 5 and head in self._before.get(tail, ())
            if (paired or beside_a_figure) and head in self.words and tail in self.words:
                return head, tail
        return None

    def corrected(self, word: str) -> str | None:
        if len(word) < 6:
            return None
        choices = self._by_initial.get(word[0], ())
        near = process.extractOne(word, choices, scorer=OSA.distance, score_cutoff=1 + (len(word) >= 10))
        # A changed ending makes another word, or a trade name: "crimped" and "Crimpex" are no "crimper".
        return near[0] if near and (near[0][-1] == word[-1] or near[0].startswith(word)) else None

    def lengthened(self, short: str) -> list[str]:
        """The words that it may be short for, likeliest first."""
        holders = process.extract(
            short,
            self._by_initial.get(short[0], ()),
            scorer=LCSseq.similarity,
            score_cutoff=len(short),
            limit=None,
        )
        ranked = ((shortening(short, word), len(word), word) for word, _, _ in holders)
        return [word for *_, word in sorted(each for each in ranked if each[0] is not None)][:_MOST_MEANINGS]

    def leading(self, initial: str, followers: Iterable[str]) -> list[str]:
        """The words with this initial that come before any of `followers` in a phrase: the E of E/ROD."""
        found = (word for each in followers for word in self._before.get(each, ()) if word[0] == initial)
        return list(dict.fromkeys(found))

    def compounds(self, initial: str, tail: str) -> list[str]:
        """The words that open with `initial` and go on, after some letters, with `tail`: M/WAVE."""
        words = self._by_initial.get(initial, ())
        whole = [word for word in words if len(tail) >= 3 and tail in word[2:]]
        return sorted(whole, key=len) or [
            word for word in self.lengthened(initial + tail) if word[1] != tail[0]
        ]
