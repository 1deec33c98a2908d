"""From typed text to a `Bill`."""

import re
from dataclasses import dataclass, field

from nexus.domain.estimating.bill import Bill, BillLine, Kind, Place, Skipped
from nexus.errors import BadInput
from nexus.readers import limits
from nexus.readers.bill.words import kinds
from nexus.readers.brief.items import is_talk, items_in, without_lead_in
from nexus.readers.brief.quantities import Measured, measure, words
from nexus.readers.brief.repeats import Repeat, counted_places, hints_at_repeat, opening_repeat
from nexus.readers.brief.terms import Asked, Terms, doubt_holding, is_term

SOURCE = "brief"
BULLET = re.compile(r"^(?:[-*•·–>]+|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.(?= )) *")
SENTENCE_END = re.compile(
    r"[;!?]|(?<!\bno)(?<!approx)(?<!\bqty)(?<!incl)(?<!\bdia)(?<!\bsq)\.(?: |$)", re.IGNORECASE
)
UNPUNCTUATED = re.compile(r"(?i)^(labou?r only)(?: for| to (?:install|fit)| -)? (?=\d)")
NO_QUANTITY = "No clear quantity is given."
SUPPLIED_TOO = (
    "The brief is for labour only, but asks for this to be supplied. Confirm the item, or give a rate."
)
LONGEST_QUOTATION = 80


def read_brief(text: str) -> Bill:
    limits.within(len(text), limits.BRIEF_CHARACTERS, "characters", "The brief")
    reading = _Reading()
    for number, row in enumerate(text.replace("×", " x ").splitlines(), 1):
        reading.read_row(number, BULLET.sub("", " ".join(row.replace("\t", " - ").split())))
    if not reading.items:
        raise BadInput(
            'The brief names no items. Write it like "12 double sockets, 40 m of 16 mm 4-core armoured".'
        )
    lines = (_line(str(number), item) for number, item in enumerate(reading.finish(), 1))
    return Bill(source=SOURCE, lines=tuple(lines), skipped=tuple(reading.skipped))


