"""The base of every stored value."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, PlainSerializer

Number = Annotated[Decimal, PlainSerializer(lambda value: f"{value:f}", return_type=str, when_used="json")]
"""A Decimal that is written to JSON as a plain string, never as `1E+2`."""


class Record(BaseModel):
    """Immutable, and strict about unknown fields, so that a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Body(Record):
    """For a request's body. FastAPI draws a warning from pydantic if the model is built only at first use."""

    model_config = ConfigDict(defer_build=False)
