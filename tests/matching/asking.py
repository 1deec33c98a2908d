"""Small price lists and bills, written as text."""

from decimal import Decimal
from functools import cache

from rapidfuzz import fuzz, process, utils

from nexus.domain.estimating.bill import BillLine, Kind, Place
from nexus.domain.estimating.catalogue import Item, Product
from nexus.domain.estimating.match import Certainty
from nexus.domain.estimating.matching import Matcher, describe
from nexus.readers.vocabulary import read_vocabulary

vocabulary = cache(read_vocabulary)


def item(description, unit="each", price="10", **more):
    fields = {"code": description, "description": description, "unit": unit}
    return Item(**fields | more, price=None if price is None else Decimal(price))


def by_length(*descriptions):
    return [item(description, "m") for description in descriptions]


def line(description, *headings, unit="No", quantity=1, number="", **more):
    return BillLine(
        key=number or description,
        item=number,
        description=description,
        unit=unit,
        kind=Kind.MEASURED,
        quantity=Decimal(quantity),
        headings=headings,
        place=Place(row=1),
        **more,
    )


def matcher(items, searches=None, words=None):
    """Its search compares spellings, and notes each call in `searches`."""
    words = words or vocabulary()
    items = [item(each) if isinstance(each, str) else each for each in items]
    texts = [each.description for each in items]

    def search(queries, k):
        if searches is not None:
            searches.append(list(queries))
        options = {"scorer": fuzz.token_set_ratio, "processor": utils.default_process, "limit": k}
        return [[index for *_, index in process.extract(query, texts, **options)] for query in queries]

    products = [Product(item=each, spec=describe(each, words)) for each in items]
    return Matcher(words, products, search=search, cost=lambda each: each.price)


def choice(match):
    """The code of a sure match, and otherwise its certainty."""
    return (
        match.candidates[0].product.item.code if match.certainty is Certainty.SURE else str(match.certainty)
    )


def choices(items, *lines):
    return [choice(match) for match in matcher(items).match(lines)]
