"""The words, codes and clause numbers by which a text is found."""

import re
from functools import lru_cache
from unicodedata import normalize

import Stemmer

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_STOP_WORDS = re.compile(
    "a|about|an|and|any|are|as|at|be|been|being|but|by|can|could|did|do|does|for|from|had|has|have|how|i|if|in|"
    "into|is|it|its|may|me|might|must|my|no|not|of|on|or|our|please|s|shall|should|so|such|than|that|the|their|"
    "then|there|these|they|this|to|us|was|we|were|what|whats|when|where|which|who|whom|whose|why|will|with|"
    "would|you|your"
)
_JOINED = re.compile(r"(?<![\w.,-])(?=[a-z-]{0,20}\d)[a-z\d]+(?:-[a-z\d]+)*")
_CODE = re.compile(r"[a-z]{1,8}-?\d.*|\d+[a-z]+\d{2,}.*|\d{5,}(?:-\d+)*")
_MEASURE = re.compile(r"r\d+[km]?|[cmk]?m[23]|\d*x\d+[a-z]*\d?|\d+000")
_CLAUSE_NUMBER = re.compile(r"(?:[^\W\d]+ )?([a-z]?\.?\d+(?:\.\d+)*)")

DESIGNATION = re.compile(
    r"\b(?:SANS|SABS|IEC|ISO|NRS|BS|EN)(?:[ /](?:IEC|ISO|EN))? ?\d{2,6}(?:-\d+)*", re.IGNORECASE
)
"""The name of a published standard."""


def folded(text: str) -> str:
    """One case, one kind of hyphen, and `mm²` as `mm2`."""
    return (text if text.isascii() else re.sub("[‐‑]", "-", normalize("NFKC", text))).lower()


def words(text: str) -> list[str]:
    """Letters and figures part, so that `VH5200` and `VH-5200` give the same words."""
    return _WORD.findall(folded(text))


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """Empty for a word too common to find anything by."""
    if word[0].isdigit():
        return word.replace(",", ".")
    # A stemmer may not be shared between threads, and costs little to make.
    return "" if _STOP_WORDS.fullmatch(word) else str(Stemmer.Stemmer("english", 0).stemWord(word))


def stems(text: str) -> list[str]:
    return list(filter(None, map(stem, words(text))))


def codes(text: str) -> list[str]:
    """Model, part, fault and job numbers, without their hyphens. `230V` and `R500` are none."""
    joined = _JOINED.findall(folded(text))
    return [
        each.replace("-", "") for each in joined if _CODE.fullmatch(each) and not _MEASURE.fullmatch(each)
    ]


def mentions(text: str, code: str) -> bool:
    """However the code is spaced or hyphenated, but not as the beginning of a longer one."""
    spaced = "[- ]?".join(code.removesuffix("s") if code[-2:-1].isdigit() else code)
    return re.search(rf"(?<![a-z\d]){spaced}s?(?![a-z\d])", folded(text)) is not None


def clause_number(clause: str | None) -> str | None:
    """`8.6.7` for `8.6.7 Insulation resistance`, and `4` for `Part 4`."""
    found = _CLAUSE_NUMBER.match(folded(clause or "").lstrip("*_ "))
    return found[1] if found else None


def table_number(caption: str) -> str | None:
    """`table 6.1` for `Table 6.1 — Ratings`."""
    found = re.match(r"[*_]*table ((?:[a-z]\.?)?\d+(?:\.\d+)*)", folded(caption))
    return f"table {found[1]}" if found else None


def unnumbered(text: str) -> str:
    """Without the clause number that opens it."""
    return re.sub(r"^(?:[A-Z]\.)?\d+(?:\.\d+)*\.?\s+(?=[A-Z][a-z]|A\s+[a-z]{3})", "", text)
