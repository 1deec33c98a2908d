"""Puts an answer together from claims that are the source's own words, or were checked against them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.answers.answer import Answer
from knowledge.answers.passage import Passage
from knowledge.answers.second_source import Witness, cross_check
from knowledge.search import Library
from nexus.domain.knowledge.agreement import SecondSource
from nexus.domain.knowledge.bases import Base
from nexus.domain.knowledge.query import Query

_DISPUTED = 0.5
"""The most confidence that an answer keeps when another source contradicts it."""

_SCANNED = "This was read from a picture by OCR, so check its figures on the page."


@dataclass(frozen=True)
class Supported:
    text: str
    passage: Passage


def compose(
    library: Library, query: Query, claims: Sequence[Supported], confidence: float, retrieved: int
) -> Answer:
    lines, passages = list[str](), list[Passage]()
    for claim in claims:
        notes = [note for note in claim.passage.qualifiers() if note not in passages]
        passages += [claim.passage, *notes]
        text = _unmarked("\n".join((claim.text, *(note.text for note in notes))))
        lines.append(f"{text} [VERIFIED: {claim.passage.citations[0].place}]" if _rules(claim) else text)
    if any(passage.is_scanned for passage in passages):
        lines.append(_SCANNED)

    verdict = None
    if ruled := [claim.passage for claim in claims if _rules(claim)]:
        heard = filter(None, (cross_check(library, query, passage) for passage in ruled))
        witness = min(heard, key=lambda each: each.verdict is SecondSource.AGREES, default=None)
        verdict = witness.verdict if witness else SecondSource.LACKING
        lines.append(_testimony(witness, ruled[0]) if witness else "A second source is lacking.")
        passages += [witness] if witness else []
    return Answer(
        answered=True,
        answer="\n".join(lines),
        confidence=round(min(confidence, _DISPUTED if verdict is SecondSource.CONFLICTS else 1), 3),
        citations=tuple(dict.fromkeys(cited for passage in passages for cited in passage.citations)),
        second_source=verdict,
        retrieved=retrieved,
    )


def _rules(claim: Supported) -> bool:
    return claim.passage.found.candidate.shelf.store.base is Base.STANDARDS


def _testimony(witness: Witness, first: Passage) -> str:
    place, ours, theirs = witness.citations[0].place, first.found.document.dated, witness.found.document.dated
    if witness.verdict is SecondSource.CONFLICTS and ours != theirs:
        place += f"; {'newer' if theirs > ours else 'older'}, of {theirs}"
    return f"A second source {witness.verdict} ({place}): {_unmarked(witness.text)}"


def _unmarked(text: str) -> str:
    """A document must not be able to vouch for itself."""
    return re.sub(r"(?i)\[\s*verified", "[marked in the source as checked", text)
