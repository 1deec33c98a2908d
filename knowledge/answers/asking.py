"""From a question to a cited answer, or to "not found"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from knowledge.answers.answer import Answer, not_found
from knowledge.answers.composing import Supported, compose
from knowledge.answers.evidence import Evidence
from knowledge.answers.extract import extract
from knowledge.answers.writing import Writer, write
from knowledge.search import Found, Library, likelihood
from knowledge.upkeep import staleness
from nexus.domain.knowledge.bases import Base
from nexus.domain.knowledge.query import Query
from nexus.errors import NexusError, NotFound
from nexus.store.catalogue import load_edition
from nexus.store.workspace import Workspace

_DEPTH = 8
_ODDS_SPREAD = 3
_ABOUT_A_PRICE = re.compile(r"(?i)\b(?:prices?|costs?|how much|pay)\b")
_GOES_ON = "The clause goes on. Open the source for the rest."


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
        excerpts = extract(self.library, query, retrieved)
        if not excerpts:
            return not_found(len(retrieved))
        best, are_several = excerpts[0], len(excerpts) > 1
        claims = [
            Supported(f"{e.citations[0].place}: " * are_several + e.about(query.topical), e) for e in excerpts
        ]
        answer = compose(
            self.library, query, claims, likelihood(best.log_odds / _ODDS_SPREAD), len(retrieved)
        )
        is_cited = best.found.candidate.is_cited_clause
        goes_on = not query.item and (best.cuts_a_list or (is_cited and best.leaves_out(query.clauses)))
        return answer.model_copy(update={"warnings": (_GOES_ON,) if goes_on else ()})

    def _written(self, question: str, query: Query, retrieved: Sequence[Found], writer: Writer) -> Answer:
        if not any(map(Evidence(self.library, query).is_about, retrieved)):
            return not_found(len(retrieved))
        try:
            draft, claims = write(writer, question, retrieved)
        except NexusError as error:
            why = f"{error} The model was not used."
            return self._quoted(query, retrieved).model_copy(update={"warnings": (why,)})
        if not claims:
            return not_found(len(retrieved))
        doubt = draft.requires_human_approval and "The model asks that a person check this answer."
        answer = compose(self.library, query, claims, draft.confidence, len(retrieved))
        return answer.model_copy(update={"written": True, "warnings": (doubt,) if doubt else ()})
