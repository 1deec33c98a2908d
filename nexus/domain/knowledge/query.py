"""A query, read for what must be found exactly."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from nexus.domain.knowledge import terms
from nexus.errors import TooLarge

MOST_CHARACTERS = 2_000

_MARK = r"(?:\b(?:clauses?|cl|rules?|sections?|para(?:graph)?s?|regulations?|reg|part|tables?)\b\.?|§)"
_CLAUSE = re.compile(
    rf"(?P<mark>{_MARK} ?)?(?<![\w.,-])(?P<number>(?:[a-z]\.?)?\d+(?:\.\d+)*)(?![\w,]?\d|\w)"
    r"(?: ?\((?P<item>[a-z]|[ivx]{2,4}|\d\d?)\))?"
)
_ASKING = frozenset(
    terms.stems("clause cl table rule section paragraph para say state cover show tell read per")
)
_LIGHT_WORDS = frozenset(
    terms.stems(
        "allowed also another around called come didn difference doesn don example far get give go good hi "
        "just kind know known long make many max maximum mean min minimum much name need now often ok okay "
        "one out per problem put say show some still t take tell term thanks thing type up use want way won "
        "wont word deep high wide tall"
    )
)
"""They shape a question, and an answer need not repeat them."""


@dataclass(frozen=True)
class Query:
    text: str
    is_exact: bool = True
    """Whether the codes and clause numbers in it are what is sought."""
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a word of the asker's, the stems of another name for it, which the text gives too."""
    within: frozenset[str] = frozenset()
    """The ids of the documents that it names, if it names any."""

    def __post_init__(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            raise TooLarge(f"A query may have {MOST_CHARACTERS:,} characters at most.")

    @cached_property
    def stems(self) -> list[str]:
        return terms.stems(self.text)

    @cached_property
    def topical(self) -> set[str]:
        """The stems that say what is asked about."""
        return set(self.stems).difference(_LIGHT_WORDS, *self.synonyms.values())

    @cached_property
    def codes(self) -> list[str]:
        return list(dict.fromkeys(terms.codes(self.text))) if self.is_exact else []

    @cached_property
    def clauses(self) -> dict[str, bool]:
        """Each number that may be a clause's, and whether it surely is. `2.5` may as well be a size."""
        clauses = {}
        for found in _CLAUSE.finditer(terms.folded(self.text)) if self.is_exact else ():
            number = terms.table_number(found[0]) or found["number"]
            is_sure = bool(found["mark"] or found["item"]) or number.count(".") > 1
            if is_sure or "." in number:
                clauses[number] = is_sure
        return clauses

    @cached_property
    def item(self) -> str:
        """The `b` of `4(b)`."""
        return next(filter(None, (found["item"] for found in _CLAUSE.finditer(terms.folded(self.text)))), "")

    def beyond(self, clause: str, place: str) -> set[str]:
        """What it asks besides that clause of the document and headings that `place` names."""
        return self.topical - _ASKING - set(terms.stems(f"{clause} {self.item} {place}"))
