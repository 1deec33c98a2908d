"""See, approve, reject and settle proposals."""

from collections.abc import Iterator
from contextlib import contextmanager

from crews import memory, review
from crews.registry import crew_named
from crews.use_cases.caller import Caller
from crews.workflow import Revision, Workflow
from nexus.errors import Conflict
from nexus.governance import proposals
from nexus.governance.gate import Gate
from nexus.governance.people import APPROVERS
from nexus.governance.proposals import Proposal, Standing
from nexus.store.runs import Planner


def waiting(caller: Caller) -> list[Proposal]:
    with caller.workspace.read() as connection:
        return proposals.waiting(connection, caller.visible)


def show(caller: Caller, proposal_id: str) -> Proposal:
    with caller.workspace.read() as connection:
        return proposals.get(connection, proposal_id, caller.visible)


def approve(caller: Caller, proposal_id: str, digest: str) -> Proposal:
    """The deciding vote, its audit entry and the queued execution commit together."""
    person = caller.acting_as(APPROVERS, "approve")
    with _deciding(caller, proposal_id) as (gate, workflow, proposal):
        proposal = gate.approve(proposal, person, digest)
        workflow.note_decision(proposal, person)
        review.follow(workflow, proposal)
    return proposal


def reject(caller: Caller, proposal_id: str, reason: str) -> Proposal:
    """A capable crew revises the work at once. Otherwise the run waits, with the reason, for a person."""
    person = caller.acting_as(APPROVERS, "reject")
    with _deciding(caller, proposal_id) as (gate, workflow, proposal):
        proposal = gate.reject(proposal, person, reason)
        run, crew = workflow.run, crew_named(workflow.run.crew)
        workflow.note_decision(proposal, person)
        review.follow(workflow, proposal)
        memory.remember(workflow.connection, run, reason.strip(), caller.workspace.clock())
        if run.planner == Planner.CREW and caller.workspace.settings.has_capable_model:
            revision = Revision(number=run.revision + 1, planner=Planner.CREW, feedback=proposal.reason)
            workflow.revise(revision, keep=crew.before(crew.revise_from), by=person)
    return proposal


def settle(caller: Caller, proposal_id: str, *, happened: bool) -> Proposal:
    person = caller.acting_as(APPROVERS, "settle a proposal")
    with _deciding(caller, proposal_id) as (gate, workflow, proposal):
        proposal = gate.settle(proposal, person, happened=happened)
        review.follow(workflow, proposal)
    return proposal


def outcome(caller: Caller, proposal_id: str) -> Proposal:
    """The proposal, once its run has stopped. An approval that came to nothing is a refusal."""
    proposal = show(caller, proposal_id)
    if proposal.status in {Standing.VOID, Standing.FAILED, Standing.UNKNOWN}:
        how = (
            "may not have been carried out" if proposal.status == Standing.UNKNOWN else "was not carried out"
        )
        raise Conflict(
            f"Proposal {proposal.id} {how}. {proposal.reason} See `nexus runs show {proposal.run_id}`."
        )
    return proposal


@contextmanager
def _deciding(caller: Caller, proposal_id: str) -> Iterator[tuple[Gate, Workflow, Proposal]]:
    """A passed deadline counts even if no worker was running to notice it."""
    run_id = show(caller, proposal_id).run_id
    review.on_deadline(caller.workspace, proposal_id)
    with caller.workspace.write() as connection:
        workflow = Workflow.load(caller.workspace, connection, run_id)
        yield Gate(caller.workspace, connection), workflow, proposals.get(connection, proposal_id)
