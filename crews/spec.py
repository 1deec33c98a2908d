"""A crew: its job, and its tasks in order."""

from dataclasses import dataclass
from typing import Literal

from agents.spec import AgentSpec
from tasks.spec import TaskSpec
from tools.job import Job


@dataclass(frozen=True)
class CrewSpec:
    name: str
    description: str
    job: type[Job]
    tasks: tuple[TaskSpec, ...]
    result: TaskSpec
    """The task whose artifact is the run's result."""
    revise_from: TaskSpec
    """Where the work starts again when an approver sends it back."""
    process: Literal["hierarchical"] = "hierarchical"
    requests_per_minute: int = 10

    def __post_init__(self) -> None:
        for position, task in enumerate(self.tasks):
            if not all(need in self.tasks[:position] for need in task.needs):
                raise ValueError(f"{self.name}: the task {task.name} comes before one that it needs")

    @property
    def agents(self) -> list[AgentSpec]:
        return list({task.agent.name: task.agent for task in self.tasks}.values())

    def before(self, task: TaskSpec) -> list[str]:
        return [earlier.name for earlier in self.tasks[: self.tasks.index(task)]]
