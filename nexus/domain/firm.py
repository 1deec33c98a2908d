"""The contractor, as its documents show it."""

from pydantic import Field

from nexus.domain.record import Record


class Firm(Record):
    name: str = ""
    email: str = ""
    phone: str = ""
    address: tuple[str, ...] = ()
    vat_number: str = Field("", pattern=r"^(4\d{9})?$")
    company_number: str = ""
    contractor_number: str = ""
    cidb_grading: str = ""
    colour: str = Field("#12395b", pattern=r"^#[0-9a-fA-F]{6}$")
    quote_valid_days: int = Field(30, ge=1, le=366)
    quote_terms: tuple[str, ...] = ()

    @property
    def missing(self) -> tuple[str, ...]:
        """The details without which nothing can go out in the firm's name."""
        return tuple(field for field in ("name", "email") if not getattr(self, field).strip())
