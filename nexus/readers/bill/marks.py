"""What a bill's wording says of whether a row counts towards the total."""

import re

from nexus.domain.phrases import plain
from nexus.readers.bill.words import kind_words, kinds, row_words

CLAUSE_BREAK = re.compile(r"[()\[\]:;,*]|\.(?= [A-Z])| [-–—]+ |[–—]")
SHOUTED = re.compile(r"^[A-Z/ ]{3,}(?= [A-Z\d]\S*[a-z]| \d)|(?<=[a-z\d²] )[A-Z/ ]{3,}$")
IN_PLACE_OF = re.compile(
    r"\b(?:(?:in lieu|instead|in (?:the )?place) of|(?:substitut\w+|replacement) (?:for|of)(?= items? )"
    r"|(?:replac|supersed)\w+(?= items? )) (?:the )?(.+)"
)
ANOTHER_ROW = re.compile(r"(?:items?|above|last|previous|preceding|foregoing)\b|[a-z]{1,2} ?\d+ \d|\d+ \d+$")
PERCENT = re.compile(r"(\d{1,3}(?:[.,]\d+)?) ?(?:%|per ?cent\b)")


def clauses(text: str) -> list[str]:
    """The stretches that punctuation or capitals set apart, as a remark on a row is."""
    return [clause.strip() for clause in (*CLAUSE_BREAK.split(text), *SHOUTED.findall(text))]


def withdrawal_in(text: str) -> str | None:
    """The "deleted" of "Socket (deleted)". "Lamps included" and "incl. glands" only describe the goods."""
    if not row_words("withdrawal_sign").within(text):
        return None
    for clause in clauses(text):
        if row_words("unused").equals(clause) or row_words("withdrawn").within(clause):
            return clause
    return None


def is_left_out_of_total(text: str) -> bool:
    """True of "Alternative, not to be included in the total", and not of the total of such rows."""
    return row_words("not_carried").within(text) and not row_words("total").opens(text)


def is_alternative(text: str) -> bool:
    """False of "Alternative supply switch", and of "Alternative offers will not be considered"."""
    if not row_words("choice_sign").within(text):
        return False
    if is_left_out_of_total(text):
        return True
    return _names(text, "alternative")


def is_option(text: str) -> bool:
    """One of several choices, of which the total may hold any."""
    return row_words("choice_sign").within(text) and _names(text, "option")


def is_substitute(text: str) -> bool:
    """False of "red plate in lieu of white", and of an extra-over, which pays only the difference."""
    found = IN_PLACE_OF.search(plain(text))
    if not found or row_words("accessories").within(text):
        return False
    is_variant = kind_words("ditto").opens(text) or " with " in found.string[: found.start()]
    names_goods = found[1][0].isdigit() or kinds().trades_in(found[1])
    return bool(
        ANOTHER_ROW.match(found[1]) or (names_goods and not is_variant and "existing" not in found[1])
    )


def is_adjustment(text: str) -> bool:
    """As in "Add 10% contingencies to the sub-total" and "Less discount"."""
    if row_words("total").opens(text) or row_words("vat").within(text):
        return False
    return row_words("discount").opens(text) or bool(
        PERCENT.search(text) and row_words("adjustment").within(text)
    )


def is_deduction(text: str) -> bool:
    return row_words("discount").opens(text) or row_words("deduction").within(text)


def _names(text: str, name: str) -> bool:
    return any(
        row_words(name).within(clause) and not row_words("statement").within(clause)
        for clause in clauses(text)
    )
