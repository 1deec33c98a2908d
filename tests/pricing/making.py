"""Tiny bills, catalogues and rate books."""

import tomllib
from datetime import date
from decimal import Decimal
from importlib.resources import files

from nexus.domain.estimating.bill import Bill, BillLine, Place
from nexus.domain.estimating.catalogue import Item, Product, Spec
from nexus.domain.estimating.decision import Chosen, Excluded, Priced, Settlement
from nexus.domain.estimating.match import Candidate, Match
from nexus.domain.estimating.offer import make_offer
from nexus.domain.estimating.pricing import price_bill
from nexus.domain.estimating.ratebook import RateBook
from nexus.domain.firm import Firm

TODAY = date(2027, 1, 4)
FIRM = Firm(
    name="Example Electrical", email="quotes@firm.example", quote_terms=("Payment is due in 30 days.",)
)
STARTER = files("nexus").joinpath("starter/ratebook.toml").read_text(encoding="utf-8")
SMALL_BOOK = """
materials = { markup_pct = 20 }
labour = { team_cost_per_hour = 320, markup_pct = 25 }
units = { each = ["no"], sum = ["item"], hour = ["h"], coil = ["coils"] }

[[labour_units]]
families = ["cable"]
per = "m"
by = "size_mm2"
up_to = [4, 16]
hours = [0.06, 0.10]
waste_pct = 5

[[labour_units]]
families = ["socket"]
per = "each"
hours = 0.25
"""


def book(more="", base=SMALL_BOOK):
    return RateBook.model_validate(tomllib.loads(base + more, parse_float=Decimal))


def cable(size="2.5", **item):
    fields = {"code": "CAB25", "description": "Cable", "price": 2450, "price_per": 100, "unit": "m"} | item
    return Product(item=Item(**fields), spec=Spec(family="cable", attributes={"size_mm2": size}))


def socket(family="socket", **item):
    fields = {"code": "SOC16", "description": "Socket", "price": 100, "unit": "each"} | item
    return Product(item=Item(**fields), spec=Spec(family=family))


def line(key="1", description="Goods", unit="No", quantity=1, kind="measured", **more):
    more.setdefault("place", Place(row=1))
    more.setdefault("needs_goods", kind in ("measured", "rate_only"))
    return BillLine(
        key=key, item=key, description=description, unit=unit, quantity=quantity, kind=kind, **more
    )


def match(*products, key="1", **more):
    """Sure of one product, in doubt between several."""
    certainty = ("none", "sure", "review")[min(len(products), 2)]
    reason = ("Nothing in the catalogue fits.", "One item fits.", "Two items fit.")[min(len(products), 2)]
    candidates = tuple(Candidate(product=product) for product in products)
    return Match(
        key=key,
        certainty=certainty,
        reason=reason,
        wording="",
        fingerprint=key,
        candidates=candidates,
        **more,
    )


def priced(supply, install=0, **more):
    return Settlement(decision=Priced(by="estimator", supply=supply, install=install), **more)


def chosen(product):
    return Settlement(decision=Chosen(by="estimator", product=product))


def excluded(reason="By others"):
    return Settlement(decision=Excluded(by="estimator", reason=reason))


def quote(lines, matches=(), settlements=None, rates=None, find=lambda text: match(), **bill):
    return price_bill(
        Bill(source="bill.xlsx", lines=tuple(lines), **bill),
        matches,
        rates or book(),
        vat_pct=Decimal(15),
        on=TODAY,
        settlements=settlements or {},
        find=find,
    )


def one(bill_line, *products, settlement=None, **more):
    return quote([bill_line], [match(*products)], {"1": settlement} if settlement else {}, **more).lines[0]


def offer(of, **more):
    details = {"firm": FIRM, "client_name": "A Client", "project": "A Project", "cover_note": ""} | more
    return make_offer(of, number="Q-0001", dated=TODAY, **details)
