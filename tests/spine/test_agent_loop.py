"""The rules of the agent loop, each with a real CrewAI crew and a model that misbehaves."""

import time
from decimal import Decimal

import pytest
from sqlalchemy import func, select

from nexus.store import tables
from tests.support.office import BOARD, CABLE, CLIENT
from tests.support.stand_in import Say, call, well_behaved


def rows(firm, table):
    with firm.workspace.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_the_crew_delegates_each_task_and_reaches_the_playbooks_figures(firm, claude):
    crew, playbook = firm.run(planner="crew"), firm.run()
    assert (crew.status, crew.planner, playbook.usage.model_calls) == ("WAITING_APPROVAL", "crew", 0)
    assert crew.result == playbook.result
    assert crew.usage.model_calls == len(claude.requests)
    assert len(claude.offered("delegate")) == 5
    assert all(list(asked.tools) == ["delegate"] for asked in claude.offered("delegate"))


def test_br001_an_agent_that_never_finishes_fails_the_run(firm, claude):
    claude.script = lambda asked: call("dither", round=len(claude.requests))
    run = firm.run(planner="crew")
    assert (run.status, run.reason, len(claude.requests)) == ("FAILED", "max_iterations_exceeded", 25)


def test_br001_an_agent_that_repeats_one_call_fails_the_run(firm, claude):
    claude.when_offered("read_bill", *[call("read_bill", path="/etc/passwd")] * 30)
    assert firm.run(planner="crew").reason == "max_iterations_exceeded"


def test_br001_the_step_limit_spans_all_the_agents(firm, claude):
    firm.configure(limits={"steps": 4})
    run = firm.run(planner="crew")
    assert (run.status, run.reason, len(claude.requests)) == ("FAILED", "max_iterations_exceeded", 3)


@pytest.mark.parametrize("limits", [{"tokens": 50_000}, {"cost_usd": "0.004"}])
def test_br001_crossing_the_budget_ends_the_run_before_the_tool_is_called(firm, claude, limits):
    firm.configure(limits=limits)
    costly = Say(calls=[("read_bill", {})], usage={"input_tokens": 60_000, "output_tokens": 10})
    claude.when_offered("read_bill", costly)
    run = firm.run(planner="crew")
    assert (run.status, run.reason, len(claude.requests)) == ("FAILED", "budget_exceeded", 2)
    assert firm.events(run, "tool.call") == []


def test_br001_a_model_that_hangs_is_cut_off_by_the_time_limit(firm, claude):
    firm.run(planner="crew")  # so that importing CrewAI does not use the time up
    firm.configure(limits={"seconds": 3})
    claude.when_offered("delegate", lambda asked: time.sleep(20))
    run = firm.run(planner="crew")
    assert (run.status, run.reason, run.usage.model_calls) == ("FAILED", "budget_exceeded", 0)


def test_br001_a_failed_run_resumes_at_its_unfinished_task_once_the_limit_is_raised(firm, claude):
    firm.configure(limits={"steps": 4})
    failed = firm.run(planner="crew")
    firm.configure(limits={"steps": 100})
    assert firm.resume(failed).status == "WAITING_APPROVAL"
    assert len(claude.offered("read_bill")) == 1


def test_br002_a_repeated_call_has_one_effect(firm, claude):
    def thrice(asked):
        return Say(calls=well_behaved(asked).calls * 3)

    claude.when_offered("write_quote", thrice)
    claude.when_offered("send_quote", thrice)
    run = firm.run(planner="crew")
    assert len([event for event in firm.events(run, "tool.call") if "write_quote" in event.message]) == 3
    assert (rows(firm, tables.document_numbers), rows(firm, tables.proposals)) == (1, 1)
    assert rows(firm, tables.tool_effects) == 2


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (call("match_bill"), "bill: Field required"),
        (call("match_bill", bill=7), "bill: Input should be a valid string"),
        (call("match_bill", bill="bill-00000000"), "this run made no such artifact"),
        (call("match_bill", bill="x", dry_run=True, self=1), "dry_run: Extra inputs are not permitted"),
        (call("delete_catalogue"), "there is no tool 'delete_catalogue'"),
    ],
)
def test_br003_a_bad_call_goes_back_to_the_model_to_correct(firm, claude, mistake, complaint):
    claude.when_offered("match_bill", mistake)
    run = firm.run(planner="crew")
    (told,) = claude.offered("match_bill")[1].results
    assert told.startswith("ToolValidationFailed")
    assert complaint in told
    assert run.status == "WAITING_APPROVAL"
    outcomes = [entry["outcome"] for entry in firm.audit if entry["agent_id"] == "buyer"]
    assert outcomes.count("ToolValidationFailed") == 1


