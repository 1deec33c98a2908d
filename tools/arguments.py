"""A tool's arguments: what a model is offered, and the check of what it gives (BR-003)."""

from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import ValidationError

from nexus.domain.record import Record
from nexus.errors import NexusError, explain
from nexus.models.schemas import lean
from tools.context import RunContext
from tools.tool import Prose, Ref

A = TypeVar("A", bound=Record)


class ToolValidationFailed(NexusError):
    """The model's mistake. It goes back to the model, to correct."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"ToolValidationFailed: {problem}")


def schema(model: type[Record], context: RunContext, *, prose: bool) -> dict[str, Any]:
    """References are offered as enums of those that exist."""
    offered = lean(model.model_json_schema())
    offered.pop("description", None)
    for name, refs in _references(model, context):
        offered["properties"][name] = {"type": "string", "enum": refs}
    if not prose:
        for name, field in model.model_fields.items():
            if Prose in field.metadata:
                del offered["properties"][name]
    return offered


def parse(model: type[A], given: object) -> A:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise ToolValidationFailed(explain(error)) from error


def validate(model: type[A], given: object, context: RunContext) -> A:
    arguments = parse(model, given)
    for name, refs in _references(model, context):
        if getattr(arguments, name) not in refs:
            raise ToolValidationFailed(f"{name}: this run made no such artifact. Use {' or '.join(refs)}.")
    return arguments


def by_the_book(model: type[Record], context: RunContext) -> dict[str, str]:
    """The arguments that the playbook gives: the one reference of each kind."""
    return {name: refs[-1] for name, refs in _references(model, context)}


def _references(model: type[Record], context: RunContext) -> Iterator[tuple[str, list[str]]]:
    for name, field in model.model_fields.items():
        for mark in field.metadata:
            if isinstance(mark, Ref):
                yield name, context.refs(mark.kind)
