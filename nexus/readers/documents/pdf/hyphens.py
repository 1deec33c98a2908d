"""Joins printed lines, mending the words that were broken at their ends."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from nexus.readers.tables.pdf_text import Page

HEAD = re.compile(r"([^\W\d_]+)[-‐]$")
TAIL = re.compile(r"[a-z]+")


class Joiner:
    """The document's own words show whether `insula-` `tion` or `three-` `phase` keeps its hyphen."""

    def __init__(self, pages: Sequence[Page]) -> None:
        texts = Counter(word.text for page in pages for line in page.lines for word in line)
        self._words: Counter[str] = Counter()
        for text, count in texts.items():
            self._words[text.strip('.,;:()"“”').lower()] += count
        ends = ((a[-1].text, b[0].text) for page in pages for a, b in pairwise(page.lines))
        broken = [halves for end, start in ends if (halves := _halves(end, start))]
        self._words.subtract(tail for _, tail in broken)
        self._hyphenates = any(self._words[head + tail] > 0 for head, tail in broken)

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in lines:
            if (parts and not re.search(r"\w[-‐]$", parts[-1][-2:])) or (
                parts and re.match(r"(?:and|or|to) ", line)
            ):
                parts.append(" ")
            elif parts and (halves := _halves(parts[-1], line)) and self._is_one_word(*halves):
                parts[-1] = parts[-1][:-1]
            parts.append(line)
        return "".join(parts)

    def _is_one_word(self, head: str, tail: str) -> bool:
        if self._words[f"{head}-{tail}"] > 0:
            return False
        are_words = self._words[head] > 0 and self._words[tail] > 0
        return self._words[head + tail] > 0 or (self._hyphenates and not are_words)


def _halves(end: str, start: str) -> tuple[str, str] | None:
    head, tail = HEAD.search(end[-30:]), TAIL.match(start)
    return (head[1].lower(), tail[0]) if head and tail else None
