"""`nexus read`."""

from enum import StrEnum
from functools import partial
from pathlib import Path

import typer

from cli.terminal import Json, say, show, table, warn
from nexus.domain.knowledge.chunk import written
from nexus.domain.knowledge.document import Document

app = typer.Typer()


class Kind(StrEnum):
    BILL = "bill"
    PRICE_LIST = "price-list"
    DOCUMENT = "document"


@app.command()
def read(kind: Kind, file: Path, as_json: Json = False) -> None:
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


def _outline(document: Document) -> None:
    say(f"{document.title or 'No title'} ({document.dated or 'no date stated'})", "bold")
    for section in document.sections:
        page = next((f"  page {block.page}" for block in section.blocks if block.page), "")
        say(
            f"\n{' > '.join(dict.fromkeys((*section.headings, section.clause or 'No clause')))}{page}", "cyan"
        )
        say(written(section.blocks))
