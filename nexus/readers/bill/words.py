"""The word lists for bills, loaded on first use."""

from nexus.domain.estimating.kinds import Kinds
from nexus.domain.phrases import Phrases
from nexus.readers.tables.header import HeaderFinder
from nexus.readers.wording import word_lists


def header_finder() -> HeaderFinder:
    return HeaderFinder(word_lists("bill", "columns"))


def row_words(name: str) -> Phrases:
    return word_lists("bill", "rows")[name]


def kind_words(name: str) -> Phrases:
    return word_lists("bill", "kinds")[name]


def kinds() -> Kinds:
    return Kinds(word_lists("bill", "kinds"), word_lists("bill", "trades"))
