"""The text of a PDF as lines of placed words, and its ruling."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import cos, hypot, pi, sin
from typing import NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from nexus.errors import BadInput
from nexus.readers import limits

SHORTEST_RULE_PT = 6
LOGO_SHARE = 0.15
ITALIC_FLAG = 1 << 6


class Word(NamedTuple):
    """Positions are in points, with `baseline` growing down the page."""

    text: str
    left: float
    right: float
    baseline: float
    size_pt: float
    bold: bool
    italic: bool


class Rule(NamedTuple):
    """A straight line: where it lies on one axis, and its ends on the other."""

    at: float
    start: float
    end: float


@dataclass(frozen=True)
class Page:
    number: int
    lines: list[list[Word]]
    across: list[Rule]
    down: list[Rule]
    has_pictures: bool
    """Whether pictures cover more of it than a logo would."""


def read_pages(content: bytes, source: str) -> list[Page]:
    try:
        with pdfium.PdfDocument(content) as document:
            limits.within(len(document), limits.PAGES, "pages", source)
            return [_page(page, number) for number, page in enumerate(document, 1)]
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise BadInput(f"{source} is protected by a password. Save a copy without one.") from error
        raise BadInput(f"{source} is damaged and cannot be read as a PDF. Ask for it again.") from error


class _Frame:
    """Turns a page whose text runs sideways upright."""

    def __init__(self, text: pdfium.PdfTextPage) -> None:
        sample = range(0, text.count_chars(), 25)
        turns = [round(raw.FPDFText_GetCharAngle(text, index) / (pi / 2)) % 4 for index in sample]
        self.turns = max(range(4), key=turns.count)
        self._cos, self._sin = round(cos(self.turns * pi / 2)), round(sin(self.turns * pi / 2))

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self._cos - y * self._sin, -(x * self._sin + y * self._cos)


def _page(page: pdfium.PdfPage, number: int) -> Page:
    text = page.get_textpage()
    frame = _Frame(text)
    across, down, pictured = [], [], 0.0
    for shape in page.get_objects(filter=(raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)):
        if shape.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = shape.get_bounds()
            pictured += (right - left) * (top - bottom)
            continue
        for (x1, y1), (x2, y2) in _strokes(shape, frame):
            if abs(y1 - y2) < 1 and abs(x1 - x2) > SHORTEST_RULE_PT:
                across.append(Rule(y1, min(x1, x2), max(x1, x2)))
            elif abs(x1 - x2) < 1 and abs(y1 - y2) > SHORTEST_RULE_PT:
                down.append(Rule(x1, min(y1, y2), max(y1, y2)))
    lines = _lines(list(_words(text, frame)))
    has_pictures = pictured > LOGO_SHARE * page.get_width() * page.get_height()
    page.close()
    return Page(number, lines, sorted(across), down, has_pictures)


def _strokes(
    shape: pdfium.PdfObject, frame: _Frame
) -> Iterator[tuple[tuple[float, float], tuple[float, float]]]:
    matrix = shape.get_matrix()
    x, y = ctypes.c_float(), ctypes.c_float()
    points = []
    for index in range(raw.FPDFPath_CountSegments(shape)):
        segment = raw.FPDFPath_GetPathSegment(shape, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        is_drawn = raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO
        points.append((frame.point(*matrix.on_point(x.value, y.value)), is_drawn))
    return ((start, end) for (start, _), (end, is_drawn) in pairwise(points) if is_drawn)


def _words(page_text: pdfium.PdfTextPage, frame: _Frame) -> Iterator[Word]:
    text, box = page_text.raw, raw.FS_RECTF()
    letters, first, left, right = "", 0, 0.0, 0.0
    for index in range(page_text.count_chars()):
        letter = chr(raw.FPDFText_GetUnicode(text, index))
        # PDFium marks a hyphen at the end of a line with a control code.
        letter = "-" if letter in "\x02\ufffe" else letter
        if not letter.isprintable() or letter.isspace():
            if letters:
                yield _word(text, frame, letters, first, left, right)
            letters = ""
            continue
        raw.FPDFText_GetLooseCharBox(text, index, box)
        start, end = sorted((frame.point(box.left, box.top)[0], frame.point(box.right, box.bottom)[0]))
        if letters and not left - 1 <= start <= right + 2:
            yield _word(text, frame, letters, first, left, right)
            letters = ""
        if not letters:
            first, left = index, start
        letters, right = letters + letter, end
    if letters:
        yield _word(text, frame, letters, first, left, right)


def _word(text: object, frame: _Frame, letters: str, first: int, left: float, right: float) -> Word:
    x, y, flags, matrix = ctypes.c_double(), ctypes.c_double(), ctypes.c_int(), raw.FS_MATRIX()
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetCharOrigin(text, first, x, y)
    raw.FPDFText_GetMatrix(text, first, matrix)
    raw.FPDFText_GetFontInfo(text, first, name, len(name), flags)
    font = name.value.lower()
    size_pt = raw.FPDFText_GetFontSize(text, first) * hypot(matrix.c, matrix.d)
    is_italic = b"italic" in font or b"oblique" in font or bool(flags.value & ITALIC_FLAG)
    return Word(letters, left, right, frame.point(x.value, y.value)[1], size_pt, b"bold" in font, is_italic)


def _lines(words: list[Word]) -> list[list[Word]]:
    """Words at nearly one height are a line, unless they overprint, as the text of a clipped cell does."""
    lines: list[list[Word]] = []
    for _, group in groupby(
        sorted(words, key=lambda word: word.baseline), key=lambda word: round(word.baseline, 1)
    ):
        level = list(group)
        line = lines[-1] if lines else []
        is_near = line and level[0].baseline - line[0].baseline < 0.45 * max(
            level[0].size_pt, line[0].size_pt
        )
        if is_near and not any(a.left + 1 < b.right and b.left + 1 < a.right for a in level for b in line):
            line += level
        else:
            lines.append(level)
    return [sorted(line, key=lambda word: word.left) for line in lines]
