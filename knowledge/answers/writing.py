"""An answer that a capable model writes, and that code then checks claim by claim."""

from collections.abc import Sequence
from typing import Protocol, Self, TypeVar

from pydantic import BaseModel, Field, model_validator

from knowledge.answers.composing import Supported
from knowledge.answers.passage import Passage
from knowledge.search import Found
from nexus.domain.knowledge.chunk import written
from nexus.domain.knowledge.claims import Unsupported, support_for
from nexus.domain.record import Record
from nexus.models.messages import Purpose, estimate_tokens

M = TypeVar("M", bound=BaseModel)

LEAST_SOURCES, MOST_SOURCES = 3, 6


class Writer(Protocol):
    def room_tokens(self, purpose: Purpose) -> int: ...

    def ask(self, question: str, shape: type[M], purpose: Purpose) -> M: ...


class Claim(Record):
    text: str = Field(min_length=1, max_length=400, description="One sentence of the answer.")
    source: int
    quote: str = Field(
        max_length=1_500, description="The source's sentence or row that proves it, word for word."
    )


class Draft(Record):
    claims: list[Claim] = Field(max_length=5)
    confidence: float = Field(ge=0, le=1)
    requires_human_approval: bool = False
    escalation_reason: str | None = Field(None, max_length=400)


def write(writer: Writer, question: str, retrieved: Sequence[Found]) -> tuple[Draft, list[Supported]]:
    """A draft that fails the check goes back to the model with the reason."""
    sources, task = _fitted(question, retrieved, writer.room_tokens(Purpose.GENERAL) * 2 // 3)

    def supported(claim: Claim) -> Supported:
        if not 1 <= claim.source <= len(sources):
            raise Unsupported(f"there is no source {claim.source}")
        found = sources[claim.source - 1]
        said = support_for(claim.text, claim.quote, found.chunk, found.document.naming, question)
        return Supported(" ".join(claim.text.split()), Passage(found, said))

    class CitedAnswer(Draft):
        """Only what the sources say, with their own figures. Give no claims if they do not answer."""

        @model_validator(mode="after")
        def _is_supported(self) -> Self:
            for claim in self.claims:
                supported(claim)
            return self

    draft = writer.ask(task, CitedAnswer, Purpose.GENERAL)
    return draft, list(map(supported, draft.claims))


def _fitted(question: str, retrieved: Sequence[Found], room_tokens: int) -> tuple[Sequence[Found], str]:
    """Whole chunks where the model has room, else the best part of each, and then fewer of them (BR-007)."""
    for count, is_whole in ((MOST_SOURCES, True), (MOST_SOURCES, False), (LEAST_SOURCES, False)):
        shown = (_shown(number, found, is_whole) for number, found in enumerate(retrieved[:count], 1))
        task = "\n".join((*shown, f"Question: {question}"))
        if estimate_tokens(task) <= room_tokens:
            break
    return retrieved[:count], task


def _shown(number: int, found: Found, is_whole: bool) -> str:
    chunk = found.chunk
    where = " > ".join((found.document.title or found.document.name, *chunk.headings[-2:]))[:300]
    text = chunk.text if is_whole else written(chunk.windows[found.window])
    body = f"{where}\n{text}".replace("</source", "< /source")
    return f'<source number="{number}">\n{body}\n</source>'
