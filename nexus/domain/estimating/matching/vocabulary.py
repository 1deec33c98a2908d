"""The trade's words, as the vocabulary files state them. docs/matching.md explains every key."""

import hashlib
from decimal import Decimal
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from nexus.domain.estimating.matching.phrases import count_spellings
from nexus.domain.record import Record

EVERY_FAMILY = "every_family"
EVERYTHING = "everything"
"""Traits that need no listing. The second applies even where no family is named."""
YES, NO = "yes", "no"

MOST_SPELLINGS = 5000
READING_EDITION = 2
"""Part of the version. Raise it when a change to the code reads products differently."""


def _checked_phrase(phrase: str) -> str:
    if count_spellings(phrase) > MOST_SPELLINGS:
        raise ValueError(f"a phrase may have {MOST_SPELLINGS} wordings at most: split it")
    return phrase


Phrase = Annotated[str, AfterValidator(_checked_phrase)]
Phrases = tuple[Phrase, ...]
Settings = Annotated[str, Field(pattern=r"^(\w+=\S+ ?)+$")]


class Attribute(Record):
    label: str
    numbers: Phrases = ()
    """Phrases whose number is the value. Two numbers make a range."""
    scaled: dict[Annotated[Decimal, Field(gt=0, lt=10**9)], Phrases] = Field(default_factory=dict)
    """The same in other units, under the factor that converts them."""
    between: tuple[float, float] = (0, 1e9)
    values: dict[str, Phrases] = Field(default_factory=dict)
    kinds: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Narrower values under a broad one. A product that gives only the broad one is the first of them."""
    tolerance_pct: float = 0
    more_may_do: bool = False
    """A higher figure than the line's is for a person to accept, and no conflict."""
    any_will_do: bool = False
    """A line that lists several values is content with any of them."""
    private: bool = False
    """Its values mean different things to different families, so an accessory does not inherit it."""
    belongs_to: str | None = None
    """Not inherited by a line that changes that other attribute: a finish goes with its material."""

    @model_validator(mode="after")
    def _nothing_is_a_kind_of_itself(self) -> Self:
        try:
            TopologicalSorter(self.kinds).prepare()
        except CycleError as error:
            raise ValueError(f"'{error.args[1][0]}' is listed as a kind of itself") from error
        return self


class Trait(Record):
    """What several families have in common."""

    needs: tuple[str, ...] = ()
    """Attributes without which a line is never sure. `"a|b"` needs either."""
    compares: tuple[str, ...] = ()
    """Attributes that a product must confirm if the line states them."""
    tolerates: tuple[str, ...] = ()
    """Attributes that count only when both state them."""
    assumes: dict[str, str] = Field(default_factory=dict)
    """What silence means. Any other value must be asked for."""
    prefers: dict[str, str] = Field(default_factory=dict)
    """What a silent product is, and what a silent line gets when there is a choice."""
    unstated: dict[str, str] = Field(default_factory=dict)
    """What a silent product is. A silent line still has to choose."""
    phrases: dict[Phrase, Settings] = Field(default_factory=dict)
    harmless: Phrases = ()

    def listed(self) -> tuple[str, ...]:
        needed = (name for need in self.needs for name in need.split("|"))
        return (*needed, *self.compares, *self.assumes, *self.prefers, *self.unstated, *self.tolerates)


class Family(Trait):
    label: str = ""
    names: Phrases = ()
    shares: Phrases = ()
    """Nouns that name this family only beside one of its cues."""
    cues: Phrases = ()
    variant_of: tuple[str, ...] = ()
    """Families that become this one beside one of its cues."""
    hosts: tuple[str, ...] = ()
    """Families that this one is an accessory for."""
    rank: int = 0
    """Of two families named together, the higher is the item: a cable gland is a gland."""
    special: bool = False
    """Never meant by a shared noun without a cue: a plain "cable" is no solar cable."""
    carries: tuple[str, ...] = ()
    """Traits of the goods that may be meant to include it when they stand on it: a floodlight on a pole."""
    by_length: bool = False
    units: tuple[str, ...] = ()
    """Units that all mean one of it: a joint is one kit, however it is counted."""
    bare_number: str | None = None
    """The attribute that a number without a unit gives."""
    traits: tuple[str, ...] = ()


