"""Sorts a bill's rows into lines, headings and the rest, and accounts for every one."""

import re
from dataclasses import dataclass, field, replace

from nexus.domain.estimating.bill import Place, Skipped
from nexus.domain.estimating.multiples import MULTIPLIES, speaks_of_several
from nexus.domain.phrases import plain
from nexus.readers.bill.entries import Entry, is_arithmetic
from nexus.readers.bill.marks import is_adjustment, is_left_out_of_total
from nexus.readers.bill.numbering import ItemNumber, item_number
from nexus.readers.bill.outline import Heading, Outline
from nexus.readers.bill.parts import (
    MAY_REPEAT,
    has_quantity,
    is_half,
    leads_parts,
    mark_placings,
    repeats_supply,
)
from nexus.readers.bill.titles import CONTINUED, DIVISION, division, is_summary_title, masked
from nexus.readers.bill.words import kind_words, kinds, row_words

SPECIFIES = re.compile(r"(?i)(?:notes?|n\.?b)\W+all (?:\S+ ){1,5}(?:are|is|shall be|to be|must be)\b")
PAGE_NUMBER = re.compile(r"(?:page )?\d+(?: of \d+)?")
LEADING_NUMBER = re.compile(r"([A-Z]?\d{1,2}(?:\.\d+)*)\.? +[A-Z][A-Za-z]{4}")


@dataclass(slots=True)
class Draft:
    """A row that will be a line."""

    entry: Entry
    section: str
    headings: tuple[str, ...]
    parent_item: str = ""
    subject: str = ""
    """For a bare "Supply" or "Install" row, the goods that the row above names."""
    measured_by: Entry | None = None
    """The row above, where that holds the unit and quantity."""
    in_summary: bool = False
    doubt: str | None = None


