"""A capable model's suggestions for the lines that the matcher left to review."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from nexus.domain.estimating.match import Candidate, Certainty, Match, Suggestion
from nexus.domain.record import Record
from nexus.models.messages import Purpose, estimate_tokens
from nexus.models.structured import NoUsableAnswer
from tools.context import Adviser

MAX_LINES = 200
MAX_BATCH_TOKENS = 3_000
MAX_WORDING_CHARS = 600


class Pick(Record):
    line: int
    candidate: int
    reason: str = Field(max_length=200)


class Picks(Record):
    """Only the lines that one candidate clearly fits."""

    picks: list[Pick]


def with_suggestions(matches: Sequence[Match], adviser: Adviser) -> tuple[Match, ...]:
    """Lines that ask for the same thing are asked about once."""
    unsure = {m.fingerprint: m for m in matches if m.certainty == Certainty.REVIEW and _fitting(m)}
    room_tokens = min(MAX_BATCH_TOKENS, adviser.room_tokens(Purpose.GENERAL) // 2)
    suggested: dict[str, Suggestion] = {}
    for batch in _batches([*unsure.values()][:MAX_LINES], room_tokens):
        question = "\n".join(_question(number, match) for number, match in enumerate(batch, 1))
        try:
            picks = adviser.ask(question, Picks, Purpose.GENERAL).picks
        except NoUsableAnswer:
            continue
        suggested.update(_verified(batch, picks))
    return tuple(
        match.model_copy(update={"suggestion": suggested.get(match.fingerprint)})
        if match.certainty == Certainty.REVIEW
        else match
        for match in matches
    )


def _fitting(match: Match) -> list[Candidate]:
    return [candidate for candidate in match.candidates if not candidate.conflicts]


def _question(number: int, match: Match) -> str:
    options = (f"  {n}) {c.product.item.description[:200]}" for n, c in enumerate(_fitting(match), 1))
    wording = (
        match.wording if len(match.wording) <= MAX_WORDING_CHARS else f"…{match.wording[-MAX_WORDING_CHARS:]}"
    )
    return "\n".join([f"Line {number}: {wording}", *options])


def _batches(matches: Sequence[Match], room_tokens: int) -> Iterator[list[Match]]:
    batch: list[Match] = []
    used = 0
    for match in matches:
        tokens = estimate_tokens(_question(0, match))
        if batch and used + tokens > room_tokens:
            yield batch
            batch, used = [], 0
        batch.append(match)
        used += tokens
    if batch:
        yield batch


def _verified(batch: Sequence[Match], picks: Sequence[Pick]) -> Iterator[tuple[str, Suggestion]]:
    """A pick counts only if it names a candidate that was offered."""
    offered = {
        (line, number): (match, candidate.product.item)
        for line, match in enumerate(batch, 1)
        for number, candidate in enumerate(_fitting(match), 1)
    }
    for pick in picks:
        if found := offered.get((pick.line, pick.candidate)):
            match, item = found
            yield match.fingerprint, Suggestion(supplier=item.supplier, code=item.code, reason=pick.reason)
