"""The quotation that the client reads. Users' text reaches the template as JSON data, never as markup."""

import json
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from decimal import Decimal
from importlib.resources import files
from typing import Any

import fontpkg_source_sans_3  # type: ignore[import-untyped]
import typst

from nexus.documents.new_workbook import ink_on
from nexus.documents.schedule import (
    Heading,
    Section,
    incomplete_notice,
    instead_of_amount,
    plain,
    printable,
    sections,
)
from nexus.domain.english import counted
from nexus.domain.estimating.bill import Kind
from nexus.domain.estimating.offer import Offer, OfferLine
from nexus.domain.money import rands

# strftime would follow the machine's locale.
_MONTHS = "January February March April May June July August September October November December"


def quote_pdf(offer: Offer) -> bytes:
    compiler = typst.Compiler(
        files(__package__).joinpath("quote.typ").read_bytes(),
        font_paths=[fontpkg_source_sans_3.ROOT],
        ignore_system_fonts=True,
        sys_inputs={"offer": json.dumps(_printable(_content(offer)))},
    )
    pdf = compiler.compile(format="pdf", timestamp=datetime.combine(offer.dated, time(), UTC), pdf_tags=False)
    if not isinstance(pdf, bytes):
        raise TypeError("typst returned no single PDF")
    return pdf


def _content(offer: Offer) -> dict[str, Any]:
    firm = offer.firm
    parts = [_section(section) for section in sections(offer)]
    registrations = (
        ("Reg. no.", firm.company_number),
        ("VAT no.", firm.vat_number),
        ("Electrical contractor", firm.contractor_number),
        ("CIDB", firm.cidb_grading),
    )
    return {
        "firm": firm.name,
        "colour": firm.colour,
        "ink": ink_on(firm.colour),
        "address": list(firm.address),
        "contacts": [contact for contact in (firm.phone, firm.email) if contact],
        "registrations": [f"{label} {value}" for label, value in registrations if value],
        "number": offer.number,
        "dated": _day(offer.dated),
        "valid_until": _day(offer.valid_until),
        "client": offer.client_name,
        "project": offer.project,
        "cover_note": offer.cover_note.strip(),
        "incomplete": None if offer.complete else incomplete_notice(offer.gaps),
        "net": rands(offer.net),
        "vat_pct": plain(offer.vat_pct),
        "vat": rands(offer.vat),
        "total": rands(offer.total),
        "sections": parts,
        "longest": _longest(parts),
        "allowances": [
            [line.item, line.description, rands(line.amount or Decimal(0))] for line in _allowances(offer)
        ],
        "exclusions": [[line.item, _in_full(line), line.excluded] for line in offer.lines if line.excluded],
        "notes": list(_notes(offer)),
        "terms": list(firm.quote_terms),
    }


def _longest(parts: list[dict[str, Any]]) -> list[int]:
    """In each column of the schedule, the longest run of characters that cannot wrap."""
    rows = [row["cells"] for part in parts for row in part["rows"] if "cells" in row]
    return [
        max(len(word) for cell in column for word in cell.split(" "))
        for column in zip([""] * 6, *rows, strict=True)
    ]


def _allowances(offer: Offer) -> list[OfferLine]:
    return [line for line in offer.lines if line.is_allowance and line.amount is not None]


def _in_full(line: OfferLine) -> list[Any]:
    """Away from the schedule, "No. 5" needs every heading over it: any of them may name the goods."""
    return [line.description, list(line.headings or filter(None, [line.section]))]


def _notes(offer: Offer) -> Iterator[str]:
    if offer.complete:
        yield f"This quotation may be accepted until {_day(offer.valid_until)}."
    yield f"Rates and amounts exclude VAT, which is added to their total at {plain(offer.vat_pct)}%."
    if rate_only := sum(line.kind is Kind.RATE_ONLY and line.rate is not None for line in offer.lines):
        yield (
            f"The total has no amount for the {counted(rate_only, 'item')} marked “Rate only”. "
            "Such work, if ordered, is measured and charged at the rate shown."
        )


def _section(section: Section) -> dict[str, Any]:
    return {
        "name": section.name,
        "amount": rands(section.amount) if section.amount or not section.gaps else "Not priced",
        "open": f"{counted(section.gaps, 'item')} not priced" if section.gaps else None,
        "rows": [row._asdict() if isinstance(row, Heading) else _line(row) for row in section.rows],
    }


def _line(line: OfferLine) -> dict[str, Any]:
    if line.is_percentage:
        quantity, rate = _money(line.quantity), "" if line.rate is None else f"{plain(line.rate)}%"
    else:
        quantity, rate = _grouped(line.quantity and line.quantity.normalize()), _money(line.rate)
    amount = instead_of_amount(line) or _money(line.amount)
    tone = "open" if line.unpriced else "muted" if line.amount is None else None
    return {"cells": [line.item, line.description, line.unit, quantity, rate, amount], "tone": tone}


def _grouped(number: Decimal | None, places: str = "") -> str:
    return "" if number is None else f"{number:,{places}f}".replace(",", "\N{NO-BREAK SPACE}")


def _money(amount: Decimal | None) -> str:
    return _grouped(amount, ".2")


def _day(day: date) -> str:
    return f"{day.day} {_MONTHS.split()[day.month - 1]} {day.year}"


def _printable(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: _printable(value) for key, value in content.items()}
    if isinstance(content, list):
        return [_printable(value) for value in content]
    return printable(content) if isinstance(content, str) else content
