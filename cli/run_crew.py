"""The script behind `crewai run`, which takes no arguments: it runs NEXUS_JOB, or else the sample bill."""

import shlex

import typer

from cli import session
from cli.administration import token_notice
from cli.crew_commands import add_crews
from cli.main import politely
from cli.quotes import list_gaps
from cli.run_report import report
from cli.terminal import progress_bar, say
from crews.use_cases import quotes, runs, setup
from crews.use_cases.caller import Caller
from nexus.domain.estimating.quote import QuoteLine
from nexus.domain.knowledge.bases import Base
from nexus.governance.tenants import SAMPLE
from nexus.settings import Settings, load_settings
from nexus.store.runs import Planner
from nexus.store.workspace import Workspace

SAMPLE_CLIENT = {"client": "projects@sample-client.example", "client_name": "Sample Client (Pty) Ltd"}


def main() -> None:
    politely(_run)


def _run() -> None:
    settings = load_settings()
    app = typer.Typer(callback=lambda: None, add_completion=False, pretty_exceptions_enable=False)
    add_crews(app, default=Planner.CREW)
    app.command("demo", hidden=True)(lambda: _demonstrate(settings))
    app(shlex.split(settings.job or "demo"), prog_name="NEXUS_JOB")


def _demonstrate(settings: Settings) -> None:
    workspace = Workspace.create(settings)
    admin = setup.add_samples(workspace)
    if admin:
        say(f"Made a sample firm in {workspace.home}. {token_notice(admin)}\n")
    with progress_bar() as progress:
        setup.index_samples(workspace, [Base.CATALOGUE], progress)

    who = Caller.identify(workspace, None, SAMPLE)
    bill = runs.Upload.of(setup.samples_folder(workspace) / "estimating" / "bill.xlsx")
    run_id = runs.start(who, "estimating", {"bill": bill, **SAMPLE_CLIENT}, Planner.CREW)
    session.follow(who, run_id)
    report(runs.show(who, run_id), as_json=False)

    gaps = quotes.gaps(who, run_id)
    if gaps:
        say("\nThe crew will not guess these:\n", "bold")
        list_gaps(gaps)
        say("Settle them as you see fit, for example:", "bold")
    else:
        say("\nTo act on this, first:", "bold")
    say(f"  export NEXUS_TOKEN={admin.token if admin else '<the token shown when the sample firm was made>'}")
    if gaps:
        say(f"  uv run nexus quotes settle {run_id} {' '.join(map(_example, gaps))}")
        say("That writes the quote again, and prints the `nexus approvals approve` command to run next.")
    say(f"Approving puts one e-mail in {workspace.outbox}.")


def _example(gap: QuoteLine) -> str:
    if fitting := [option for option in gap.options if not option.conflicts and gap.match == "review"]:
        return f"--use {gap.key}={fitting[0].code}"
    return (
        f"--rate {gap.key}=4500"
        if gap.kind == "preliminary"
        else f"--exclude '{gap.key}=To be priced separately'"
    )
