"""The six knowledge bases, and how each is to be kept."""

from enum import StrEnum


class Base(StrEnum):
    CATALOGUE = "catalogue"
    STANDARDS = "standards"
    TEMPLATES = "templates"
    PRICING = "pricing"
    CLIENTS = "clients"
    MANUALS = "manuals"


DOCUMENT_BASES = tuple(base for base in Base if base is not Base.CATALOGUE)
"""The catalogue holds rows of price lists. The others hold documents."""
