"""Finding the vocabulary's phrases in a run of tokens."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")

NUMBER = "#"
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


def spellings(phrase: str) -> list[str]:
    """Every wording of a phrase in which `(a|b)` is a choice and `[a|b]` may be left out."""
    choice = _CHOICE.search(phrase)
    if choice is None:
        return [phrase]
    options = choice[1].split("|") if choice[2] is None else [*choice[2].split("|"), ""]
    before, after = phrase[: choice.start()], phrase[choice.end() :]
    return list(dict.fromkeys(each for option in options for each in spellings(before + option + after)))


def count_spellings(phrase: str) -> int:
    """At most this many, found without listing them. Raises ValueError for unpaired brackets."""
    count = 1
    while choice := _CHOICE.search(phrase):
        count *= choice[0].count("|") + 1 + (choice[2] is not None)
        phrase = phrase[: choice.start()] + phrase[choice.end() :]
    if re.search(r"[()\[\]|]", phrase):
        raise ValueError("a phrase has an unpaired bracket, or a | outside brackets")
    return count


def is_number(token: str) -> bool:
    return "0" <= token[0] <= "9" and token.isascii() and token.replace(".", "", 1).isdigit()


class Short(str):
    """A token that may be short for other words. Which of them it is depends on the family."""

    meanings: tuple[str, ...]

    @classmethod
    def of(cls, text: str, meanings: Iterable[str]) -> "Short":
        short = cls(text)
        short.meanings = tuple(meaning for meaning in meanings if meaning != text)
        return short


class Trie(Generic[T]):
    """Phrases, each with its meanings. `#` in a phrase stands for any number."""

    __slots__ = ("meanings", "next", "tokens")

    def __init__(self, tokens: tuple[str, ...] = ()) -> None:
        self.tokens = tokens
        self.next: dict[str, Trie[T]] = {}
        self.meanings: list[T] = []

    def add(self, tokens: Sequence[str], meaning: T) -> None:
        node = self
        for token in tokens:
            if token not in node.next:
                node.next[token] = Trie((*node.tokens, token))
            node = node.next[token]
        if meaning not in node.meanings:
            node.meanings.append(meaning)

    def find(self, tokens: Sequence[str], start: int, numbers: Mapping[str, str]) -> list["Found[T]"]:
        """Each phrase that begins at `start`: its end, its node and its numbers.

        The longest comes first, and of equals the one that spells its numbers out.
        `numbers` gives the value of each token that can stand for a number.
        """
        first, second = tokens[start], tokens[start + 1] if start + 1 < len(tokens) else ""
        if type(first) is type(second) is str and first not in numbers and second not in numbers:
            # Most words open no phrase of more than one word, and an ingest reads a million of them.
            node = self.next.get(first)
            if node is None or second not in node.next:
                return [(start + 1, node, ())] if node and node.meanings else []
        return self._walk(tokens, start, numbers)

    def _walk(self, tokens: Sequence[str], start: int, numbers: Mapping[str, str]) -> list["Found[T]"]:
        found: list[Found[T]] = []
        paths: list[tuple[Trie[T], tuple[str, ...]]] = [(self, ())]
        for at in range(start, len(tokens)):
            token = tokens[at]
            number = numbers.get(token)
            onward = []
            for node, taken in paths:
                if number is not None and NUMBER in node.next:
                    onward.append((node.next[NUMBER], (*taken, number)))
                if type(token) is Short:
                    onward += [(node.next[word], taken) for word in token.meanings[::-1] if word in node.next]
                if token in node.next:
                    onward.append((node.next[token], taken))
            if not onward:
                break
            for node, taken in onward:
                if node.meanings:
                    found.append((at + 1, node, taken))
            paths = onward
        found.reverse()
        return found


Found = tuple[int, Trie[T], tuple[str, ...]]
