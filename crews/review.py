"""The `human_review` and `execute` nodes: a run follows where its proposal stands."""

from crews import graph
from crews.workflow import Workflow
from nexus.governance import people, proposals
from nexus.governance.gate import Gate
from nexus.governance.people import APPROVERS
from nexus.governance.proposals import Proposal, Standing
from nexus.store.queue import Work, enqueue
from nexus.store.runs import Status
from nexus.store.workspace import Workspace


def put_to_people(workflow: Workflow, draft: Proposal) -> None:
    proposal = Gate(workflow.workspace, workflow.connection).open(draft)
    workflow.pause(Status.WAITING_APPROVAL, f"Proposal {proposal.id} needs {proposal.needs}.")
    _ask_approvers(workflow, proposal, "approval.requested")


def escalate_if_overdue(workflow: Workflow, proposal: Proposal) -> Proposal:
    raised = Gate(workflow.workspace, workflow.connection).escalate(proposal)
    if raised.deadline != proposal.deadline:
        _ask_approvers(workflow, raised, "approval.escalated")
    return raised


def follow(workflow: Workflow, proposal: Proposal) -> None:
    """Move the run to where a vote or an execution has left its proposal."""
    why = proposal.reason or ""
    match proposal.status:
        case Standing.APPROVED:
            workflow.move(graph.EXECUTE, Status.RUNNING, f"Proposal {proposal.id} is approved.")
            enqueue(workflow.connection, Work.EXECUTE, proposal.id)
        case Standing.DONE:
            if workflow.state.current_node != graph.EXECUTE:
                workflow.move(graph.EXECUTE, Status.RUNNING, "A person confirmed that it happened.")
            workflow.move(graph.COMPLETED, Status.COMPLETED, why or "Done.")
        case Standing.REJECTED:
            workflow.pause(Status.REJECTED, f"Sent back: {why}", why)
        case Standing.VOID | Standing.FAILED | Standing.UNKNOWN:
            workflow.pause(Status.PAUSED, f"Proposal {proposal.id} is {proposal.status}. {why}", why)


def on_deadline(workspace: Workspace, proposal_id: str) -> None:
    with workspace.write() as connection:
        proposal = proposals.get(connection, proposal_id)
        escalate_if_overdue(Workflow.load(workspace, connection, proposal.run_id), proposal)


def on_executed(workspace: Workspace, proposal_id: str) -> None:
    with workspace.write() as connection:
        proposal = proposals.get(connection, proposal_id)
        workflow = Workflow.load(workspace, connection, proposal.run_id)
        current = proposals.latest(connection, proposal.run_id) == proposal
        if current and workflow.state.current_node == graph.EXECUTE and proposal.status != Standing.APPROVED:
            follow(workflow, proposal)


def _ask_approvers(workflow: Workflow, proposal: Proposal, kind: str) -> None:
    everyone = people.everyone(workflow.connection, proposal.tenant)
    workflow.emit(
        kind,
        f"{proposal.tier} approval is due by {proposal.deadline:%Y-%m-%d %H:%M}.",
        proposal_id=proposal.id,
        approver_ids=[person.id for person in everyone if person.has(APPROVERS)],
    )
    # A second late, so that the deadline has certainly passed when this is delivered.
    delay_s = max((proposal.deadline - workflow.workspace.clock()).total_seconds(), 0) + 1
    enqueue(workflow.connection, Work.DEADLINE, proposal.id, delay_s)
