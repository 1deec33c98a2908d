"""One revision of a run, from its first unfinished task to a pause or an end. Safe to repeat."""

import traceback

from crews import graph
from crews.playbook import follow_playbook
from crews.progress import Progress
from crews.registry import crew_named
from crews.review import put_to_people
from crews.workflow import Workflow
from nexus.errors import NexusError
from nexus.governance import events, proposals
from nexus.governance.journal import RunJournal
from nexus.governance.proposals import Standing
from nexus.models.budget import Budget, Halted, halted_by
from nexus.store import runs
from nexus.store.artifacts import Artifacts
from nexus.store.files import write_whole
from nexus.store.runs import Planner, Status
from nexus.store.workspace import Workspace
from tools.context import RunContext
from tools.tool import RunFile

MAX_CRASHES = 10


def plan(workspace: Workspace, run_id: str, revision: int) -> None:
    try:
        if progress := _take_up(workspace, run_id, revision):
            _work(progress)
    except Exception as error:
        _fail(workspace, run_id, revision, halted_by(error))


def copy_name(file: RunFile) -> str:
    """Where a run's folder holds a file. Private ones lie apart, so that nobody attaches one by mistake."""
    return f"private/{file.file.name}" if file.private else file.file.name


def _is_due(workflow: Workflow, revision: int) -> bool:
    run = workflow.run
    return run.revision == revision and run.status.at_work and workflow.state.current_node != graph.EXECUTE


def _take_up(workspace: Workspace, run_id: str, revision: int) -> Progress | None:
    with workspace.write() as connection:
        workflow = Workflow.load(workspace, connection, run_id)
        if not _is_due(workflow, revision):
            return None
        state = workflow.state
        recent = [visit.node for visit in state.history[-2 * MAX_CRASHES :]]
        if recent.count(state.current_node) == 2 * MAX_CRASHES:
            raise NexusError(
                f"The process kept dying at '{state.current_node}'. The machine may lack memory."
            )
        message = "Resumed after an interruption." if workflow.run.status == Status.RUNNING else "Started."
        workflow.move(state.current_node, Status.RUNNING, message)
        run, finished = workflow.run, workflow.finished()
        context = RunContext(
            workspace,
            run,
            RunJournal(workspace, run),
            Budget(workspace.settings.limits, runs.usage(connection, run.id)),
            Artifacts(workspace, run),
            results=[task.result for task in finished.values()],
            superseded=[task.result for task in workflow.finished(revision - 1).values()],
        )
    return Progress(crew_named(run.crew), state.context, context, finished)


def _work(progress: Progress) -> None:
    if progress.revision.planner == Planner.CREW:
        from crews.crew_planner import kick_off

        kick_off(progress)
    else:
        follow_playbook(progress)
    if progress.unfinished:
        raise NexusError(f"The crew stopped before the task '{progress.unfinished[0].name}'.")
    workspace, run = progress.context.workspace, progress.context.run
    for result in progress.context.results:
        for file in result.report.files:
            write_whole(
                workspace.run_folder(run.id) / copy_name(file), workspace.files(run.tenant_id).get(file.file)
            )
    with progress.workflow() as workflow:
        _conclude(workflow, progress)


def _conclude(workflow: Workflow, progress: Progress) -> None:
    reports = [result.report for result in progress.context.results]
    proposal = proposals.latest(workflow.connection, workflow.run.id)
    kept = progress.crew.before(progress.crew.revise_from)
    unmet = [task.output.escalation_reason for name, task in progress.finished.items() if name not in kept]
    is_unchanged = proposal and proposals.was_rejected(workflow.connection, proposal)
    if (feedback := progress.revision.feedback) and (any(unmet) or is_unchanged):
        workflow.withdraw("The crew could not meet the reason for the rejection.")
        workflow.pause(Status.REJECTED, "The revision needs a person.", feedback)
    elif proposal and proposal.status == Standing.DRAFT:
        put_to_people(workflow, proposal)
    elif any(report.pauses for report in reports) and not workflow.run.dry_run:
        workflow.pause(Status.PAUSED, "Waiting for a person to supply what is missing.")
    else:
        workflow.move(graph.COMPLETED, Status.COMPLETED, "Done. Nothing was proposed.")


def _fail(workspace: Workspace, run_id: str, revision: int, halted: Halted) -> None:
    with workspace.write() as connection:
        workflow = Workflow.load(workspace, connection, run_id)
        if not _is_due(workflow, revision):
            return
        if (cause := halted.__cause__) and not isinstance(cause, NexusError):
            events.log(workspace, run_id, "".join(traceback.format_exception(cause)))
        workflow.abandon(Status.FAILED, halted.reason, halted.detail)
