"""A product's title as search terms, the same however a shop spaces and punctuates it."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

_ACCENT = re.compile("[\u0300-\u036f]")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}(?![\d,]))")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_BETWEEN_TOKENS = re.compile(r"[\s,;()\[\]|]+")
# A point stays only in a measurement, where 2.5 is not 25.
_PIECE = re.compile(r"\d+\.\d{1,2}(?!\.?\d)|\d+|[^\W\d_]+")

_MODEL_CHARACTERS = range(4, 25)
_MOST_PIECES = 8
_MOST_JOINED_TOKENS = 4

Token = tuple[str, ...]
"""What stands between spaces, as its runs of letters and of digits: `KX-TG9343T` is kx, tg, 9343, t."""


def tokenise(text: str) -> list[Token]:
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", re.sub("[™²]", " ", text)))
    if "," in text:
        text = _THOUSANDS.sub("", _DECIMAL_COMMA.sub(".", text))
    return [token for chunk in _BETWEEN_TOKENS.split(text.casefold()) if (token := _pieces(chunk))]


def squash(code: str) -> str:
    """A code without its case, spaces and punctuation."""
    return "".join(piece for token in tokenise(code) for piece in token) or code


def stems(tokens: Sequence[Token]) -> list[str]:
    return [_stem(piece) for token in tokens for piece in token]


def words(tokens: Sequence[Token]) -> list[str]:
    """Each piece, stemmed, and each number with what follows it, so that `4 core` is not just 4 and core."""
    pieces = stems(tokens)
    measures = [
        f"{number} {unit}"
        for number, unit in pairwise(pieces)
        if number[0].isdigit() and not unit[0].isdigit()
    ]
    return pieces + measures


def trigrams(tokens: Sequence[Token]) -> list[str]:
    """They survive abbreviation, misspelling and words run together."""
    return [trigram for token in tokens for trigram in _trigrams(token)]


def model_numbers(tokens: Sequence[Token]) -> list[str]:
    """Every part of a token that could be a model number, without a maker's prefix or a colour's suffix."""
    return [number for token in tokens for number in _model_numbers(token)]


def spaced_model_numbers(tokens: Sequence[Token]) -> list[str]:
    """What neighbouring tokens would spell if they were one model number: `RX V 663`."""
    texts = ["".join(token) for token in tokens]
    found = []
    for start, joined in enumerate(texts):
        for text in texts[start + 1 : start + _MOST_JOINED_TOKENS]:
            joined += text
            if _could_be_model(joined):
                found.append(joined)
    return found


def _could_be_model(text: str) -> bool:
    return len(text) in _MODEL_CHARACTERS and not text.isalpha()


@lru_cache(maxsize=65_536)
def _pieces(chunk: str) -> Token:
    return tuple(_PIECE.findall(chunk))


@lru_cache(maxsize=65_536)
def _stem(piece: str) -> str:
    if piece[0].isdigit():
        return piece.rstrip("0").rstrip(".") if "." in piece else piece

    import Stemmer

    # A stemmer may not be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(piece))


@lru_cache(maxsize=65_536)
def _trigrams(token: Token) -> list[str]:
    text = f" {''.join(token)} "
    return [text[start : start + 3] for start in range(len(text) - 2)]


@lru_cache(maxsize=65_536)
def _model_numbers(token: Token) -> list[str]:
    runs = (
        "".join(token[start:end])
        for start in range(len(token))
        for end in range(start + 1, min(start + _MOST_PIECES, len(token)) + 1)
    )
    return list(filter(_could_be_model, runs))
