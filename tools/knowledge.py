"""An agent's way to the knowledge base (BR-004)."""

from pydantic import Field

from knowledge.answers.answer import Answer, not_found
from nexus.domain.knowledge.bases import Base
from nexus.domain.record import Record
from nexus.errors import NotFound
from nexus.store.artifacts import ArtifactKind
from tools.context import Call
from tools.tool import Report, Tool

ANSWER = ArtifactKind("answer", Answer)


class Question(Record):
    question: str = Field(min_length=1, max_length=500)


def ask_knowledge(*bases: Base) -> Tool[Question, Answer]:
    """The spec names the bases, so that a model cannot reach one that its agent has no business in."""

    def ask(call: Call, arguments: Question) -> tuple[Answer, Report]:
        from knowledge.answers.asking import Desk

        try:
            desk = Desk.open(call.context.workspace, call.context.run.tenant_id, bases)
        except NotFound as empty:
            return not_found(0), Report(summary=str(empty), confidence=0)
        answer = desk.ask(arguments.question, call.adviser)
        sources = dict.fromkeys(f"Source: {cited.place} ({cited.date})" for cited in answer.citations)
        summary = "\n".join((answer.answer, *sources, *answer.warnings))
        return answer, Report(summary=summary, confidence=answer.confidence)

    # The time allows for a first download of the models.
    return Tool(
        "ask_knowledge", f"Ask the firm's {' and '.join(bases)}.", Question, ANSWER, ask, timeout_s=600
    )
