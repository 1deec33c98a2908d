"""Records what a run's agents do, in the audit log and as events."""

import time
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from nexus.errors import Conflict
from nexus.governance import audit, events
from nexus.store import runs
from nexus.store.runs import Status, StoredRun
from nexus.store.workspace import Workspace

MAX_MESSAGE_CHARS = 600


@dataclass(frozen=True)
class Acting:
    """An agent, and the version of its prompt."""

    name: str
    version: str


@dataclass(frozen=True)
class Journal:
    workspace: Workspace
    run: StoredRun

    def entry(self, agent: Acting, action_type: str, **fields: Any) -> audit.Entry:
        return audit.Entry(
            timestamp=self.workspace.clock(),
            tenant_id=self.run.tenant_id,
            action_type=action_type,
            subject_id=self.run.id,
            actor_id=self.run.actor_id,
            agent_id=agent.name,
            agent_version=agent.version,
            **fields,
        )

    def record(
        self,
        agent: Acting,
        entry: audit.Entry,
        began_s: float,
        message: str,
        connection: Connection | None = None,
        **fields: Any,
    ) -> None:
        """Finish an entry that was begun at `began_s` on the monotonic clock."""
        entry = entry.model_copy(update=fields | {"duration_ms": round((time.monotonic() - began_s) * 1000)})
        kind = entry.action_type.partition(":")[0]
        with nullcontext(connection) if connection else self.workspace.write() as within:
            audit.record(within, entry)
            data = {"agent": agent.name, "outcome": entry.outcome, "model": entry.model}
            events.emit(self.workspace, within, self.run, kind, message[:MAX_MESSAGE_CHARS], **data)

    def tell(self, agent: Acting, kind: str, message: str) -> None:
        with self.workspace.write() as connection:
            events.emit(self.workspace, connection, self.run, kind, message, agent=agent.name)

    def ensure_live(self, connection: Connection | None = None) -> None:
        """Stops work that outlived its run, which was cancelled or has moved on."""
        with nullcontext(connection) if connection else self.workspace.read() as within:
            run = runs.get(within, self.run.id)
        if (run.status, run.revision) != (Status.RUNNING, self.run.revision):
            raise Conflict(f"Run {run.id} is {run.status}.")
