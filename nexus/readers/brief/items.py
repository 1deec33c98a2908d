"""Cuts a brief's sentence into items."""

import re

from nexus.readers import limits
from nexus.readers.brief.quantities import measure, opens_with_quantity, words
from nexus.readers.brief.terms import is_term

JOIN = re.compile(
    r"((?:(?<!\d),|,(?!\d)) ?(?:and |plus )?|(?<!hundred) (?:and|&|\+|plus|as well as) )(?![^(]*\))",
    re.IGNORECASE,
)
LONGEST_LEAD_IN_WORDS = 14


def items_in(sentence: str) -> list[str]:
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
    verb, asked = without_lead_in(piece)
    if re.search(r"(?i)\bsupply$", current) and verb:
        return False
    if words("farewell").within(piece) or is_talk(current) or not asked or not current.strip():
        return True
    if is_term(piece) or is_term(current):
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


def without_lead_in(text: str) -> tuple[str, str]:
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


def is_talk(text: str) -> bool:
    return (words("greeting").within(text) or words("farewell").within(text)) and not re.search(r"\d", text)
