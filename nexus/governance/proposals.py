"""Proposals as stored: what was proposed never changes, only where it stands."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic import JsonValue
from sqlalchemy import ColumnElement, Connection, Row, select

from nexus.domain.record import Record
from nexus.errors import NotFound
from nexus.governance import audit, people
from nexus.governance.people import Person
from nexus.governance.policy import Rule, Tier, lacking
from nexus.store.tables import proposals, users, votes


class Standing(StrEnum):
    DRAFT = "draft"
    """Its run is still at work. Nobody can vote yet."""
    WAITING = "waiting"
    APPROVED = "approved"
    CLAIMED = "claimed"
    """The executor has begun."""
    DONE = "done"
    REJECTED = "rejected"
    VOID = "void"
    FAILED = "failed"
    """It certainly did not happen."""
    UNKNOWN = "unknown"
    """It may have happened. A person must find out."""


class Proposal(Record):
    id: str
    tenant: str
    run_id: str
    action: str
    summary: str
    status: Standing
    reason: str | None
    tier: Tier
    deadline: datetime
    digest: str
    approved_by: tuple[str, ...]
    needs: str | None
    """Who must still approve."""
    rule: Rule
    arguments: dict[str, JsonValue]
    basis: dict[str, str]
    created_at: datetime


def get(connection: Connection, proposal_id: str, tenants: list[str] | None = None) -> Proposal:
    found = where(connection, proposals.c.id == proposal_id)
    if not found or (tenants is not None and found[0].tenant not in tenants):
        raise NotFound(f"There is no proposal {proposal_id}.")
    return found[0]


def latest(connection: Connection, run_id: str) -> Proposal | None:
    return max(where(connection, proposals.c.run_id == run_id), key=lambda p: p.created_at, default=None)


def was_rejected(connection: Connection, proposal: Proposal) -> bool:
    """Whether the very same thing was proposed before in its run, and rejected."""
    same = (proposals.c.run_id == proposal.run_id) & (proposals.c.digest == proposal.digest)
    return any(each.status == Standing.REJECTED for each in where(connection, same))


def waiting(connection: Connection, tenants: list[str]) -> list[Proposal]:
    return where(connection, proposals.c.tenant_id.in_(tenants) & (proposals.c.status == Standing.WAITING))


def where(connection: Connection, condition: ColumnElement[bool]) -> list[Proposal]:
    rows = connection.execute(select(proposals).where(condition).order_by(proposals.c.deadline)).all()
    return [_proposal(connection, row) for row in rows]


def voters(connection: Connection, proposal_id: str, digest: str) -> list[Person]:
    voted = select(votes.c.user_id).filter_by(proposal_id=proposal_id, digest=digest)
    return people.where(connection, users.c.id.in_(voted))


def mark(
    connection: Connection,
    proposal: Proposal,
    status: Standing,
    at: datetime,
    reason: str | None = None,
    by: Person | None = None,
) -> Proposal:
    connection.execute(proposals.update().filter_by(id=proposal.id).values(status=status, reason=reason))
    note(connection, proposal, status, at, by)
    return get(connection, proposal.id)


def note(
    connection: Connection, proposal: Proposal, what: str, at: datetime, by: Person | None = None
) -> None:
    entry = audit.Entry(
        timestamp=at,
        tenant_id=proposal.tenant,
        action_type=f"proposal.{what}",
        subject_id=proposal.id,
        input_hash=proposal.digest,
        required_human_review=True,
        human_reviewer_id=by.id if by else None,
        human_decision=what if by else None,
    )
    audit.record(connection, entry)


def _proposal(connection: Connection, row: Row[Any]) -> Proposal:
    approvers, rule = voters(connection, row.id, row.digest), Rule.model_validate(row.rule)
    stored = {name: value for name, value in row._asdict().items() if name in Proposal.model_fields}
    needs = lacking(approvers, rule.tier, Tier(row.tier)) if row.status == Standing.WAITING else None
    return Proposal(**stored, tenant=row.tenant_id, approved_by=tuple(p.name for p in approvers), needs=needs)