WORD_LISTS = (
    "parts",
    "designated",
    "work_verbs",
    "measures",
    "instructions",
    "properties",
    "property_endings",
    "property_openings",
)
"""The lists of the grammar that hold single words, which count only in certain places."""


class Grammar(Record):
    fitted_with: Phrases = ()
    including: Phrases = ()
    suiting: Phrases = ()
    siting: Phrases = ()
    excluding: Phrases = ()
    negating: Phrases = ()
    joining: Phrases = ()
    elsewhere: Phrases = ()
    ditto: Phrases = ()
    for_last: Phrases = ()
    extra_over: Phrases = ()
    or_equal: Phrases = ()
    existing: Phrases = ()
    services: Phrases = ()
    brands: Phrases = ()
    decisive: Phrases = ()
    parts: tuple[str, ...] = ()
    designated: tuple[str, ...] = ()
    work_verbs: tuple[str, ...] = ()
    measures: tuple[str, ...] = ()
    instructions: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    property_endings: tuple[str, ...] = ()
    property_openings: tuple[str, ...] = ()


class Vocabulary(Record):
    synonyms: dict[str, Phrases] = Field(default_factory=dict)
    abbreviations: dict[str, Annotated[tuple[str, ...], Field(min_length=1)]] = Field(default_factory=dict)
    """Short forms with several meanings, likeliest first."""
    counts: dict[str, str] = Field(default_factory=dict)
    """Words that stand for a number only inside a phrase: "double pole"."""
    units: dict[str, Phrases] = Field(default_factory=dict)
    grammar: Grammar = Grammar()
    attributes: dict[str, Attribute] = Field(default_factory=dict)
    features: dict[str, Phrases] = Field(default_factory=dict)
    """Attributes that a thing has or lacks."""
    phrases: dict[Phrase, Settings] = Field(default_factory=dict)
    """Phrases that set several attributes, for every family that reads the first of them."""
    traits: dict[str, Trait] = Field(default_factory=dict)
    families: dict[str, Family] = Field(default_factory=dict)

    @cached_property
    def version(self) -> str:
        """Changes with the contents, so that stored descriptions can be renewed."""
        return hashlib.sha256(f"{READING_EDITION}{self.model_dump_json()}".encode()).hexdigest()[:16]

    @model_validator(mode="after")
    def _refers_only_to_what_it_defines(self) -> Self:
        attributes = {*self.attributes, *self.features}
        _require("phrases", _set_by(self.phrases), attributes)
        for name, part in (*self.traits.items(), *self.families.items()):
            _require(name, (*part.listed(), *_set_by(part.phrases)), attributes)
        for name, attribute in self.attributes.items():
            _require(name, (attribute.belongs_to,) if attribute.belongs_to else (), attributes)
        for name, family in self.families.items():
            _require(name, (*family.hosts, *family.variant_of), set(self.families))
            _require(name, (*family.traits, *family.carries), set(self.traits))
            _require(name, (family.bare_number,) if family.bare_number else (), set(self.attributes))
        return self


def settings_of(text: str) -> tuple[tuple[str, str], ...]:
    """`"cores=2 earth_core=yes"` as pairs."""
    return tuple((name, value) for name, _, value in (part.partition("=") for part in text.split()))


def _set_by(phrases: dict[str, str]) -> tuple[str, ...]:
    return tuple(name for text in phrases.values() for name, _ in settings_of(text))


def _require(owner: str, names: tuple[str, ...], defined: set[str]) -> None:
    for name in names:
        if name not in defined:
            raise ValueError(f"'{owner}' refers to '{name}', which is not defined")
