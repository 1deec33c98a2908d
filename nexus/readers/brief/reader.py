"""From typed text to a `Bill`."""

import re
from collections.abc import Iterator

from nexus.domain.estimating.bill import Bill, BillLine, Kind, Place, Skipped
from nexus.errors import BadInput
from nexus.readers import limits
from nexus.readers.bill.words import kinds
from nexus.readers.brief.quantities import Measured, measure, opens_with_quantity, words

SOURCE = "brief"
BULLET = re.compile(r"^(?:[-*•·–>]+|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.(?= )) *")
SENTENCE_END = re.compile(
    r"[;!?]|(?<!\bno)(?<!approx)(?<!\bqty)(?<!incl)(?<!\bdia)(?<!\bsq)\.(?: |$)", re.IGNORECASE
)
JOIN = re.compile(
    r"((?:(?<!\d),|,(?!\d)) ?(?:and |plus )?|(?<!hundred) (?:and|&|\+|plus|as well as) )(?![^(]*\))",
    re.IGNORECASE,
)
NO_QUANTITY = "No clear quantity is given."
LONGEST_LEAD_IN_WORDS = 14


def read_brief(text: str) -> Bill:
    limits.within(len(text), limits.BRIEF_CHARACTERS, "characters", "The brief")
    lines: list[BillLine] = []
    skipped: list[Skipped] = []
    headings: tuple[str, ...] = ()
    is_signed_off = False
    for place, part in _parts(text):
        verb, asked = _without_lead_in(part)
        found = measure(asked)
        is_signed_off = is_signed_off or (bool(lines) and words("farewell").within(part))
        if part.endswith(":") and found.quantity is None:
            headings = (heading,) if (heading := f"{verb} {asked}".strip(" :")) and not _is_talk(part) else ()
            skipped.append(Skipped(place=place, text=part, reason="an introduction"))
        elif not re.search(r"[^\W\d]", asked) or (
            (is_signed_off or _is_talk(part)) and not _names_goods(found)
        ):
            skipped.append(Skipped(place=place, text=part, reason="a greeting or request that names nothing"))
        else:
            lines.append(_line(str(len(lines) + 1), verb, found, headings, place))
    if not lines:
        raise BadInput(
            'The brief names no items. Write it like "12 double sockets, 40 m of 16 mm 4-core armoured".'
        )
    return Bill(source=SOURCE, lines=tuple(lines), skipped=tuple(skipped))


def _parts(text: str) -> Iterator[tuple[Place, str]]:
    for number, row in enumerate(text.replace("×", " x ").splitlines(), 1):
        typed = BULLET.sub("", " ".join(row.replace("\t", " - ").split()))
        for sentence in SENTENCE_END.split(typed):
            introduction, colon, rest = sentence.strip().partition(": ")
            if (
                colon
                and measure(introduction).quantity is None
                and not words("goods").within(introduction)
                and measure(_items(rest)[0]).description
            ):
                yield Place(row=number), f"{introduction}:"
                sentence = rest
            yield from ((Place(row=number), item) for item in _items(sentence.strip()) if item)


def _items(sentence: str) -> list[str]:
    """Cut at commas and "and", except where what follows only describes what came before."""
    first, *others = JOIN.split(sentence)
    items = [first]
    for join, piece in zip(others[::2], others[1::2], strict=True):
        if _is_new_item(piece, items[-1], join):
            items.append(piece)
        else:
            items[-1] += join + piece
            limits.within(len(items[-1]), limits.BRIEF_ITEM_CHARACTERS, "characters", "An item in the brief")
    return [item.strip(" ,") for item in items]


def _is_new_item(piece: str, current: str, join: str) -> bool:
    verb, asked = _without_lead_in(piece)
    if re.search(r"(?i)\bsupply$", current) and verb:
        return False
    if words("farewell").within(piece) or _is_talk(current) or not asked or not current.strip():
        return True
    found = measure(asked)
    if opens_with_quantity(asked) and not re.search(
        "[a-zA-Z]", asked.lstrip("x0123456789., ").removesuffix("m")
    ):
        return False
    if found.quantity is not None:
        return bool(found.description)
    is_accompanied = "," not in join and re.search(r"(?i) (?:with|c/w|including) ", current)
    is_paired = words("pair").within(f"{current.split()[-1]} and {piece}")
    if is_accompanied or is_paired or (words("detail").opens(piece) and not words("goods").within(piece)):
        return False
    if words("preposition").opens(piece):
        return False
    is_plural = re.search(r"[a-z]{3}[^su]s$", asked) and not words("size").within(asked)
    if words("linear").within(asked) and not words("linear").within(current) and "mm" in asked:
        return True
    is_sized_goods = re.fullmatch(r"(?i)[\d.,]+ ?m (?:pole|rod|spike)", asked)
    return (
        words("goods").within(asked)
        or bool(is_sized_goods)
        or bool(is_plural)
        or ("," not in join and not asked[0].isdigit())
    )


def _without_lead_in(text: str) -> tuple[str, str]:
    """The verb, if any, and what it acts on: "please supply and fit 12 sockets"."""
    tokens = text.split()
    if words("greeting").within(text):
        tokens = tokens[
            next((index for index, token in enumerate(tokens) if words("request").equals(token)), 0) :
        ]
    lengths = range(min(len(tokens), LONGEST_LEAD_IN_WORDS), 0, -1)
    for length in lengths:
        lead_in = " ".join(tokens[:length])
        verb = words("request").removed_from(lead_in)
        if re.search(r"\w", tokens[length - 1]) and not words("verb").removed_from(verb):
            verb = re.sub("^supply (?=install|fit|lay)", "supply and ", verb)
            return verb, " ".join(tokens[length:])
    return "", " ".join(tokens)


def _is_talk(text: str) -> bool:
    return (words("greeting").within(text) or words("farewell").within(text)) and not re.search(r"\d", text)


def _names_goods(found: Measured) -> bool:
    return found.quantity is not None or words("goods").within(found.description)


def _line(item: str, verb: str, found: Measured, headings: tuple[str, ...], place: Place) -> BillLine:
    description = re.sub(r"(?i)[ ,]+(?:please|pls|thanks)$", "", found.description).strip() or found.unit
    is_usual = verb.startswith("supply and") or verb in ("install", "fit", "lay", "run", "add", "put in")
    if verb and not is_usual:
        description = f"{verb.capitalize()} {description}"
    kind = kinds().of(description, found.unit, headings)
    scope = next(filter(None, map(kinds().stated_scope, (description, *headings))), "both")
    if scope == "install" and kind is Kind.MEASURED:
        kind = Kind.LABOUR
    return BillLine(
        key=item,
        item=item,
        description=description,
        unit=found.unit,
        kind=kind,
        quantity=found.quantity,
        headings=headings,
        needs_goods=kind is Kind.MEASURED,
        scope=scope,
        doubt=NO_QUANTITY if found.quantity is None else None,
        place=place,
    )
