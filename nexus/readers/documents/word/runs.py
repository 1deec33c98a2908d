"""The visible text of a Word paragraph, and the pages that it falls on."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from nexus.readers.documents.pieces import one_line
from nexus.readers.documents.word.package import Element, W, is_on, value
from nexus.readers.documents.word.styles import Styles
from nexus.readers.tables.symbols import SYMBOL_FONT, in_symbol_font, raised

MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNPRINTED = {f"{W}del", f"{W}moveFrom", f"{W}pPr", FALLBACK}
SIGNS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": " ", f"{W}cr": " ", f"{W}noBreakHyphen": "-"}


class Pages:
    """Word notes where pages broke when it last laid the file out. Other programs do not."""

    def __init__(self, body: Element) -> None:
        self.is_known = next(body.iter(f"{W}lastRenderedPageBreak"), None) is not None
        self.count = 1
        self.is_fresh = False

    @property
    def now(self) -> int | None:
        return self.count if self.is_known else None

    def turn(self, *, is_forced: bool) -> None:
        """A forced break is often noted again at the next text, and is still one break."""
        self.count += is_forced or not self.is_fresh
        self.is_fresh = is_forced


@dataclass
class Printed:
    by_page: dict[int | None, str] = field(default_factory=dict)
    is_bold: bool = True
    boxes: list[Element] = field(default_factory=list)
    notes: list[tuple[str, str | None]] = field(default_factory=list)
    """The kind and id of each footnote and endnote that it refers to."""

    @property
    def text(self) -> str:
        return one_line("".join(self.by_page.values()))


def printed(paragraph: Element, styles: Styles, pages: Pages) -> Printed:
    found, style = Printed(), value(paragraph, "pPr/pStyle")
    for run in within(paragraph, f"{W}r", MATH_TEXT):
        if any(is_on(styles.of_run(run, style, f"rPr/{mark}")) for mark in ("vanish", "strike", "dstrike")):
            continue
        for child in (run,) if run.tag == MATH_TEXT else run:
            if text := _text(child, found, pages):
                text = _as_drawn(text, run, styles, style)
                found.by_page[pages.now] = found.by_page.get(pages.now, "") + text
                if text.strip():
                    pages.is_fresh = False
                    found.is_bold = found.is_bold and is_on(styles.of_run(run, style, "rPr/b"))
    return found


def within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost of these, through links, content controls and insertions but not deletions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in UNPRINTED:
            yield from within(child, *tags)


def _text(child: Element, found: Printed, pages: Pages) -> str:
    name = child.tag.removeprefix(W)
    if name == "t" or child.tag == MATH_TEXT:
        return child.text or ""
    if name == "sym":
        code = child.get(f"{W}char", "")[-2:]
        signs = {f"{ord(letter):02X}": sign for letter, sign in SYMBOL_FONT.items()}
        return signs.get(code.upper(), " ") if child.get(f"{W}font") == "Symbol" else " "
    if name == "lastRenderedPageBreak" or child.get(f"{W}type") == "page":
        pages.turn(is_forced=name == "br")
    elif name in ("footnoteReference", "endnoteReference"):
        found.notes.append((name.removesuffix("Reference"), child.get(f"{W}id")))
    elif name != "rPr":
        found.boxes += within(child, f"{W}txbxContent")
    return SIGNS.get(child.tag, "")


def _as_drawn(text: str, run: Element, styles: Styles, style: str | None) -> str:
    if run.find(f"{W}rPr/{W}rFonts[@{W}ascii='Symbol']") is not None:
        return in_symbol_font(text)
    return raised(text) if styles.of_run(run, style, "rPr/vertAlign") == "superscript" else text
