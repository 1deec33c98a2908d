"""What a price buys. A coil taken for a metre is wrong a hundredfold, so nothing here is guessed."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from nexus.readers.wording import word_lists

ONE = Decimal(1)
MULTIPLES = {"hundred": 100, "thousand": 1000}
LONG_PACKS = ("coil", "roll", "drum", "reel", "length")
LONGEST_LENGTH_M = 6
SHORTEST_COIL_M = 20
KILOGRAMS = re.compile(r"(?<![\w.,/])(\d{1,3}) ?kg\b", re.IGNORECASE)
METRES = re.compile(
    r"(?<![\w.,/])(?:\d+x)?(\d{1,4}(?:[.,]\d\d?)?) ?(?:m|mt|mtrs?|metres?|meters?)(?![\w²/])", re.IGNORECASE
)
COUNT = re.compile(
    r"\b(?:(?:pack|pkt|pk|bag)(?: of)?|box of|per)[ /]?(\d{1,4})(?![\w.,]| ?(?:x|mm|m|kg)\b)"
    r"|(?<![\w.,])(\d{1,4}) ?(?:(?:/|per |p/)(?:box|bag|pack|pkt|pk)|pack|pkt|pk|pcs)\b"
    r"|\((?:box |x)?(\d{1,3}0)(?:'?s)?\)",
    re.IGNORECASE,
)
MAY_COUNT = re.compile(r"pack|pk|bag|box|per|pcs|\(")
"""A quick test that spares most descriptions the slow one above."""


class UnknownUnit(Exception):
    """Why the price cannot be used."""


class Wording(NamedTuple):
    """A unit as printed, in its parts: "COIL 100M" is 100, `m` and `coil`."""

    number: Decimal | None = None
    measure: str = ""
    pack: str = ""
    other: str = ""


class PriceUnit(NamedTuple):
    unit: str
    price_per: Decimal = ONE
    pack_size: Decimal = ONE
    order_unit: str = ""


@lru_cache(maxsize=4096)
def parse_unit(text: str) -> Wording:
    text = re.sub(r"(?<=\d)[ ,](?=000\b|000\D)", "", text.lower().replace("²", "2").replace("³", "3"))
    if text in ("m2", "m3"):
        return Wording(other=text)
    count, measure, pack, other = None, "", "", []
    for token in re.findall(r"\d{1,7}(?:[.,]\d+)?|[a-z]+", text):
        if token[0].isdigit():
            count = (count or ONE) * Decimal(token.replace(",", "."))
        elif (name := _named("units", token)) in MULTIPLES:
            count = (count or ONE) * MULTIPLES[name]
        elif name == "km":
            count, measure = (count or ONE) * 1000, "m"
        elif name:
            measure = measure if name == "each" and measure else name
        elif name := _named("packs", token):
            pack = name
        elif token not in ("per", "p", "of", "x", "s", "r"):
            other.append(token)
    return Wording(count or None, measure, pack, " ".join(other))


def price_unit(priced: Wording, sold: Wording, packed: Wording, description: str) -> PriceUnit:
    """`priced` is what the price is said to be per, `sold` the unit of sale and `packed` the pack column."""
    if not any(priced):
        priced = sold
    elif not (priced.measure or priced.pack or priced.other):
        priced = _times(priced.number or ONE, sold)
    if priced.pack:
        return _whole_pack(priced, (sold, packed), description)
    if priced.other and not priced.measure:
        return PriceUnit(priced.other, priced.number or ONE)
    if not any(priced) and (packed.pack or packed.measure):
        return price_unit(packed, Wording(), Wording(), description)
    if priced.measure in ("", "each") and (priced.number or ONE) == ONE:
        return _single(priced, packed if any(packed) else sold, description)
    unit = priced.measure or ("m" if is_linear(description) or packed.measure == "m" else "each")
    return PriceUnit(
        unit, priced.number or ONE, *_pack(unit, (sold, packed) if sold != priced else (packed,), description)
    )


def is_linear(description: str) -> bool:
    goods = word_lists("price_list", "goods")
    return goods["linear"].within(description) and not goods["fitting"].within(description)


def _named(table: str, word: str) -> str:
    return next((name for name, words in word_lists("price_list", table).items() if words.equals(word)), "")


def _times(count: Decimal, sold: Wording) -> Wording:
    """A bare number in a "per" column counts the unit of sale."""
    if count == ONE:
        return sold
    if sold.pack:
        return Wording(count, sold.measure or ("m" if sold.pack in LONG_PACKS else "each"))
    return sold._replace(number=count)


def _whole_pack(priced: Wording, others: tuple[Wording, ...], description: str) -> PriceUnit:
    """The size of a pack comes from its own wording, else from another column, else from the description."""
    usual = "m" if priced.pack in LONG_PACKS else "each"
    # A 1 counts packs, not what is in them.
    sized = [
        wording
        for wording in (priced, *others)
        if wording.number and (wording.number != ONE or wording.measure not in ("", "each"))
    ]
    found = [
        (wording.measure or usual, wording.number)
        for wording in sized
        if wording.measure or wording is priced
    ]
    if not found and priced.measure not in ("", "each"):
        raise UnknownUnit(f"the price may be per {priced.measure} or per {priced.pack}")
    units = ("m",) if usual == "m" else ("m", "each") if is_linear(description) else ("each", "kg")
    found += [(unit, _stated_size(unit, description)) for unit in units]
    found += [
        (usual, wording.number) for wording in sized if _is_plausible(wording.number or ONE, priced.pack)
    ]
    for unit, size in found:
        if size:
            return PriceUnit(
                "m" if unit == "each" and is_linear(description) else unit, size, size, priced.pack
            )
    raise UnknownUnit(f"the price is per {priced.pack}, and the list does not say what a {priced.pack} holds")


def _is_plausible(size: Decimal, pack: str) -> bool:
    """A bare 25 beside a length is a bundle, and a bare 5 beside a coil is a carton of them."""
    return size <= LONGEST_LENGTH_M if pack == "length" else size >= SHORTEST_COIL_M or pack not in LONG_PACKS


def _single(priced: Wording, packed: Wording, description: str) -> PriceUnit:
    """A price for "each", or for no unit at all."""
    length = packed.number if packed.measure == "m" else _stated_size("m", description)
    pack = packed.pack or (_pack_named(description) if length else "")
    if not priced.measure and is_linear(description):
        raise UnknownUnit(
            "the list does not say whether the price is per metre or for a whole coil or length"
        )
    if length and (is_linear(description) or (pack and "extension" not in description.lower())):
        return PriceUnit("m", length, length, pack or ("length" if length <= LONGEST_LENGTH_M else "coil"))
    if packed.number and packed.measure in ("", "each"):
        return PriceUnit("each", ONE, packed.number, packed.pack)
    if MAY_COUNT.search(description.lower()) and (count := _stated_size("each", description)):
        raise UnknownUnit(f"the price may be for one or for the pack of {count}")
    return PriceUnit("each")


def _pack(unit: str, wordings: tuple[Wording, ...], description: str) -> tuple[Decimal, str]:
    """The smallest order of goods that are priced by measure."""
    for wording in wordings:
        if wording.number and wording.measure in ("", unit):
            return wording.number, wording.pack
    size = _stated_size(unit, description)
    named = size and (
        next((wording.pack for wording in wordings if wording.pack), "") or _pack_named(description)
    )
    return (size, named) if size and named else (ONE, "")


def _pack_named(description: str) -> str:
    found = re.search(rf"\b({'|'.join(LONG_PACKS)})\b", description.lower())
    return found[1] if found else ""


def _stated_size(unit: str, description: str) -> Decimal | None:
    """The one length or count that the description gives."""
    figures = map("".join, {"m": METRES, "kg": KILOGRAMS}.get(unit, COUNT).findall(description))
    sizes = {Decimal(figure.replace(",", ".")) for figure in figures}
    return sizes.pop() or None if len(sizes) == 1 else None
