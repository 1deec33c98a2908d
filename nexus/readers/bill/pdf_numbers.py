"""Keeps a PDF's item numbers in their own column when they are set hard against the description."""

import re
from collections import defaultdict
from collections.abc import Sequence

from nexus.readers.bill.words import header_finder
from nexus.readers.tables.pdf_columns import runs
from nexus.readers.tables.pdf_text import Page, Word

NUMBER = re.compile(r"[A-Z]{0,3}[./-]?\d{1,4}(?:[./-]\d{1,3})*[a-z.]?|[A-Z]|\(?[a-z]{1,3}\)")
ORDINARY_SPACE_EM = 0.36
Line = list[Word]


def runs_with_numbers_apart(page: Page) -> list[Line]:
    """Each line's runs. The "16" of "16 mm cable" is no item number, as no column starts at its "mm"."""
    finder = header_finder()
    numbered: dict[int, list[Line]] = defaultdict(list)
    starts = []
    for line in page.lines:
        is_header = len(line) > 2 and "description" in finder.tags(line[1].text)
        if len(line) > 1 and (
            NUMBER.fullmatch(line[0].text) or (is_header and "item" in finder.tags(line[0].text))
        ):
            numbered[round(line[1].left)].append(line)
        starts.append(line[1 if is_header else 0].left)
    apart = {line[0] for group in numbered.values() if _is_column(group, starts) for line in group}
    return [[line[0], *runs(line[1:], page)] if line[0] in apart else runs(line, page) for line in page.lines]


def past_numbers(cut: float, next_label_left: float, body: Sequence[Line]) -> float:
    """Where the item column ends. Numbers set to its right stand beyond the end of its label."""
    firsts = [line[0] for line in body if len(line) > 1 and NUMBER.fullmatch(line[0].text)]
    texts = [
        run.left for line in body for run in line[:2] if run.left > cut and not NUMBER.fullmatch(run.text)
    ]
    limit = min([next_label_left + 1, *texts])
    return max([cut, *(number.right for number in firsts if number.right <= limit)])


def _is_column(group: Sequence[Line], starts: Sequence[float]) -> bool:
    number, text = group[0][:2]
    is_edge = any(abs(start - text.left) < 0.5 for start in starts)
    is_ragged = any(abs(line[0].left - number.left) > 1 for line in group)
    is_spaced = text.left - number.right > ORDINARY_SPACE_EM * text.size_pt
    return is_edge or (len(group) > 1 and (is_ragged or is_spaced))
