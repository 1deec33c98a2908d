"""Takes running headers, footers, page numbers and watermarks off the pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from nexus.readers.tables.pdf_text import Page, Word, in_lines

Line = list[Word]

MARGIN_SHARE = 0.15
MOST_LINES = 6
SAME_HEIGHT_PT = 6
PAGE_NUMBER = re.compile(r"(?:page )?[-–— ]*(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–— ]*", re.IGNORECASE)


def without_margins(pages: Sequence[Page]) -> tuple[list[Page], list[str]]:
    """The pages, and what was taken off the first few."""
    pages = _without_watermarks(pages)
    seen: dict[Hashable, dict[int, float]] = defaultdict(dict)
    for page in pages:
        for line in (line for edge in _edges(page) for line in _in_margin(edge, page)):
            for key in _keys(line, page):
                seen[key][page.number] = _inset(line, page)
    fewest = 2 if len(pages) < 5 else 3
    running = [
        [line for edge in _edges(page) for line in _running(edge, page, seen, fewest)] for page in pages
    ]
    # A header that names the chapter may appear only once, but it stands where the others do.
    heights = Counter(
        h for page, lines in zip(pages, running, strict=True) for h in {_place(line, page) for line in lines}
    )
    usual = {height for height, count in heights.items() if count * 2 > len(pages) > 3}
    kept, labels = [], []
    for page, lines in zip(pages, running, strict=True):
        lines += [edge[0] for edge in _edges(page) if edge and _place(edge[0], page) in usual]
        kept.append(replace(page, lines=[line for line in page.lines if line not in lines]))
        labels += [_spaced(line) for line in lines if page.number <= 2]
    words = {word.text for lines in running for line in lines for word in line}
    return [_without_sideways_margins(page, words) for page in kept], labels


def _without_sideways_margins(page: Page, running: Container[str]) -> Page:
    """Around a table that is set sideways, the header and page number stay upright."""
    words = [word for line in page.lines for word in line]
    upright = [word for word in words if not word.is_turned]
    if len(upright) == len(words) or not upright:
        return page
    left, right = min(word.left for word in upright), max(word.right for word in upright)
    outside = {word for word in words if word.right < left or word.left > right}
    margin = {word for word in outside if word.text in running or PAGE_NUMBER.fullmatch(word.text)}
    return replace(page, lines=in_lines([word for word in words if word not in margin]))


def _without_watermarks(pages: Sequence[Page]) -> list[Page]:
    def mark(word: Word) -> tuple[str, int]:
        return word.text, round(word.size_pt)

    turned = [{mark(word) for line in page.lines for word in line if word.is_turned} for page in pages]
    counts = Counter(each for marks in turned for each in marks)
    stamps = {each for each, count in counts.items() if count > 1 and count * 2 >= len(pages)}
    return [
        replace(
            page,
            lines=in_lines(
                [
                    word
                    for line in page.lines
                    for word in line
                    if not (word.is_turned and mark(word) in stamps)
                ]
            ),
        )
        if marks & stamps
        else page
        for page, marks in zip(pages, turned, strict=True)
    ]


def _edges(page: Page) -> tuple[list[Line], list[Line]]:
    """The lines from the top down, and from the bottom up."""
    middle, reach = (page.top + page.bottom) / 2, MOST_LINES + 2
    top, bottom = page.lines[:reach], page.lines[::-1][:reach]
    return (
        top if top and top[0][0].baseline < middle else [],
        bottom if bottom and bottom[0][0].baseline > middle else [],
    )


def _inset(line: Line, page: Page) -> float:
    """From the top, or negative from the bottom."""
    return min(line[0].baseline - page.top, line[0].baseline - page.bottom, key=abs)


def _place(line: Line, page: Page) -> tuple[int, int]:
    return round(_inset(line, page)), round(line[0].size_pt)


def _in_margin(edge: Sequence[Line], page: Page) -> list[Line]:
    return [
        line
        for line in edge[:MOST_LINES]
        if abs(_inset(line, page)) < MARGIN_SHARE * (page.bottom - page.top)
    ]


def _keys(line: Line, page: Page) -> Iterator[Hashable]:
    """Its words, in any order since facing pages swap sides. Then with each number taken for the page's."""
    text = " ".join(sorted(word.text for word in line))
    yield text
    numbers = re.findall(r"\d{1,4}", text)
    shape = " ".join(sorted(re.sub(r"\d+", "#", text).split()))
    for at, number in enumerate(numbers[:12]):
        yield shape, int(number) - page.number, *sorted(numbers[:at] + numbers[at + 1 :])


def _running(
    edge: Sequence[Line], page: Page, seen: dict[Hashable, dict[int, float]], fewest: int
) -> list[Line]:
    """The outermost lines that recur and stand clear of the text, as a table's repeated header does not."""
    count = 0
    for at, line in enumerate(_in_margin(edge, page)):
        inset = _inset(line, page)
        near = range(page.number - 4, page.number + 5)
        repeats = max(
            sum(abs(seen[key][other] - inset) < SAME_HEIGHT_PT for other in near if other in seen[key])
            for key in _keys(line, page)
        )
        is_number = PAGE_NUMBER.fullmatch(" ".join(word.text for word in line))
        if (repeats < fewest and not is_number) or _is_in_table(line, page):
            break
        if _stands_clear(edge[at : at + 3]) or (is_number and repeats >= fewest):
            count = at + 1
    return list(edge[:count])


def _stands_clear(lines: Sequence[Line]) -> bool:
    own, *others = (line[0].baseline for line in lines)
    if not others:
        return True
    gap, size_pt = abs(others[0] - own), lines[0][0].size_pt
    return gap > 2.6 * size_pt or (gap > 1.6 * size_pt and gap > 1.2 * abs(others[-1] - others[0]))


def _is_in_table(line: Line, page: Page) -> bool:
    """Whether an upright rule beside it carries on, cell by cell, into the body of the page."""
    y, margin = line[0].baseline, MARGIN_SHARE * (page.bottom - page.top)
    for rule in page.down:
        if rule.start <= y <= rule.end and line[0].left < rule.at < line[-1].right:
            start, end = rule.start, rule.end
            chain = sorted((other.start, other.end) for other in page.down if abs(other.at - rule.at) < 1)
            for low, high in (*chain, *reversed(chain)):
                if low <= end + 2 and high >= start - 2:
                    start, end = min(start, low), max(end, high)
            return end > page.top + 1.3 * margin and start < page.bottom - 1.3 * margin
    return False


def _spaced(line: Line) -> str:
    """With a bar between parts that are set apart."""
    gaps = (" | " if after.left - word.right > word.size_pt else " " for word, after in pairwise(line))
    return line[0].text + "".join(gap + word.text for gap, word in zip(gaps, line[1:], strict=True))
