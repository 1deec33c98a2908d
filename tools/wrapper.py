"""The one way to call a tool: validation, dry run, timeout, retry, idempotency and audit."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import select
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from nexus.digest import digest
from nexus.domain.record import Record
from nexus.errors import NexusError, Unavailable
from nexus.governance.journal import Acting
from nexus.store.tables import tool_effects
from tools.arguments import validate
from tools.context import Adviser, Call, RunContext
from tools.tool import Tool, ToolResult

T = TypeVar("T")

MAX_RETRIES = 3
FIRST_BACK_OFF_S = 0.5


class ToolTimedOut(NexusError):
    """Not retried here: a thread cannot be stopped, so the first attempt may still be at work."""


@dataclass(frozen=True)
class ToolWrapper:
    context: RunContext
    agent: Acting
    adviser: Adviser | None = None

    def call(self, tool: Tool[Any, Any], given: dict[str, Any]) -> ToolResult:
        journal, began = self.context.journal, time.monotonic()
        self.context.budget.step()
        journal.ensure_live()
        entry = journal.entry(self.agent, f"tool.call:{tool.name}", input_hash=digest(repr(given)))
        try:
            result = self._once(tool, validate(tool.arguments, given, self.context))
        except Exception as error:
            journal.record(self.agent, entry, began, f"{tool.name}: {error}", outcome=type(error).__name__)
            raise
        report, sha256 = result.report, self.context.artifacts.file(result.artifact).sha256
        message = f"{tool.name}: {report.summary}"
        journal.record(self.agent, entry, began, message, confidence=report.confidence, output_hash=sha256)
        return result

    def _once(self, tool: Tool[Any, Any], arguments: Record) -> ToolResult:
        """A side effect's result is kept under its key. The tool is given the key too, against a crash."""
        run, workspace = self.context.run, self.context.workspace
        key = digest([run.id, run.revision, tool.name, arguments])
        if tool.rehearse is None:
            return self._perform(tool, arguments, key)
        with workspace.read() as connection:
            kept = connection.scalar(select(tool_effects.c.result).filter_by(idempotency_key=key))
        if kept is not None:
            return ToolResult.model_validate(kept)
        result = self._perform(tool, arguments, key)
        with workspace.write() as connection:
            row = {"idempotency_key": key, "run_id": run.id, "result": result.model_dump(mode="json")}
            connection.execute(tool_effects.insert(), row)
        return result

    def _perform(self, tool: Tool[Any, Any], arguments: Record, key: str) -> ToolResult:
        work = tool.rehearse if tool.rehearse and self.context.run.dry_run else tool.run
        call = Call(self.context, key, self.adviser)
        retrying = Retrying(
            retry=retry_if_exception_type(Unavailable),
            stop=stop_after_attempt(1 + MAX_RETRIES),
            wait=wait_exponential(multiplier=FIRST_BACK_OFF_S),
            sleep=self.context.budget.sleep,
            reraise=True,
        )
        value, report = retrying(self._in_time, tool, lambda: work(call, arguments))
        if not isinstance(value, tool.produces.model):
            raise TypeError(f"{tool.name} must return a {tool.produces.model.__name__}")
        return ToolResult(artifact=self.context.artifacts.put(tool.produces, value), report=report)

    def _in_time(self, tool: Tool[Any, Any], work: Callable[[], T]) -> T:
        outcome: Future[T] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        # A daemon, unlike a pool's thread, does not keep the process alive if it hangs.
        threading.Thread(target=attempt, name=tool.name, daemon=True).start()
        finished, _ = wait([outcome], timeout=min(tool.timeout_s, self.context.budget.seconds_left))
        self.context.budget.check()
        if not finished:
            raise ToolTimedOut(f"{tool.name} did not finish in {tool.timeout_s:g} s.")
        return outcome.result()
