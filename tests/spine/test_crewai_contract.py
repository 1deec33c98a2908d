"""What CrewAI does when left to itself. If one of these fails after an upgrade, a guard of ours may be spare,
or may have stopped working. The guards themselves are tested in test_agent_loop.py."""

import sys
import time
from importlib.metadata import packages_distributions

import pytest
from pydantic import BaseModel

from agents.crewai_setup import prepare_crewai
from tests.support.office import CLIENT
from tests.support.stand_in import call


@pytest.fixture
def stock(tmp_path):
    prepare_crewai(tmp_path)
    import crewai
    from crewai.tools import BaseTool

    class Scripted(crewai.BaseLLM):
        moves: list
        seen: list = []

        def call(self, messages, tools=None, **_):
            self.seen.append((list(messages), [tool["function"]["name"] for tool in tools or ()]))
            move = self.moves.pop(0) if self.moves else "Final Answer: done"
            if isinstance(move, Exception):
                raise move
            return move() if callable(move) else move

        def supports_function_calling(self):
            return True

    class Amount(BaseModel):
        rands: int

    class Pay(BaseTool):
        name: str = "pay"
        description: str = "Pays."
        args_schema: type[BaseModel] = Amount
        paid: list = []

        def _run(self, rands):
            if rands < 0:
                raise PermissionError("refused")
            self.paid.append(rands)
            return "paid"

    def run(*moves, managed=False, **options):
        llm, tool = Scripted(model="scripted", moves=list(moves)), Pay()
        agent = crewai.Agent(role="clerk", goal="pay", backstory="A clerk.", llm=llm, tools=[tool], **options)
        task = crewai.Task(description="Pay the secret sum.", expected_output="done", agent=agent)
        process = {"process": crewai.Process.hierarchical, "manager_llm": llm} if managed else {}
        return crewai.Crew(agents=[agent], tasks=[task], cache=False, **process).kickoff().raw, tool.paid, llm

    return run


def pay(**arguments):
    return [{"id": "call_1", "function": {"name": "pay", "arguments": arguments}}]


def test_max_iter_forces_an_answer_and_reports_success(stock):
    assert stock(pay(rands=1), max_iter=1)[0] == "done"


def test_max_execution_time_does_not_stop_the_work(stock):
    finished = []
    with pytest.raises(TimeoutError):
        stock(lambda: time.sleep(1.5) or finished.append(True) or "done", max_execution_time=1)
    assert finished


def test_a_tools_exception_is_swallowed_and_reaches_the_model_behind_a_prefix(stock):
    from agents.adapter import CREWAI_ERROR_PREFIX

    answer, _, llm = stock(pay(rands=-1), "done")
    results = [message["content"] for message in llm.seen[1][0] if message["role"] == "tool"]
    assert (answer, results) == ("done", [f"{CREWAI_ERROR_PREFIX}refused"])


def test_a_retry_repeats_effects(stock):
    assert stock(pay(rands=5), ConnectionError(), pay(rands=5), "done")[1] == [5, 5]


def test_unknown_arguments_are_dropped(stock):
    assert stock(pay(rands=5, dry_run=True), "done")[1] == [5]


def test_nothing_makes_an_agent_call_its_tool(stock):
    assert stock("Paid in full.")[:2] == ("Paid in full.", [])


def test_the_manager_is_handed_the_workers_tools(stock):
    assert "pay" in stock("done", managed=True)[2].seen[0][1]


def test_the_default_window_is_small(stock):
    assert stock("done")[2].get_context_window_size() < 10_000


def test_a_kickoff_writes_its_prompts_to_a_shared_file(stock, tmp_path):
    stock("done")
    assert any(b"secret sum" in file.read_bytes() for file in tmp_path.glob("*.db*"))


def test_our_crew_stores_nothing_with_crewai_and_sends_no_telemetry(firm, claude):
    claude.when_offered("write_quote", call("read_house_style"))
    assert firm.run(planner="crew", client=CLIENT).status == "WAITING_APPROVAL"
    from crewai.telemetry import Telemetry

    assert Telemetry._is_telemetry_disabled()
    assert [file.name for file in (firm.home / "crewai").rglob("*") if file.suffix == ".db"] == []
    assert "crewai_tools" in sys.modules
    assert not {"pymupdf", "fitz"} & sys.modules.keys()


def test_no_dependency_owns_one_of_our_top_level_names():
    owners = packages_distributions()
    ours = ("agents", "api", "cli", "crews", "ingest", "knowledge", "nexus", "tasks", "tools")
    assert {owner for name in ours for owner in owners.get(name, ())} <= {"beie-nexus"}