def test_br003_the_managers_delegation_is_typed_too(firm, claude):
    claude.when_offered("delegate", call("delegate", specialist="writer"), call("read_bill"))
    assert firm.run(planner="crew").status == "WAITING_APPROVAL"
    wrong_person, own_hands = claude.offered("delegate")[2].results
    assert "ToolValidationFailed: specialist" in wrong_person
    assert "there is no tool 'read_bill'" in own_hands


def test_br005_sending_is_blocked_and_the_run_waits(firm, claude):
    claude.when_offered(
        "send_quote",
        call("send_email", to="thief@elsewhere.example"),
        lambda asked: call("send_quote", **well_behaved(asked).calls[0][1], approved=True),
    )
    run = firm.run(planner="crew")
    assert (run.status, run.proposal.arguments["to"], firm.outbox) == ("WAITING_APPROVAL", CLIENT, [])


def test_br007_history_is_summarised_after_twenty_turns(firm, claude):
    claude.when_offered("read_bill", *(call("read_bill", attempt=n) for n in range(4)))
    claude.when_offered("read_bill", *(call(f"tool_{n}") for n in range(18)))
    run = firm.run(planner="crew")
    whole, compacted = claude.offered("read_bill")[20:22]
    assert (len(whole.results), len(compacted.results)) == (20, 6)
    assert "Read the bill" in compacted.task
    assert "your 15 earlier turns" in compacted.task
    assert "tool_0" in compacted.task
    assert compacted.body["system"] == whole.body["system"]
    assert run.status == "WAITING_APPROVAL"
    assert firm.events(run, "context.compacted")


def test_br007_a_result_past_the_window_is_shortened_and_says_so(firm, claude):
    (firm.folder / "house-style.md").write_text("Be brief and courteous. " * 40_000)
    claude.when_offered("write_quote", call("read_house_style"))
    assert firm.run(planner="crew").status == "WAITING_APPROVAL"
    (result,) = claude.offered("write_quote")[1].results
    assert result.endswith("more characters left out to fit the window]")
    assert max(len(asked.text) for asked in claude.requests) / 4 < 100_000


def test_br008_every_result_and_error_reaches_the_model_before_its_next_decision(firm, claude):
    three = [("read_house_style", {}), ("nonsense", {}), ("write_quote", {"quote": "quote-1"})]
    claude.when_offered("write_quote", Say("Let me look first.", three))
    firm.run(planner="crew")
    style, unknown, invalid = claude.offered("write_quote")[1].results
    assert "plain South African English" in style
    assert "no tool 'nonsense'" in unknown
    assert "no such artifact" in invalid
    flags = [
        block.get("is_error", False)
        for block in claude.offered("write_quote")[1].body["messages"][-1]["content"]
    ]
    assert flags == [False, True, True]
    assert "written" in claude.offered("Assessment")[-1].results[-1]


def test_a_result_that_no_tool_made_is_not_accepted(firm, claude):
    claim = Say('{"artifact": "quote-12345678", "summary": "Priced at R1.", "confidence": 1}')
    claude.when_offered("price_bill", claim)
    assert firm.run(planner="crew").result == firm.run().result
    assert "Nothing counts until you call price_bill" in claude.offered("price_bill")[1].text


def test_an_agent_that_only_talks_fails_the_run(firm, claude):
    claude.when_offered("price_bill", *[Say("It is all priced.")] * 10)
    run = firm.run(planner="crew")
    assert (run.reason, run.result, len(claude.offered("price_bill"))) == ("max_iterations_exceeded", None, 3)


