"""Puts a page's lines in reading order, column by column."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from nexus.readers.documents.numbering import opening
from nexus.readers.documents.pdf.lines import Item, Line, Table
from nexus.readers.tables.pdf_text import in_lines

CANDIDATES = 6
PROSE_WORDS = 4
PROSE_LINES = 3

Flow = list[Item]


def flows(items: Sequence[Item]) -> list[Flow]:
    """Each stretch that is read from the top down. One that is not in columns is a single flow."""
    for x in _gutters(items):
        for start, end in _clear_stretches(items, x):
            left, right = _sides(items[start:end], x)
            if _are_side_headings(left, right):
                middle = list(_interleaved(left, right))
            elif _are_columns(left, right):
                middle = [*flows(left), *flows(right)]
            else:
                continue
            return [*flows(items[:start]), *middle, *flows(items[end:])]
    return [list(items)] if items else []


def _spans(item: Item) -> list[tuple[float, float]]:
    return (
        [(item.left, item.right)] if isinstance(item, Table) else [(run.left, run.right) for run in item.runs]
    )


def _gutters(items: Sequence[Item]) -> list[float]:
    """Just left of where runs often start, away from the margins."""
    if len(items) < 2:
        return []
    left, right = _extent(items)
    starts = Counter(round(start) for item in items for start, _ in _spans(item))
    inner = [x for x, _ in starts.most_common() if 0.12 < (x - left) / (right - left + 1) < 0.75]
    beside = [item.cells[1].left for item in items if isinstance(item, Line) and _has_side_heading(item)]
    return sorted({x - 2 for x in (*inner[:CANDIDATES], *map(round, beside[:CANDIDATES]))})


def _has_side_heading(line: Line) -> bool:
    return line.words[0].bold and not line.is_bold and len(line.cells) > 1 and bool(opening(line.text))


def _clear_stretches(items: Sequence[Item], x: float) -> Iterator[tuple[int, int]]:
    crosses = [any(left < x < right for left, right in _spans(item)) for item in items]
    for is_crossed, group in groupby(range(len(items)), key=crosses.__getitem__):
        places = list(group)
        if not is_crossed and len(places) > 1:
            yield places[0], _end(items, places[0], places[-1] + 1, x)


def _end(items: Sequence[Item], start: int, end: int, x: float) -> int:
    """A short heading under both columns belongs to what follows."""
    last, before = items[end - 1], items[end - 2]
    if end == len(items) or end - start < 3 or isinstance(last, Table) or last.right > x:
        return end
    return end - (last.baseline - before.baseline > 1.8 * last.size_pt and last.is_bold)


def _sides(items: Sequence[Item], x: float) -> tuple[Flow, Flow]:
    """Lines are formed afresh, since those of two columns need not be level."""
    if all(item.left >= x for item in items) or all(item.right <= x for item in items):
        return [], []

    def side(is_left: bool) -> Flow:
        words = [w for item in items if isinstance(item, Line) for w in item.words if (w.left < x) == is_left]
        tables = [item for item in items if isinstance(item, Table) and (item.left < x) == is_left]
        found: Flow = [*tables, *map(Line, in_lines(words))]
        return sorted(found, key=lambda item: item.baseline)

    return side(True), side(False)


def _extent(items: Sequence[Item]) -> tuple[float, float]:
    return min(item.left for item in items), max(item.right for item in items)


def _prose(side: Flow) -> int:
    """How many lines are words that fill the column, or its first part where it holds two more."""
    left, right = _extent(side)
    lines = [item.cells[0] for item in side if isinstance(item, Line)]
    worded = [run for run in lines if sum(word.isalpha() for word in run.text.split()) >= PROSE_WORDS - 1]
    return sum(
        len(run.text.split()) >= PROSE_WORDS and run.right - run.left > 0.4 * (right - left) for run in worded
    )


def _are_columns(left: Flow, right: Flow) -> bool:
    """Columns of text are about as wide as each other, and do not keep step as those of a table do."""
    if not left or not right:
        return False
    (start, left_end), (right_start, end) = _extent(left), _extent(right)
    fewer, more = sorted((_prose(left), _prose(right)))
    left_pt, right_pt = right_start - start, end - right_start
    if (
        more < PROSE_LINES
        or left_pt < 0.45 * right_pt
        or right_start - left_end < 5
        or _keep_step(left, right)
    ):
        return False
    is_apart = any(isinstance(item, Table) for item in (*left, *right)) or not _are_level(left, right)
    if right_pt > 0.6 * left_pt:
        return is_apart or fewer > 1 or (fewer == 1 and _runs_on(left))
    return is_apart and _runs_on(left) and 2 * len(_starts(left)) < len(right)


def _starts(side: Flow) -> list[Line]:
    """The lines that open a paragraph or a cell."""
    lines = [item for item in side if isinstance(item, Line)]
    return lines[:1] + [
        b
        for a, b in pairwise(lines)
        if b.baseline - a.baseline > 1.55 * b.size_pt and not b.text[0].islower()
    ]


def _keep_step(left: Flow, right: Flow) -> bool:
    a, b = _starts(left), _starts(right)
    is_brief = len(left) + len(right) < 4 * (len(a) + len(b))
    return (
        len(a) == len(b) > 2
        and is_brief
        and _are_level(a, b)
        and all(abs(x.baseline - y.baseline) < 1 for x, y in zip(a, b, strict=True))
    )


def _are_level(left: Sequence[Item], right: Sequence[Item]) -> bool:
    fewer, more = sorted((left, right), key=len)
    return sum(any(abs(a.baseline - b.baseline) < 1 for b in more) for a in fewer) >= 0.7 * len(fewer)


def _runs_on(side: Flow) -> bool:
    return sum(isinstance(item, Line) and item.text[0].islower() for item in side) * 2 >= len(side)


def _are_side_headings(left: Flow, right: Flow) -> bool:
    """Contracts set numbered headings in the margin, beside their clauses."""
    heads = [item for item in left if isinstance(item, Line) and item.is_bold]
    if len(heads) < len(left) or not any(len(head.words) > 1 and opening(head.text) for head in heads):
        return False
    return any(
        isinstance(item, Line) and len(item.words) > PROSE_WORDS and opening(item.text) for item in right
    )


def _interleaved(left: Flow, right: Flow) -> Iterator[Flow]:
    heads: list[Flow] = []
    for line in left:
        if not heads or (isinstance(line, Line) and opening(line.text)):
            heads.append([])
        heads[-1].append(line)
    for head in heads:
        above = [item for item in right if item.baseline < head[0].baseline - 4]
        right = right[len(above) :]
        yield from filter(None, (above, head))
    yield from filter(None, (right,))
