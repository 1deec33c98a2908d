"""What a person says about a quote's lines, each named by its key."""

import re
from decimal import Decimal
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from nexus.domain.estimating.bill import BillLine
from nexus.domain.estimating.decision import Priced
from nexus.domain.letter import OneLine
from nexus.domain.record import Body, Number, Record


def _typed(value: object) -> object:
    """`R1 250,50` is plain. `1,250` and `1.250` could each be either of two numbers, so they are refused."""
    if not isinstance(value, str):
        return value
    digits = "".join(value.split()).removeprefix("R").removesuffix("%")
    if re.fullmatch(r"\d+([.,]\d\d?)?|0\.\d+|\d+\.\d{4}", digits):
        return digits.replace(",", ".")
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+", digits):
        return digits.replace(",", "")
    raise ValueError(f"write {value[:30]!r} as a plain number, such as 1250.50")


Amount = Annotated[Number, Field(ge=0, lt=10**10, decimal_places=2), BeforeValidator(_typed)]
Quantity = Annotated[Number, Field(ge=0, lt=10**9, decimal_places=4), BeforeValidator(_typed)]
Reason = Annotated[OneLine, Field(min_length=1)]


class Rate(Record):
    """A selling rate without VAT: `"450.00"`, or supply and install as `"320.00+130.00"`."""

    rate: Amount
    install: Amount | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        if isinstance(value, dict):
            return value
        return dict(zip(("rate", "install"), str(value).split("+", 1), strict=False))

    def on(self, line: BillLine, by: str) -> Priced:
        if line.deducts:
            return Priced(by=by, supply=-self.rate - (self.install or 0), install=Decimal(0))
        if self.install is None and (line.scope == "install" or line.kind == "labour"):
            return Priced(by=by, supply=Decimal(0), install=self.rate)
        return Priced(by=by, supply=self.rate, install=self.install or Decimal(0))


class Settling(Body):
    use: dict[str, str] = Field({}, description="A catalogue code for each line.")
    rate: dict[str, Rate] = Field({}, description='"450.00", or supply and install as "320.00+130.00".')
    exclude: dict[str, Reason] = Field({}, description="The reason, which the client reads.")
    quantity: dict[str, Quantity] = {}
    undo: tuple[str, ...] = ()
    accept_suggestions: bool = False
    exclude_rest: Reason | None = Field(None, description="Exclude every other gap, for this reason.")
    remember: bool = Field(
        True, description="Whether chosen items are used for the same lines in later bills."
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not any(value for name, value in self if name != "remember"):
            raise ValueError("say how to settle at least one line")
        return self