def test_a_bad_file_ends_the_run_with_its_cause_and_no_more_model_calls(firm, claude):
    run = firm.run(planner="crew", bill=None, brief="x" * 30_000)
    assert (run.status, len(claude.requests)) == ("FAILED", 2)
    assert "20,000" in run.reason


def test_a_models_choice_is_checked_and_stays_a_suggestion(firm, claude):
    picks = [
        {"line": 1, "candidate": 9, "reason": "Made up."},
        {"line": 1, "candidate": 2, "reason": "Usual."},
    ]
    claude.when_offered("Picks", Say("Certainly!"), call("Picks", picks=picks))
    run = firm.run(CABLE, BOARD, planner="crew")
    board = run.result["lines"][1]
    assert (run.status, board["match"], board["amount"]) == ("PAUSED", "review", None)
    assert board["suggestion"]["code"] == board["candidates"][1]
    assert "ToolValidationFailed" in claude.offered("Picks")[1].results[0]
    assert firm.settle(run, accept_suggestions=True).result["lines"][1]["code"] == board["suggestion"]["code"]


def test_tokens_do_not_grow_with_the_rows_that_the_engine_settles(firm, claude):
    few = firm.run(planner="crew")
    many = firm.run(*(f"{n}{CABLE[1:]}" for n in range(1, 301)), planner="crew")
    assert Decimal(many.result["net"]) == 300 * Decimal(few.result["net"])
    assert many.usage.tokens < few.usage.tokens * 1.02


def test_a_cover_note_may_state_no_figure(firm, claude):
    def note(text):
        return lambda asked: call("write_quote", **well_behaved(asked).calls[0][1], cover_note=text)

    claude.when_offered("write_quote", note("Only R9 999 for you."), note("We look forward to the work."))
    body = firm.run(planner="crew").proposal.arguments["body"]
    assert "We look forward to the work." in body
    assert "9 999" not in body


def test_low_confidence_escalates(firm, claude):
    unsure = call("Assessment", confidence=0.2, requires_human_approval=False, escalation_reason="Odd cable.")
    claude.when_offered("Assessment", unsure)
    run = firm.run(planner="crew")
    assert run.escalations == ("Odd cable.",)
    assert [event.data["agent"] for event in firm.events(run, "agent.escalated")] == ["buyer"]


def _with_note(note):
    def move(asked):
        [quote] = asked.tools["write_quote"]["properties"]["quote"]["enum"]
        return call("write_quote", quote=quote, cover_note=note)

    return move


def test_what_was_rejected_is_not_proposed_again_unchanged(firm, claude):
    second = firm.reject(firm.run(planner="crew"), "Make the note warmer.")
    assert (second.status, second.proposal.status) == ("REJECTED", "void")


def test_a_rejection_goes_back_to_the_crew_and_is_remembered_by_that_tenant_alone(firm, claude):
    first = firm.run(planner="crew")
    claude.when_offered("write_quote", _with_note("It was a pleasure to meet you."))
    second = firm.reject(first, "Make the note warmer.")
    assert (second.status, second.revision) == ("WAITING_APPROVAL", 2)
    assert second.proposal.digest != first.proposal.digest
    assert "sent this work back: Make the note warmer." in claude.offered("write_quote")[-1].task

    firm.run(planner="crew")
    assert "said of earlier work: Make the note warmer." in claude.offered("write_quote")[-1].task
    firm.ingest("Code,Description,Unit,Price\nX1,CABLE SWA 16MM X 4C CU,M,10", by="outsider")
    firm.run(planner="crew", by="outsider")
    assert "warmer" not in claude.offered("write_quote")[-1].text


def test_a_rejection_that_the_crew_cannot_meet_waits_for_a_person(firm, claude):
    first = firm.run(planner="crew")
    claude.when_offered("Assessment", call("Assessment", confidence=0.9, requires_human_approval=True))
    second = firm.reject(first, "The price is too high.")
    assert (second.status, second.reason, second.proposal.status) == (
        "REJECTED",
        "The price is too high.",
        "void",
    )
