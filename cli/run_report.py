"""A run, for people: its figures, its files, and what to do next."""

from decimal import Decimal
from typing import Any

import typer

from cli.terminal import complain, print_json, say, warn
from crews.use_cases.run_view import Run
from nexus.domain.english import counted
from nexus.domain.money import rands
from nexus.governance.proposals import Standing
from nexus.store.runs import Status

MAX_WARNINGS = 10


def report(run: Run, as_json: bool, *, failure_exits: bool = True) -> None:
    if as_json:
        print_json(run)
    else:
        _for_people(run)
    if failure_exits and run.status in {Status.FAILED, Status.CANCELLED}:
        why = " ".join(dict.fromkeys(filter(None, (run.reason, run.workflow.error))))
        complain(f"Run {run.id} {run.status.lower()}: {why}")
        raise typer.Exit(1)


def _for_people(run: Run) -> None:
    say(f"\nRun {run.id}: {run.status}{' (dry run)' if run.dry_run else ''}", "bold")
    say(_provenance(run), "dim")
    if run.reason:
        say(run.reason, "yellow")
    if run.crew == "estimating" and run.result:
        _totals(run.result)
    for warning in run.warnings[:MAX_WARNINGS]:
        warn(f"Note: {warning}")
    if len(run.warnings) > MAX_WARNINGS:
        warn(f"There are {len(run.warnings) - MAX_WARNINGS} more notes. --json lists them all.")
    if run.files:
        say("\nFiles", "bold")
    for file in run.files:
        say(f"  {file.path}")
    if run.proposal and run.proposal.status == Standing.DONE:
        say(f"\n{run.proposal.reason or 'Carried out.'}", "green")
    if steps := _next_steps(run):
        say("\nNext", "bold")
    for step in steps:
        say(f"  {step}")


def _provenance(run: Run) -> str:
    usage, latest = run.usage, run.workflow.context
    parts = [f"{run.crew}, planned by the {run.planner}"]
    if usage.model_calls:
        spent = (
            counted(usage.model_calls, "model call"),
            counted(usage.tokens, "token"),
            f"${usage.cost_usd:.4f}",
        )
        parts.append(", ".join(spent))
    if latest.number > 1:
        parts.append(
            f"revision {latest.number}"
            + (f" by the {latest.planner}" if latest.planner != run.planner else "")
        )
    return "; ".join(parts)


def _totals(quote: dict[str, Any]) -> None:
    say()
    for label, key in (("Net", "net"), (f"VAT at {quote['vat_pct']}%", "vat"), ("Total", "total")):
        say(f"  {label:<12}{rands(Decimal(quote[key])):>20}", "bold" if key == "total" else "")
    if quote["gaps"]:
        lines = counted(len(quote["lines"]), "line")
        say(f"  Incomplete: the total leaves out {quote['gaps']:,} of {lines}.", "yellow")


def _next_steps(run: Run) -> list[str]:
    proposal = run.proposal
    if run.status.at_work:
        return [f"Follow it, or carry it on after a crash, with `nexus runs resume {run.id}`."]
    if proposal is None or proposal.status != Standing.WAITING:
        return list(run.missing)
    return [
        f"{proposal.summary}. This needs {proposal.needs} ({proposal.tier}).",
        f"nexus approvals approve {proposal.id} --digest {proposal.digest}",
        f'nexus approvals reject {proposal.id} --reason "..."',
    ]
