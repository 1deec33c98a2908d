"""How a person settles a line."""

from typing import Annotated, Literal

from pydantic import Field

from nexus.domain.estimating.catalogue import Product
from nexus.domain.record import Number, Record


class Chosen(Record):
    """Use this catalogue product, and build the rate up from it."""

    how: Literal["chosen"] = "chosen"
    by: str
    product: Product


class Priced(Record):
    """Use these selling rates as they are. On a percentage line their sum is the percentage."""

    how: Literal["priced"] = "priced"
    by: str
    supply: Number
    install: Number


class Excluded(Record):
    """Leave the line out of the offer, and tell the client why."""

    how: Literal["excluded"] = "excluded"
    by: str
    reason: str


class Settlement(Record):
    decision: Annotated[Chosen | Priced | Excluded, Field(discriminator="how")] | None = None
    quantity: Number | None = None
    """Replaces a quantity that was missing or in doubt."""
