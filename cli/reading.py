"""`nexus read`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.terminal import Json, say, show, table, warn
from nexus.domain.knowledge.chunk import written
from nexus.domain.knowledge.document import Document

if TYPE_CHECKING:
    from nexus.domain.finance.statement import Statement

app = typer.Typer()

MonthFirst = Annotated[
    bool | None,
    typer.Option("--month-first/--day-first", help="How a statement writes dates such as 01/02/2026."),
]
VERDICTS = {True: "balances", False: "does not balance", None: "has too few balances to be proved"}
BREAKS_SHOWN = 10


class Kind(StrEnum):
    BILL = "bill"
    PRICE_LIST = "price-list"
    DOCUMENT = "document"
    STATEMENT = "statement"


@app.command()
def read(kind: Kind, file: Path, as_json: Json = False, month_first: MonthFirst = None) -> None:
    """Show how a file is understood. Nothing is stored."""
    from crews.use_cases import reading

    if kind == Kind.BILL:
        bill = reading.bill(file)
        lines = [
            (line.key, line.description, line.unit, line.quantity, line.kind, line.doubt)
            for line in bill.lines
        ]
        headers = ("Line", "Description", "Unit", "Quantity>", "Kind", "Doubt")
        show(bill, as_json, partial(table, headers, lines, empty="No lines."))
        warnings = bill.warnings
    elif kind == Kind.DOCUMENT:
        document = reading.document(file)
        show(document, as_json, partial(_outline, document))
        warnings = document.warnings
    elif kind == Kind.STATEMENT:
        statement = reading.statement(file, month_first=month_first)
        show(statement, as_json, partial(_entries, statement))
        warnings = (*statement.warnings, *map(str, statement.breaks[:BREAKS_SHOWN]))
    else:
        prices = reading.price_list(file)
        items = [
            (i.code, i.description, i.price, f"{i.price_per:f} {i.unit}", i.pack_size, i.group)
            for i in prices.items
        ]
        headers = ("Code", "Description", "Price>", "Per", "Pack>", "Group")
        show(prices, as_json, partial(table, headers, items, empty="No items."))
        warnings = prices.warnings
    for warning in warnings:
        warn(warning)


def _entries(statement: "Statement") -> None:
    start = 0
    for part in statement.parts:
        lines = statement.lines[start : start + part.line_count]
        start += part.line_count
        say(" ".join(filter(None, ("Account", part.account or "not stated", part.currency))), "bold")
        rows = [(line.date, line.description, line.amount, line.balance) for line in lines]
        table(("Date", "Description", "Amount>", "Balance>"), rows, empty="No lines.")
        opening, closing = ("not stated" if end is None else end for end in (part.opening, part.closing))
        say(f"Opening {opening}, closing {closing}. It {VERDICTS[part.balanced]}.")


def _outline(document: Document) -> None:
    say(f"{document.title or 'No title'} ({document.dated or 'no date stated'})", "bold")
    for section in document.sections:
        page = next((f"  page {block.page}" for block in section.blocks if block.page), "")
        say(
            f"\n{' > '.join(dict.fromkeys((*section.headings, section.clause or 'No clause')))}{page}", "cyan"
        )
        say(written(section.blocks))
