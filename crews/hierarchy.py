"""The `crew` planner: a hierarchical CrewAI crew, built from a spec. Call `prepare_crewai` first.

CrewAI's manager would be handed the workers' tools, and delegate in untyped text. This one has one tool a
task, which runs the specialist's own typed task.
"""

from typing import Any

from crewai import Crew, Process, Task
from crewai.agents.agent_builder.base_agent import BaseAgent
from crewai.tools import BaseTool
from pydantic import PrivateAttr

from agents.adapter import crewai_agent, crewai_tools
from agents.assignment import Assignment, Means
from agents.spec import MANAGER
from crews.progress import Progress
from crews.specialist import Specialist, ending_the_run
from nexus.domain.record import Record
from nexus.models.gateway import Gateway
from nexus.models.schemas import lean
from tasks.spec import TaskOutput, TaskSpec
from tools.arguments import ToolValidationFailed, parse


class Delegation(Record):
    specialist: str


class _NoReplayLog:
    """CrewAI would write every tenant's prompts to one shared SQLite file."""

    def reset(self) -> None: ...

    def update(self, *_: object) -> None: ...


class TypedCrew(Crew):
    _task_output_handler: Any = PrivateAttr(default_factory=_NoReplayLog)

    def _update_manager_tools(self, task: Task, tools: list[BaseTool]) -> list[BaseTool]:
        return list(task.tools or [])


class Hierarchy:
    """One kickoff of the tasks that are unfinished."""

    def __init__(self, progress: Progress, gateway: Gateway, notes: list[str]) -> None:
        self._progress, self._gateway, self._notes = progress, gateway, notes
        self._specialists = {
            task.name: Specialist(task, progress.context, gateway) for task in progress.unfinished
        }
        self._assignments = {name: specialist.assignment() for name, specialist in self._specialists.items()}
        self._agents = {
            spec.name: crewai_agent(spec, spec.prompt(), self._assignments) for spec in progress.crew.agents
        }

    def crew(self) -> Crew:
        spec, tasks = self._progress.crew, self._progress.unfinished
        managing = {
            task.name: Assignment(self._gateway, MANAGER, (self._delegation(task),)) for task in tasks
        }
        agents: list[BaseAgent] = [*self._agents.values()]
        return TypedCrew(
            name=spec.name,
            process=Process(spec.process),
            manager_agent=crewai_agent(MANAGER, MANAGER.prompt(), managing),
            agents=agents,
            tasks=[
                self._task(task, f"{task.description} Specialist: {task.agent.name}", managing[task.name])
                for task in tasks
            ],
            cache=False,
            tracing=False,
        )

    def _delegation(self, task: TaskSpec) -> Means:
        untried = [agent.name for agent in self._progress.crew.agents]

        def schema() -> dict[str, Any]:
            choices = {"properties": {"specialist": {"type": "string", "enum": untried}}}
            return lean(Delegation.model_json_schema()) | choices

        def use(given: dict[str, Any]) -> str:
            chosen = parse(Delegation, given).specialist
            if chosen != task.agent.name:
                untried[:] = [name for name in untried if name != chosen]
                refusal = ToolValidationFailed(f"specialist: this task is the {task.agent.name}'s.")
                self._gateway.journal.tell(MANAGER.acting, "task.misdirected", str(refusal))
                raise refusal
            with ending_the_run(self._gateway.budget):
                return self._delegate(task)

        return Means("delegate", "Hand the task over.", schema, use, ends_task=True)

    def _delegate(self, task: TaskSpec) -> str:
        progress = self._progress
        progress.begin(task)
        self._gateway.journal.tell(MANAGER.acting, "task.delegated", f"To the {task.agent.name}.")
        handed = [str(progress.finished[need.name].result) for need in task.needs]
        context = "\n".join(handed + (self._notes if task.judged else []))
        output = self._task(task, task.description, self._assignments[task.name]).execute_sync(
            context=context
        )
        finished = self._specialists[task.name].finished
        if finished is None or output.pydantic != finished.output:
            raise TypeError(f"the {task.agent.name} returned something other than its tool's result")
        progress.finish(task, finished)
        return output.raw

    def _task(self, spec: TaskSpec, description: str, assignment: Assignment) -> Task:
        return Task(
            name=spec.name,
            description=description,
            expected_output="a tool call",
            agent=self._agents[spec.agent.name],
            tools=crewai_tools(assignment),
            context=[],
            output_pydantic=TaskOutput,
            # Without this, CrewAI pastes the output's schema into every prompt.
            response_model=TaskOutput,
        )