@dataclass
class _Reading:
    items: list[Asked] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    terms: Terms = field(default_factory=Terms)
    _headings: tuple[str, ...] = ()
    _is_signed_off: bool = False
    _row: int = 0
    _sentence: int = 0
    _counted: Repeat | None = None
    _repeat: Repeat | None = None
    _repeats_from: int = 0
    _is_list: bool = False
    """The repeat introduces rows of their own, and so outlasts its sentence."""

    def read_row(self, number: int, typed: str) -> None:
        self._row = number
        if not typed and len(self.items) > self._repeats_from:
            self._unsettle()
        for sentence in filter(None, map(str.strip, SENTENCE_END.split(typed))):
            self._sentence += 1
            if not self._is_list:
                self._unsettle()
            self._read_sentence(sentence)

    def _unsettle(self) -> None:
        """Past the end of its sentence or list, a repeat may or may not go on."""
        self._repeat, self._is_list = self._repeat and Repeat(self._repeat.wording), False

    def _read_sentence(self, sentence: str) -> None:
        first, places = len(self.items), self._counted
        sentence = UNPUNCTUATED.sub(r"\1: ", sentence)
        introduction, colon, rest = sentence.partition(": ")
        if colon and not opening_repeat(sentence, places) and _introduces(introduction, rest):
            *leading, last = (
                items_in(introduction) if any(map(is_term, items_in(introduction))) else [introduction]
            )
            for part in (*leading, f"{last}:"):
                self._read_part(part)
            sentence = rest
        parts = items_in(sentence)
        while parts and is_term(parts[0]):
            self._read_part(parts[0])
            sentence = sentence.partition(parts.pop(0))[2].lstrip(" ,")
        if opened := opening_repeat(sentence, places):
            self._repeat, sentence = opened[0], opened[1].strip()
            self._is_list, self._repeats_from = not sentence, first
            self._skip(self._repeat.wording, "how often the items are wanted")
            parts = items_in(sentence)
        for part in filter(None, parts):
            self._read_part(part)
        self._apply_repeat(self.items[first:], sentence)

    def _apply_repeat(self, items: list[Asked], sentence: str) -> None:
        repeat = Repeat(sentence[:LONGEST_QUOTATION]) if hints_at_repeat(sentence) else self._repeat
        for item in items:
            if repeat and words("shared").within(item.found.description):
                item.repeat(Repeat(repeat.wording))
            elif repeat:
                item.repeat(repeat)
        if not items and hints_at_repeat(sentence):
            self._repeat, self._repeats_from = repeat, len(self.items)
        if repeat and not repeat.times and words("backwards").within(sentence):
            self._doubt_all(repeat)

    def _doubt_all(self, repeat: Repeat) -> None:
        for item in self.items:
            item.repeat(Repeat(repeat.wording))

    def finish(self) -> list[Asked]:
        if self._repeat and self._repeats_from == len(self.items):
            # With nothing after it, "x 5 flats" can only be about what came before.
            self._doubt_all(self._repeat)
        self.terms.apply(self.items)
        return self.items

    def _read_part(self, part: str) -> None:
        verb, asked = without_lead_in(part)
        found = measure(asked)
        self._is_signed_off |= bool(self.items) and words("farewell").within(part)
        if self.terms.take(part, len(self.items), self._sentence):
            self._skip(part, "who supplies or installs the items")
        elif places := counted_places(part):
            self._counted, self._repeat, self._is_list = places, Repeat(places.wording), False
            self._repeats_from = len(self.items)
            self._skip(part, "the places that the items are for")
        elif part.endswith(":") and (found.quantity is None or _names_place(part)):
            heading = f"{verb} {asked}".strip(" :")
            self._headings = (heading,) if heading and not is_talk(part) else ()
            if words("shared").within(part):
                self._repeat = None
            elif hints_at_repeat(part):
                self._repeat = Repeat(part.rstrip(":"))
            elif len(self.items) > self._repeats_from:
                self._unsettle()
            self._skip(part, "an introduction")
        elif not re.search(r"[^\W\d]", asked) or (
            (self._is_signed_off or is_talk(part)) and not _names_goods(found)
        ):
            self._skip(part, "a greeting or request that names nothing")
        else:
            self.items.append(Asked(verb, found, self._headings, self._row, self._sentence))
            doubt_holding(self.items[-1], part)

    def _skip(self, text: str, reason: str) -> None:
        self.skipped.append(Skipped(place=Place(row=self._row), text=text, reason=reason))


def _names_place(text: str) -> bool:
    """The 3 of "3 bedroom house" counts no goods."""
    return words("premises").equals(text.rpartition(" ")[2]) and not words("goods").within(text)


def _introduces(introduction: str, rest: str) -> bool:
    parts = items_in(introduction)
    if any(map(is_term, parts)) and all(is_term(part) or is_talk(part) for part in parts):
        return True
    is_item = measure(introduction).quantity is not None or words("goods").within(introduction)
    is_item = is_item and not _names_place(introduction)
    return not is_item and bool(measure(items_in(rest)[0]).description)


def _names_goods(found: Measured) -> bool:
    return found.quantity is not None or words("goods").within(found.description)


def _line(item: str, asked: Asked) -> BillLine:
    verb, found, headings = asked.verb, asked.found, asked.headings
    description = re.sub(r"(?i)[ ,]+(?:please|pls|thanks)$", "", found.description).strip() or found.unit
    is_usual = verb.startswith("supply and") or verb in ("install", "fit", "lay", "run", "add", "put in")
    if verb and not is_usual:
        description = f"{verb.capitalize()} {description}"
    kind = kinds().of(description, found.unit, headings)
    scope = next(filter(None, map(kinds().stated_scope, (description, *headings))), asked.scope or "both")
    doubt = asked.doubt or (NO_QUANTITY if found.quantity is None else None)
    if verb.startswith("supply") and scope == asked.scope == "install":
        scope, doubt = "both", doubt or SUPPLIED_TOO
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
        doubt=doubt,
        place=Place(row=asked.row),
    )
