"""`nexus ingest`, `search` and `read`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cli import session
from cli.terminal import Json, complain, progress_bar, say, show, table, warn

app = typer.Typer()


class Base(StrEnum):
    CATALOGUE = "catalogue"


class Kind(StrEnum):
    BILL = "bill"
    PRICE_LIST = "price-list"


@app.command()
def ingest(
    base: Base,
    paths: Annotated[list[Path] | None, typer.Argument(help="Files, or folders of them.")] = None,
    supplier: Annotated[str | None, typer.Option(help="Whose price list this is.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take --supplier's items out instead.")] = False,
    as_json: Json = False,
) -> None:
    """Load a supplier's price list into the catalogue."""
    from crews.use_cases import catalogue
    from nexus.errors import BadInput

    if remove and (paths or not supplier):
        raise BadInput("--remove takes --supplier, and no files.")
    with progress_bar("Indexing") as progress:
        who = session.caller()
        done = (
            catalogue.remove(who, supplier or "")
            if remove
            else catalogue.ingest(who, paths or [], supplier, progress)
        )
    for warning in done.warnings:
        warn(warning)
    changes = f"{done.added:,} added, {done.changed:,} changed, {done.removed:,} removed"
    show(
        done,
        as_json,
        f"{', '.join(done.suppliers) or base}: {changes}. The catalogue has {done.total:,} items.",
    )
    for failure in done.failed:
        complain(f"Not read: {failure.source}. {failure.reason}")
    raise typer.Exit(bool(done.failed))


@app.command()
def search(
    base: Base,
    query: Annotated[str | None, typer.Argument()] = None,
    queries: Annotated[Path | None, typer.Option(help="A file with one query a line.")] = None,
    k: Annotated[int, typer.Option("-k", min=1, max=100, help="How many hits.")] = 5,
    as_json: Json = False,
) -> None:
    """Find items by wording, code or model number."""
    from crews.use_cases import catalogue
    from nexus.domain.money import cents

    asked = _queries(query, queries)
    for text, found in zip(asked, catalogue.search(session.caller(), asked, k), strict=True):
        if not as_json and queries:
            say(f"\n{text}", "bold")
        rows = [
            (
                h.code,
                h.text,
                h.price and f"{h.currency} {cents(h.price)}",
                f"{h.price_per:f} {h.unit}",
                h.supplier,
                h.date,
            )
            for h in found.hits
        ]
        headers = ("Code", "Description", "List price>", "Per", "Supplier", "Date")
        show(found, as_json, partial(table, headers, rows, empty="Nothing found."))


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


def _queries(query: str | None, file: Path | None) -> list[str]:
    from nexus.errors import BadInput

    if (query is None) == (file is None):
        raise BadInput("Give one query, or --queries FILE.")
    if file is None:
        return [query or ""]
    try:
        return file.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
    except UnicodeDecodeError as error:
        raise BadInput(f"{file.name} must be saved as UTF-8.") from error
