"""Whose price list a file is, when nobody says. The evidence is its codes, their wording and its name."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from statistics import median

from rapidfuzz.fuzz import token_set_ratio

from nexus.domain.estimating.catalogue import Item
from nexus.errors import Conflict
from nexus.store.catalogue import Listing, fold

Stock = dict[str, Listing]
"""One supplier's listings, by code."""

_MOSTLY = 0.7
_ALIKE_PCT = 60


@dataclass(frozen=True)
class _Evidence:
    """How a file compares with what one supplier already has."""

    supplier: str
    same_file: bool
    """An earlier list of this supplier had the file's name."""
    same_name: bool
    """The file's name and the supplier's have the same telling words."""
    other_name: bool
    """The file's name has telling words, and they are not this supplier's."""
    shares_codes: bool
    overlaps: bool
    """At least half of the shorter list's codes are in the other."""
    same_wording: bool
    """Most shared codes are described in the same words."""
    unlike_wording: bool
    """Most shared codes stand for other things altogether."""
    same_prices: bool
    same_goods: bool
    """Most of the file's descriptions are the supplier's, whatever their codes."""

    @property
    def theirs(self) -> bool:
        if self.same_file and (self.same_wording or self.same_goods):
            return True
        if self.same_name and not self.same_file and (self.same_wording or not self.shares_codes):
            return True
        return self.overlaps and self.same_wording and (self.same_prices or not self.other_name)

    @property
    def not_theirs(self) -> bool:
        if self.same_file or self.same_name:
            return False
        if self.other_name:
            return not (self.overlaps and self.same_wording)
        return not self.same_goods and (not self.shares_codes or self.unlike_wording)


def infer_supplier(source: str, items: Sequence[Item], stocks: Mapping[str, Stock]) -> str:
    """An existing supplier, or a new one named after the file. Where it could be either, this asks."""
    evidence = [_compare(source, items, supplier, stock) for supplier, stock in stocks.items()]
    likely = [each for each in evidence if each.theirs]
    if len(likely) > 1:
        likely = [each for each in likely if each.same_file or each.same_name] or likely
    if len(likely) == 1:
        return likely[0].supplier
    possible = [each.supplier for each in likely or evidence if not each.not_theirs]
    name = " ".join(_telling_words(PurePath(source).stem)) or PurePath(source).stem
    possible = possible or [supplier for supplier in stocks if fold(supplier) == fold(name)]
    if possible:
        raise Conflict(
            f"{source} may be a list of {' or '.join(map(repr, possible))}, or of another supplier. "
            f"Say whose it is: --supplier {possible[0]!r} updates that list, and a new name adds one."
        )
    return name


def unnamed_twin(supplier: str, items: Sequence[Item], stocks: Mapping[str, Stock]) -> str | None:
    """The supplier, so far only named after a file, that `supplier` turns out to be."""
    for known, stock in stocks.items():
        if not any(listing.supplier_stated for listing in stock.values()):
            evidence = _compare(f"{supplier}.", items, known, stock)
            if evidence.overlaps and evidence.same_wording and (evidence.same_prices or evidence.same_name):
                return known
    return None


def _compare(source: str, items: Sequence[Item], supplier: str, stock: Stock) -> _Evidence:
    held = {fold(code): listing.item for code, listing in stock.items()}
    pairs = [(item, held[code]) for item in items if (code := fold(item.code)) in held]
    wordings = [(_wording(new), _wording(old)) for new, old in pairs]
    goods = {_wording(listing.item) for listing in stock.values()}
    sources = {name for listing in stock.values() for name in (listing.listed_in, listing.item.source)}
    told = set(_telling_words(source.rpartition(".")[0] or source))
    names = [set(_telling_words(name)) for name in {supplier, *(PurePath(name).stem for name in sources)}]
    same_name = bool(told) and told in names
    return _Evidence(
        supplier=supplier,
        same_file=fold(source) in map(fold, sources),
        same_name=same_name,
        other_name=bool(told) and not any(name and (name <= told or told <= name) for name in names),
        shares_codes=bool(pairs),
        overlaps=len(pairs) >= min(len(items), len(stock)) / 2,
        same_wording=_mostly(new == old for new, old in wordings),
        unlike_wording=bool(pairs) and median(token_set_ratio(*pair) for pair in wordings) < _ALIKE_PCT,
        same_prices=all(new.price == old.price for new, old in pairs),
        same_goods=_mostly(_wording(item) in goods for item in items),
    )


def _mostly(votes: Iterable[bool]) -> bool:
    cast = list(votes)
    return bool(cast) and sum(cast) >= _MOSTLY * len(cast)


def _wording(item: Item) -> str:
    return " ".join(item.description.casefold().split())


def _telling_words(name: str) -> list[str]:
    """What a name says of the supplier: `Acme price list Feb 2027 (2)` says `acme`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    found = re.findall(r"supplier[\W_]?\d\b|[^\W\d_]+", spaced)
    return [word for word in found if word not in _common_words()]


@cache
def _common_words() -> frozenset[str]:
    lines = files("ingest").joinpath("file_name_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