@dataclass
class Structure:
    drafts: list[Draft] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    section: str = ""
    _outline: Outline = field(default_factory=Outline)
    _titles: set[str] = field(default_factory=set)
    _divisions: set[tuple[str, str] | None] = field(default_factory=set)
    _section_word: str = ""
    _in_summary: bool = False
    _between_pages: bool = False
    _is_totalled: bool = False
    _parent: Entry | None = None
    _last_item: str = ""

    def begin_sheet(self, name: str, titles: list[str], *, continues: bool, is_amount_only: bool) -> None:
        """Start a sheet or a page, given the rows above its header."""
        titles = [CONTINUED.sub("", title) for title in titles]
        unseen = [title for title in titles if masked(title) not in self._titles]
        named = next((title for title in reversed(titles) if division(title)), "")
        was_summary = self._in_summary and continues and is_amount_only and not named
        if named and division(named) != division(self.section):
            self._begin_section(named)
        elif not named and not continues:
            is_nameless = not name or re.fullmatch(r"(?i)sheet ?\d+", name)
            self._begin_section(unseen[-1] if is_nameless and unseen and self.drafts else name)
        elif not named and unseen and self._is_totalled:
            self._begin_section(unseen[-1])
        self._titles = set(map(masked, titles)) | (self._titles if continues else set())
        is_summary = row_words("summary").within(name) or any(map(is_summary_title, titles))
        self._in_summary = was_summary or is_summary

    def skip(self, place: Place, text: str, reason: str) -> None:
        self.skipped.append(Skipped(place=place, text=text, reason=reason))

    def read(self, entries: list[Entry]) -> None:
        mark_placings(entries)
        for index, entry in enumerate(entries):
            reason = self._reason_to_skip(entry)
            if reason:
                for place in (entry.place, *entry.joined):
                    self.skip(place, entry.text if entry.joined else str(entry.row), reason)
            else:
                self._take(entry, entries[index + 1 : index + 8])

    def _reason_to_skip(self, entry: Entry) -> str | None:
        text = entry.text or str(entry.row)
        if is_arithmetic(entry):
            self._between_pages = row_words("carried").within(text) and not row_words("summary").within(text)
            self._is_totalled = not self._between_pages and not row_words("brought").within(text)
            return MULTIPLIES if speaks_of_several(text) else "a total or carried amount"
        if not entry.has_measure and row_words("multiplier").opens(text) and speaks_of_several(text):
            return MULTIPLIES
        if entry.is_bare:
            return self._reason_to_skip_words(entry)
        if self._is_summary_row(entry):
            return "a row of the summary"
        if (
            not entry.has_measure
            and not entry.number
            and not is_adjustment(entry.text)
            and (not entry.text or "SUM(" in entry.row.formula(entry.layout.amount))
        ):
            return "a total or carried amount"
        return None

    def _reason_to_skip_words(self, entry: Entry) -> str | None:
        text = entry.text
        if not text or PAGE_NUMBER.fullmatch(plain(text)):
            return "no description, unit or quantity"
        if is_summary_title(text) and len(text.split()) < 8:
            self._in_summary = True
            return "the title of a summary"
        if entry.row.hidden or entry.look.struck or row_words("unused").equals(text):
            return "hidden, struck out or not used"
        if self._is_summary_row(entry):
            return "a row of the summary"
        if _is_note(entry):
            return "a note"
        if (
            not entry.item
            and masked(text) in self._titles
            and (self._outline.has_lines or not kinds().trades_in(text))
        ):
            return "a repeated title"
        unmarked = CONTINUED.sub("", text)
        if (unmarked != text or self._between_pages) and (not unmarked or self._outline.holds(unmarked)):
            return "a repeated heading"
        return None

    def _is_summary_row(self, entry: Entry) -> bool:
        is_carried = "!" in entry.row.formula(entry.layout.amount) and kinds().is_lump(entry.unit)
        if not (self._in_summary or entry.layout.lists_bills):
            return is_carried and not entry.has_measure
        if row_words("summary_extra").within(entry.text) and not division(entry.text):
            return False
        if entry.has_measure:
            return is_carried or (kinds().is_lump(entry.unit) and bool(division(entry.text)))
        is_next_section = division(entry.text) not in (None, *self._divisions)
        return not (is_next_section and entry.is_bare and not entry.layout.is_amount_only)

    def _take(self, entry: Entry, later: list[Entry]) -> None:
        if is_half(entry, self._parent):
            self._add_part(entry)
        elif leads_parts(entry, later):
            self._parent = entry
            self._last_item = entry.item or self._last_item
        elif not entry.is_bare or self._in_summary_as_sum(entry):
            self._add_line(entry)
        elif self._may_be_item(entry, later):
            is_whole = (
                entry.layout.is_amount_only or kind_words("rate_only").within(entry.text) or _names_sum(entry)
            )
            self._add_line(
                entry, None if is_whole else "The row is numbered like an item, but has no unit or quantity."
            )
        else:
            self._add_heading(entry)

    def _in_summary_as_sum(self, entry: Entry) -> bool:
        if not (self._in_summary or entry.layout.lists_bills):
            return False
        is_lump = entry.unit and kinds().is_lump(entry.unit)
        return bool(is_lump) or row_words("summary_extra").within(entry.text)

    def _may_be_item(self, entry: Entry, later: list[Entry]) -> bool:
        if is_adjustment(entry.text):
            return True
        if entry.is_emphasised or entry.text.endswith(":") or division(entry.text):
            return False
        if not entry.item:
            return _names_sum(entry) or (entry.layout.is_amount_only and not entry.text.isupper())
        number = entry.number
        following = next((other for other in later if other.item or not other.is_bare), None)
        if following and not is_arithmetic(following):
            theirs = following.number
            is_other_series = theirs.style != number.style and (theirs.is_marker or not number.is_marker)
            if not theirs or number.contains(theirs) or is_other_series:
                return False
            if self._letters_a_group(theirs) if number.is_marker else not number.precedes(theirs):
                return False
        return entry.layout.is_amount_only or not entry.text.isupper()

    def _letters_a_group(self, following: ItemNumber) -> bool:
        """Whether a bare "a)" heads the numbered lines after it, and is no sub-item of the row before."""
        last = self.drafts[-1].entry if self.drafts else None
        if following.is_marker or (last and last.number.is_marker):
            return False
        is_after_a_line = last is not None and last.item == self._last_item
        return is_after_a_line or not self._last_item or item_number(self._last_item).contains(following)

    def _add_heading(self, entry: Entry) -> None:
        self._parent = None
        text = CONTINUED.sub("", entry.text) or entry.text
        title = text if division(text) else f"{entry.item} {text}"
        named = division(title) if len(title) < 120 else None
        if named and self._section_word in ("", named[0]):
            if named != division(self.section):
                self._begin_section(title)
            return
        if self._is_title_of_section(entry):
            self.section = f"{self.section}: {text}"
            return
        leading = LEADING_NUMBER.match(text)
        number = entry.number or (item_number(leading[1]) if leading else ItemNumber())
        self._outline.add(Heading(text, number, entry.look, is_division=bool(named)))
        if entry.item and not number.is_marker:
            self._last_item = entry.item

    def _is_title_of_section(self, entry: Entry) -> bool:
        """A bare "BILL NO. 2" often has its name on the next row."""
        is_new = not self._outline.has_lines
        return is_new and not entry.item and bool(division(self.section) and DIVISION.fullmatch(self.section))

    def _begin_section(self, title: str) -> None:
        named = division(title)
        self._divisions.add(named)
        self.section, self._section_word = title, named[0] if named else ""
        self._outline = Outline(self._outline.styles)
        self._parent, self._last_item, self._in_summary = None, "", False

    def _add_line(self, entry: Entry, doubt: str | None = None) -> None:
        self._parent = None
        self.drafts.append(self._draft(entry, entry.number, doubt))

    def _add_part(self, entry: Entry) -> None:
        parent = self._parent
        if parent is None:
            # "Supply 16 mm cable" followed by a bare "Install": the goods are those of the line before.
            last = self.drafts[-1] if self.drafts and self.drafts[-1].section == self.section else None
            draft = self._draft(entry, entry.number, None)
            if last and last.headings == draft.headings:
                draft.subject = last.subject or last.entry.text
                draft.doubt = MAY_REPEAT if repeats_supply(entry, last.entry) else None
            self.drafts.append(draft)
            return
        draft = self._draft(entry, parent.number or entry.number, None)
        measured_by = None if has_quantity(entry) else parent
        self.drafts.append(replace(draft, subject=parent.text, measured_by=measured_by))

    def _draft(self, entry: Entry, number: ItemNumber, doubt: str | None) -> Draft:
        self._between_pages = self._is_totalled = False
        in_summary = self._in_summary_as_sum(entry)
        self._in_summary = self._in_summary and in_summary
        if entry.item and not entry.number.is_marker:
            self._last_item = entry.item
        headings = () if in_summary else tuple(heading.text for heading in self._outline.above(number))
        is_under = entry.number.is_marker or (not entry.item and entry.part)
        section = "Summary" if in_summary else self.section
        return Draft(
            entry, section, headings, self._last_item if is_under else "", in_summary=in_summary, doubt=doubt
        )


def _names_sum(entry: Entry) -> bool:
    is_allowed = kind_words("provisional").within(entry.text) or kind_words("allow").opens(entry.text)
    return is_adjustment(entry.text) or (is_allowed and bool(re.search(r"\bR ?\d|\d ?%", entry.text)))


def _is_note(entry: Entry) -> bool:
    """An instruction to supply something is a heading or an item, however it opens."""
    text = entry.text
    if SPECIFIES.match(text) and kinds().trades_in(text) and not row_words("about_rates").within(text):
        return False  # "Note: all cables are aluminium" bears on the goods, so it stands as a heading
    if is_left_out_of_total(text) and row_words("pointer").within(text):
        return False
    if text.lower().startswith("note"):
        return row_words("note").within(text)
    is_instruction = entry.item or text.endswith(":") or row_words("instruction").within(text)
    return row_words("note").within(text) and not is_instruction
