"""The planner with no model: each task's tool, in order."""

from crews.progress import Progress
from tasks.spec import conclude
from tools.arguments import by_the_book
from tools.wrapper import ToolWrapper


def follow_playbook(progress: Progress) -> None:
    context = progress.context
    for task in progress.unfinished:
        progress.begin(task)
        wrapper = ToolWrapper(context, task.agent.acting)
        result = wrapper.call(task.tool, by_the_book(task.tool.arguments, context))
        progress.finish(task, conclude(task, result))
