"""Text as plain tokens: one spelling for each word and each number."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from nexus.domain.estimating.matching.phrases import Trie, is_number, spellings

COMMA, STOP, OPEN, CLOSE = ",", ".", "(", ")"
PUNCTUATION = frozenset((COMMA, STOP, OPEN, CLOSE))

_SIGNS = str.maketrans(
    {
        "ø": " dia ",
        "⌀": " dia ",
        "∅": " dia ",
        "φ": " dia ",
        "°": " deg ",
        "º": " deg ",
        "×": " x ",
        "*": " x ",
    }
    | {"&": " and ", "–": "-", "—": "-", "‐": "-", "‑": "-", "−": "-", "’": "'", "”": '"', "″": '"', "_": " "}
    | {"[": "(", "]": ")", "\n": " , ", "|": ",", "²": "2 ", "~": "-", "@": " at "}
)
_THOUSANDS = re.compile(
    r"(?<![\w.,-])(?<!no )(?<!no\. )(?<!size )(?<!type )(?<!class )(?<!cat )(?<!\+)"
    r"([1-9]|[1-3]\d(?= \d00 ?(?:lm|lumen|v))) (\d\d0)(?= ?(?:mm|k|v|vdc|lm|lumens?|w|a|x)\b|[:/]\d)"
)
_SPACED_SIGN = re.compile(r"(?<=\d) ?([-/]) ?(?=\d)")
_SQUARE_MM = re.compile(r"mm\^?2(?![\d]|[.,]\d|c\b)")
_PIECE = re.compile(r"(?:[^\W_]|(?<=\d)[.,](?=\d))+|(?<=\d)['\"]|[-+/:,;.()#%]")
_RUN = re.compile(r"[1-9]\d?,\d{3}(?!\d)|\d+(?:[.,]\d+)?|[^\W\d]+")
_GROUPED = re.compile(r"[1-9]\d?,\d{3}")
_MODEL = re.compile(r"[a-z]\d[a-z]\d{3}|[a-z]{1,3}\d{5}")
_MARKS = {"'": "ft", '"': "inch", ",": COMMA, ";": STOP, ":": COMMA, "%": "percent"}
_BETWEEN_NUMBERS = {"-": "-", "/": "/", ":": "/"}
_ONES = "one two three four five six seven eight nine".split()  # noqa: SIM905
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_CACHED_WORDS = 200_000


def _numerals() -> dict[str, int]:
    small = {word: value for value, word in enumerate((*_ONES, *_TEENS), 1)}
    for tens, word in enumerate(_TENS, 2):
        small[word] = 10 * tens
        small |= {f"{word} {one}": 10 * tens + ones for ones, one in enumerate(_ONES, 1)}
    hundreds = {f"{one} hundred": 100 * value for value, one in enumerate(_ONES, 1)}
    fives = {word: value for word, value in small.items() if value % 5 == 0}
    return small | hundreds | {f"{a} and {b}": x + y for a, x in hundreds.items() for b, y in fives.items()}


def _singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith(("xes", "ches", "shes", "sses")):
        return word[:-2]
    return word[:-3] + "y" if word.endswith("ies") and len(word) > 4 else word[:-1]


def plain_number(digits: str) -> str:
    """`02,50` as `2.5`, and `1,200` as `1200`."""
    whole, _, fraction = digits.replace(",", "" if _GROUPED.fullmatch(digits) else ".").partition(".")
    return f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip(".")


class Tokeniser:
    def __init__(self, synonyms: Mapping[str, Iterable[str]], counts: Mapping[str, str]) -> None:
        self._counts = counts
        self._known: set[str] = set()
        self._neighbours: set[tuple[str, str]] = set()
        self._initials: set[str] = set()
        self._by_initial: dict[str, list[str]] = {}
        self._synonyms: Trie[tuple[str, ...]] = Trie()
        self._word = lru_cache(_CACHED_WORDS)(self._read_word)
        self._own_word = lru_cache(_CACHED_WORDS)(self._learn_word)
        for numeral, value in _numerals().items():
            self._synonyms.add(self._learn(numeral), (str(value),))
        for standard, others in synonyms.items():
            for other in (spelling for phrase in others for spelling in spellings(phrase)):
                self._synonyms.add(self._learn(other), tuple(self._learn(standard)))

    def phrase(self, text: str) -> list[str]:
        """The tokens of one of the vocabulary's own phrases, whose words become known spellings."""
        return self._standardise(self._learn(text))

    def tokens(self, text: str) -> list[str]:
        text = text.casefold()
        text = text if text.isascii() else _unaccented(text.translate(_SIGNS))
        text = _SPACED_SIGN.sub(r"\1", _THOUSANDS.sub(r"\1\2", text.translate(_SIGNS)))
        return self._standardise([token for word in text.split() for token in self._word(word)])

    def numbers(self, tokens: Iterable[str]) -> dict[str, str]:
        """The value of each token that can stand for a number."""
        counts = self._counts
        return {token: counts.get(token, token) for token in tokens if token in counts or is_number(token)}

    def _standardise(self, tokens: list[str]) -> list[str]:
        standard: list[str] = []
        at, starts = 0, self._synonyms.next
        while at < len(tokens):
            if tokens[at] in starts and (found := self._synonyms.find(tokens, at, {})):
                at, node, _ = found[0]
                standard += node.meanings[-1]
                at += tokens[at : at + 1] == [STOP] and len(tokens[at - 1]) <= 5  # an abbreviation's own stop
            else:
                standard.append(tokens[at])
                at += 1
        return standard

    def _learn(self, text: str) -> list[str]:
        words = text.casefold().translate(_SIGNS).split()
        tokens = [token for word in words for token in self._own_word(word)]
        self._neighbours.update(pairwise(tokens))
        return tokens

    def _learn_word(self, word: str) -> tuple[str, ...]:
        if re.fullmatch("[a-z]/[a-z]", word):  # c/w stays whole, or "4 c/w" would be read as four cores
            self._initials.add(word)
        for run in map(_singular, re.findall(r"[^\W\d]+", word)):
            if run not in self._known:
                self._known.add(run)
                self._by_initial.setdefault(run[0], []).append(run)
        return self._read_word(word, placeholders=True)

    def _read_word(self, word: str, placeholders: bool = False) -> tuple[str, ...]:
        if (initials := word.strip("(),.;")) in self._initials:
            before, _, after = word.partition(initials)
            return (*self._read_word(before), initials, *self._read_word(after))
        pieces = _PIECE.findall(_SQUARE_MM.sub(" sqmm ", word))
        tokens: list[str] = []
        for at, piece in enumerate(pieces):
            before, after = pieces[at - 1] if at else " ", pieces[at + 1] if at + 1 < len(pieces) else " "
            if piece[0].isalnum():
                tokens += self._split(piece)
            elif piece in _BETWEEN_NUMBERS and before[-1].isdigit() and after[0].isdigit():
                tokens.append(_BETWEEN_NUMBERS[piece])
            elif placeholders and len(pieces) == 1:
                tokens.append(piece)
            elif piece == "#":
                tokens.append("no")
            elif piece == STOP:
                tokens += [STOP] * (after == " " and len(before) > 2)
            elif piece not in "-/" or word == "-":
                tokens.append(COMMA if piece == "-" else _MARKS.get(piece, piece))
        return tuple(tokens)

    def _split(self, piece: str) -> list[str]:
        """`16mmx4c` in its parts. A model number stays whole, so that no rating is read into it."""
        runs = _RUN.findall(piece)
        parts = [[plain_number(run)] if run[0].isdigit() else self._spell(run) for run in runs]
        strange = any(part[0] not in self._known and not is_number(part[0]) for part in parts)
        if len(runs) > 1 and (strange or _MODEL.match(piece)):
            return [piece]
        return [token for part in parts for token in part]

    def _spell(self, letters: str) -> list[str]:
        word = _singular(letters)
        if word in self._known:
            return [word]
        for cut in range(1, min(len(word), 20)):
            head, tail = word[:cut], word[cut:]
            glued = (
                (len(word) > 5 and (head, tail) in self._neighbours)
                or head == "mm"
                or (head == "x" and len(tail) > 1)
                or (tail == "x" and cut <= 4)
            )
            if glued and head in self._known and tail in self._known:
                return [head, tail]
        return [self._corrected(word)]

    def _corrected(self, word: str) -> str:
        choices = self._by_initial.get(word[0], ())
        if len(word) >= 3 and _consonants(word) == word:
            full = [each for each in choices if _is_shortened(word, each)]
            return full[0] if len(full) == 1 else word
        if len(word) < 6:
            return word
        near = process.extractOne(word, choices, scorer=OSA.distance, score_cutoff=1 + (len(word) >= 10))
        # A changed ending makes another word, or a trade name: "crimped" and "Crimpex" are no "crimper".
        return near[0] if near and (near[0][-1] == word[-1] or near[0].startswith(word)) else word


def _consonants(word: str) -> str:
    return word[0] + re.sub("[aeiouy]", "", word[1:])


def _is_shortened(short: str, word: str) -> bool:
    """The way a wholesaler shortens a word: PNL for panel, DWNLT for downlight."""
    bones = _consonants(word)
    kept = LCSseq.similarity(short, bones)
    return len(word) >= 5 and short[-1] == bones[-1] and kept == len(short) >= 0.7 * len(bones)


def _unaccented(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
