"""The gate before every point of no return. Agents may only propose; votes name a digest."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from nexus.digest import digest
from nexus.errors import BadInput, Conflict, NexusError
from nexus.governance import proposals
from nexus.governance.actions import ACTIONS, A, Action, Basis
from nexus.governance.people import APPROVERS, Person
from nexus.governance.policy import Policy, Rule, lacking
from nexus.governance.proposals import Proposal, Standing
from nexus.governance.tenants import POLICY_FILE
from nexus.readers.settings_file import read_settings
from nexus.store import tables
from nexus.store.workspace import Workspace

MAX_REASON_CHARS = 2_000


class Held(Conflict):
    """The action may not go ahead. The message names the operation, the rule and the reason."""

    def __init__(self, action: str, rule: Rule | None, reasons: list[str]) -> None:
        super().__init__(f"{action} is held{f' under «{rule.name}»' if rule else ''}: {' '.join(reasons)}")
        self.reasons = reasons


@dataclass(frozen=True)
class Gate:
    """Acts within its caller's transaction, so that a vote and all that follows commit together."""

    workspace: Workspace
    connection: Connection

    def check(self, tenant: str, action: Action[A], arguments: A, basis: Basis) -> Rule:
        """The rule under which the action may be put to people, if nothing stands against it now."""
        policy = read_settings(self.workspace.folder(tenant) / POLICY_FILE, Policy).value
        rule = policy.rule_for(action.name, action.floor)
        if rule is None:
            raise Held(action.name, None, [f"{POLICY_FILE} has no rule for {action.name}."])
        current = action.basis(self.workspace, self.connection, tenant)
        changed = [name for name, version in current.items() if basis.get(name) != version]
        reasons = [f"The {name} has changed since this was drawn up." for name in changed] or list(
            action.objections(self.workspace, self.connection, tenant, arguments)
        )
        if reasons:
            raise Held(action.name, rule, reasons)
        return rule

    def propose(
        self, tenant: str, run_id: str, action: Action[A], arguments: A, basis: Basis, summary: str, key: str
    ) -> Proposal:
        """Store a draft, once per key."""
        if earlier := proposals.where(self.connection, tables.proposals.c.idempotency_key == key):
            return earlier[0]
        rule, now = self.check(tenant, action, arguments, basis), self.workspace.clock()
        stored, proposal_id = arguments.model_dump(mode="json"), secrets.token_hex(8)
        row = {
            "id": proposal_id,
            "tenant_id": tenant,
            "run_id": run_id,
            "idempotency_key": key,
            "action": action.name,
            "arguments": stored,
            "basis": basis,
            "rule": rule.model_dump(mode="json"),
            "digest": digest([tenant, action.name, stored, basis, rule]),
            "summary": summary,
            "created_at": now,
            "tier": rule.tier,
            "deadline": now + timedelta(hours=rule.deadline_hours),
            "status": Standing.DRAFT,
        }
        self.connection.execute(tables.proposals.insert(), row)
        proposal = proposals.get(self.connection, proposal_id)
        proposals.note(self.connection, proposal, "drafted", now)
        return proposal

    def open(self, proposal: Proposal) -> Proposal:
        return self._mark(proposal, Standing.WAITING)

    def approve(self, proposal: Proposal, by: Person, seen_digest: str) -> Proposal:
        """Count a vote. The proposal comes back approved, still waiting, or void."""
        self._admit(proposal, by)
        if seen_digest != proposal.digest:
            raise Conflict("That digest is not this proposal's. Look at the proposal again.")
        if why := self.lapsed(proposal):
            return self.void(proposal, why)
        now = self.workspace.clock()
        if by not in proposals.voters(self.connection, proposal.id, proposal.digest):
            vote = {"proposal_id": proposal.id, "user_id": by.id, "digest": seen_digest, "at": now}
            self.connection.execute(tables.votes.insert(), vote)
            proposals.note(self.connection, proposal, "vote", now, by)
        elif proposal.needs:
            raise Conflict(f"{by.name} has already approved this. It needs {proposal.needs}.")
        proposal = proposals.get(self.connection, proposal.id)
        return proposal if proposal.needs else self._mark(proposal, Standing.APPROVED, by=by)

    def reject(self, proposal: Proposal, by: Person, reason: str) -> Proposal:
        self._admit(proposal, by)
        if not 0 < len(reason.strip()) <= MAX_REASON_CHARS:
            raise BadInput(f"A rejection needs a reason, of at most {MAX_REASON_CHARS} characters.")
        return self._mark(proposal, Standing.REJECTED, reason.strip(), by)

    def settle(self, proposal: Proposal, by: Person, *, happened: bool) -> Proposal:
        """A person's word on an action that failed or was cut off: it happened, or try again."""
        by.require(APPROVERS, "settle a proposal")
        if proposal.status not in {Standing.FAILED, Standing.UNKNOWN}:
            raise Conflict(f"Proposal {proposal.id} is {proposal.status}, so there is nothing to settle.")
        return self._mark(proposal, Standing.DONE if happened else Standing.APPROVED, by=by)

    def void(self, proposal: Proposal, reason: str) -> Proposal:
        return self._mark(proposal, Standing.VOID, reason)

    def escalate(self, proposal: Proposal) -> Proposal:
        """Past its deadline a proposal needs the next tier. It is never approved by default."""
        now = self.workspace.clock()
        if proposal.status != Standing.WAITING or now < proposal.deadline:
            return proposal
        deadline = now + timedelta(hours=proposal.rule.deadline_hours)
        raised = {"tier": proposal.tier.next, "deadline": deadline}
        self.connection.execute(tables.proposals.update().filter_by(id=proposal.id).values(raised))
        proposals.note(self.connection, proposal, "escalated", now)
        return proposals.get(self.connection, proposal.id)

    def lapsed(self, proposal: Proposal) -> str | None:
        """Why the proposal no longer holds on the latest state, if it does not."""
        action = ACTIONS[proposal.action]
        try:
            arguments = action.arguments.model_validate(proposal.arguments)
            rule = self.check(proposal.tenant, action, arguments, proposal.basis)
        except NexusError as error:
            return str(error)
        if rule != proposal.rule:
            return "The policy has changed since this was proposed."
        if (
            digest([proposal.tenant, action.name, proposal.arguments, proposal.basis, rule])
            != proposal.digest
        ):
            return "The proposal was altered."
        return None

    def unapproved(self, proposal: Proposal) -> str | None:
        """Counts the votes afresh, trusting no status."""
        voters = proposals.voters(self.connection, proposal.id, proposal.digest)
        needs = lacking(voters, proposal.rule.tier, max(proposal.tier, proposal.rule.tier))
        return needs and f"It still needs {needs}."

    def _admit(self, proposal: Proposal, by: Person) -> None:
        by.require(APPROVERS, "approve or reject")
        if proposal.status != Standing.WAITING:
            raise Conflict(
                f"Proposal {proposal.id} is {proposal.status}, not waiting. {proposal.reason or ''}"
            )

    def _mark(
        self, proposal: Proposal, status: Standing, reason: str | None = None, by: Person | None = None
    ) -> Proposal:
        return proposals.mark(self.connection, proposal, status, self.workspace.clock(), reason, by)
