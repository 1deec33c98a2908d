"""The audit log: one hash chain per tenant, written in the transaction that it describes."""

import hashlib
from datetime import datetime
from decimal import Decimal
from itertools import count

from pydantic import Field
from sqlalchemy import Connection, select
from uuid_utils import uuid7

from nexus.digest import canonical
from nexus.domain.record import Number, Record
from nexus.errors import Conflict
from nexus.store.tables import audit_log, tenants

GENESIS = "0" * 64
PAGE = 5_000


class Entry(Record):
    """People appear by id and contents by hash, so that the log holds no personal data."""

    log_id: str = Field(default_factory=lambda: str(uuid7()))
    timestamp: datetime
    tenant_id: str
    action_type: str
    subject_id: str
    """The run, proposal, person or file that the entry is about."""
    outcome: str = "ok"
    actor_id: str | None = None
    agent_id: str | None = None
    agent_version: str | None = None
    model: str | None = None
    input_hash: str | None = None
    output_hash: str | None = None
    confidence: float | None = None
    tokens_used: int = 0
    cost_usd: Number = Decimal(0)
    required_human_review: bool = False
    human_reviewer_id: str | None = None
    human_decision: str | None = None
    blockchain_anchored: bool = False
    blockchain_tx: str | None = None
    duration_ms: int = 0


class Chain(Record):
    tenant: str
    entries: int
    head: str


def record(connection: Connection, entry: Entry) -> None:
    chain = _chain(connection, entry.tenant_id)
    text = canonical(entry).decode()
    position, head = chain.entries + 1, _link(chain.head, text)
    connection.execute(
        audit_log.insert(), {"tenant_id": entry.tenant_id, "position": position, "entry": text, "hash": head}
    )
    connection.execute(
        tenants.update().where(tenants.c.id == entry.tenant_id).values(audit_length=position, audit_head=head)
    )


def verify(connection: Connection, tenant: str) -> Chain:
    """Recompute the chain, and name the first entry that was changed, moved or removed."""
    chain, head, position = _chain(connection, tenant), GENESIS, 0
    for start in count(0, PAGE):
        rows = connection.execute(
            select(audit_log)
            .where(audit_log.c.tenant_id == tenant, audit_log.c.position.between(start + 1, start + PAGE))
            .order_by(audit_log.c.position)
        ).all()
        for row in rows:
            position += 1
            head = _link(head, row.entry)
            if row.position != position:
                raise _broken(tenant, position, "is missing")
            if row.hash != head or (position == chain.entries and head != chain.head):
                raise _broken(tenant, position, "was altered")
        if len(rows) < PAGE:
            break
    if position < chain.entries:
        raise _broken(tenant, position + 1, "is missing")
    # Entries written while this ran are fine. One past the length recorded now was slipped in.
    if position > (length := _chain(connection, tenant).entries):
        raise _broken(tenant, length + 1, "was inserted")
    return Chain(tenant=tenant, entries=position, head=head)


def _chain(connection: Connection, tenant: str) -> Chain:
    row = connection.execute(select(tenants).where(tenants.c.id == tenant)).one()
    return Chain(tenant=tenant, entries=row.audit_length, head=row.audit_head)


def _link(previous: str, entry: str) -> str:
    return hashlib.sha256(f"{previous}{entry}".encode()).hexdigest()


def _broken(tenant: str, position: int, how: str) -> Conflict:
    return Conflict(f"The audit log of '{tenant}' does not verify: entry {position} {how}.")
