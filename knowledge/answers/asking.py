"""From a question to a cited answer, or to "not found"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from knowledge.answers.answer import Answer, Citation, not_found
from knowledge.answers.evidence import Evidence
from knowledge.answers.extract import excerpts
from knowledge.answers.second_source import cross_check
from knowledge.answers.writing import Supported, Writer, write
from knowledge.search import Found, Library, likelihood
from knowledge.upkeep import staleness
from nexus.domain.knowledge.agreement import SecondSource
from nexus.domain.knowledge.bases import Base
from nexus.domain.knowledge.query import Query
from nexus.domain.knowledge.statements import Statement, as_read, quotations
from nexus.errors import NexusError, NotFound
from nexus.store.catalogue import load_edition
from nexus.store.workspace import Workspace

_DEPTH = 8
_ODDS_SPREAD = 3
_ABOUT_A_PRICE = re.compile(r"(?i)\b(?:prices?|costs?|how much|pay)\b")
_DISPUTED = 0.5
"""The most confidence that an answer keeps when another source contradicts it."""


@dataclass(frozen=True)
class Desk:
    """Answers questions from some of a tenant's bases."""

    workspace: Workspace
    tenant: str
    library: Library
    has_catalogue: bool

    @classmethod
    def open(cls, workspace: Workspace, tenant: str, bases: Sequence[Base]) -> Self:
        library = Library.open(workspace, tenant, bases)
        with workspace.read() as connection:
            has_catalogue = Base.CATALOGUE in bases and load_edition(connection, tenant) is not None
        if not (library.shelves or has_catalogue):
            which = bases[0] if len(bases) == 1 else "knowledge"
            raise NotFound(f"The {which} base is empty. Add documents with `nexus ingest BASE PATH`.")
        return cls(workspace, tenant, library, has_catalogue)

    def ask(self, question: str, writer: Writer | None = None) -> Answer:
        """It warns of a stale base that it cites or, finding nothing, of any that it searched."""
        answer = self._ask(question, writer)
        used = [cited.base for cited in answer.citations] or [s.store.base for s in self.library.shelves]
        stale = staleness(self.workspace, self.tenant, dict.fromkeys(used))
        return answer.model_copy(update={"warnings": (*answer.warnings, *stale)})

    def _ask(self, question: str, writer: Writer | None) -> Answer:
        query, priced = self.library.query(question), None
        if self.has_catalogue and (
            query.codes or _ABOUT_A_PRICE.search(question) or not self.library.shelves
        ):
            priced = self._from_catalogue(question)
            if priced.answered and _ABOUT_A_PRICE.search(question):
                return priced
        retrieved = self.library.rerank(query, self.library.shortlist(query, _DEPTH))
        answer = (
            self._written(question, query, retrieved, writer) if writer else self._quoted(query, retrieved)
        )
        return priced if priced and not answer.answered and (priced.answered or priced.warnings) else answer

    def _from_catalogue(self, question: str) -> Answer:
        from knowledge.answers.prices import from_catalogue
        from knowledge.catalogue import Catalogue

        return from_catalogue(Catalogue.open(self.workspace, self.tenant), question)

    def _quoted(self, query: Query, retrieved: Sequence[Found]) -> Answer:
        best = next(iter(excerpts(self.library, query, retrieved)), None)
        if best is None or best.log_odds < 0:
            return not_found(len(retrieved))
        claim = Supported(best.text, best.found, best.run)
        return self._answer(query, [claim], likelihood(best.log_odds / _ODDS_SPREAD), len(retrieved))

    def _written(self, question: str, query: Query, retrieved: Sequence[Found], writer: Writer) -> Answer:
        if not any(map(Evidence(self.library, query).is_about, retrieved)):
            return not_found(len(retrieved))
        try:
            draft, claims = write(writer, question, retrieved)
        except NexusError as error:
            why = f"{error} The answer is in the source's own words instead."
            return self._quoted(query, retrieved).model_copy(update={"warnings": (why,)})
        if not claims:
            return not_found(len(retrieved))
        doubt = draft.requires_human_approval and "The model asks that a person check this answer."
        answer = self._answer(query, claims, draft.confidence, len(retrieved))
        return answer.model_copy(update={"written": True, "warnings": (doubt,) if doubt else ()})

    def _answer(self, query: Query, claims: Sequence[Supported], sureness: float, retrieved: int) -> Answer:
        """Every claim here is the source's own words, or has passed the check against them."""
        lines, citations, verdict = [], [], None
        for claim in claims:
            cited = _cite(claim.found, claim.said)
            mark = f" [VERIFIED: {cited[0].place}]" if cited[0].base is Base.STANDARDS else ""
            lines.append(_unmarked(claim.text) + mark)
            citations += [citation for citation in cited if citation not in citations]
        if ruled := [claim for claim in claims if claim.found.hit.base is Base.STANDARDS]:
            heard = filter(None, (cross_check(self.library, query, c.found, c.said) for c in ruled))
            witness = min(heard, key=lambda each: each.verdict is SecondSource.AGREES, default=None)
            verdict = witness.verdict if witness else SecondSource.LACKING
            if witness:
                citations += _cite(witness.found, [witness.statement])
                said = _unmarked(as_read([witness.statement]))
                lines.append(f"A second source {verdict} ({citations[-1].place}): {said}")
            else:
                lines.append("A second source is lacking.")
        return Answer(
            answered=True,
            answer="\n".join(lines),
            confidence=round(min(sureness, _DISPUTED if verdict is SecondSource.CONFLICTS else 1), 3),
            citations=tuple(citations),
            second_source=verdict,
            retrieved=retrieved,
        )


def _cite(found: Found, said: Sequence[Statement]) -> list[Citation]:
    hit = dict(found.hit)
    return [
        Citation(**hit | {"page": each.page, "quote": each.text}) for each in quotations(found.chunk, said)
    ]


def _unmarked(text: str) -> str:
    """A document must not be able to vouch for itself."""
    return re.sub(r"(?i)\[\s*verified", "[marked in the source as checked", text)
