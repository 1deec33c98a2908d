"""Where two titles say different things in the same place.

Shops leave out different words, so what a title lacks proves little. But `8 port` beside `5 port`, or
`W155/B` beside `W155/R`, marks a sister product, which every measure of likeness ranks high.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_TITLE_PIECES = 40
"""What follows is sales talk, and comparing it costs the square of its length."""
_SUFFIX_LETTERS = 2
_STOCK_CODE_DIGITS = 5
_WORD_WEIGHT = 0.5
"""Another word may be a synonym. Another number is not."""


class _Place(NamedTuple):
    before: str
    piece: str
    after: str


def substitutions(wanted: Sequence[str], offered: Sequence[str]) -> float:
    """How many of the pieces of `wanted` have been replaced in `offered`."""
    wanted, offered = wanted[:_TITLE_PIECES], offered[:_TITLE_PIECES]
    theirs = list(_unshared(offered, wanted))
    return sum(
        max((_clash(ours, other) for other in theirs), default=0) for ours in _unshared(wanted, offered)
    )


def _unshared(pieces: Sequence[str], others: Sequence[str]) -> Iterator[_Place]:
    known = set(others)
    places = map(_Place, ["", *pieces], pieces, [*pieces[1:], ""])
    return (place for place in places if place.piece not in known)


def _clash(ours: _Place, theirs: _Place) -> float:
    before, after = ours.before == theirs.before, ours.after == theirs.after
    is_number = ours.piece[0].isdigit()
    if is_number and ours.before and theirs.before:
        # One shop's RXV673 is another's RX-V673.
        before = ours.before.endswith(theirs.before) or theirs.before.endswith(ours.before)
    if not ((before and ours.before) or (after and ours.after)) or is_number != theirs.piece[0].isdigit():
        return 0
    short, long = sorted((ours.piece, theirs.piece), key=len)
    if is_number:
        # 8 megapixels is 8.1 rounded, and a long number is each shop's own stock code.
        return not long.startswith(f"{short}.") and len(long) < _STOCK_CODE_DIGITS
    if short[0] == long[0] and _is_within(short, long):
        return 0
    if before and ours.before[:1].isdigit() and len(long) <= _SUFFIX_LETTERS:
        return 1
    return _WORD_WEIGHT if before and after else 0


def _is_within(short: str, long: str) -> bool:
    """As `dlx` is within `deluxe`."""
    letters = iter(long)
    return all(letter in letters for letter in short)
