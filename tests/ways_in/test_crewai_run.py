"""The README's command, on the real embedded model."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from tests.support.office import NEXUS, Office

ROOT = Path(__file__).parents[2]


def crewai_run(office, **variables):
    # `crewai run` calls `uv run`, which must leave the environment under test alone.
    path = f"{NEXUS.parent}{os.pathsep}{os.environ['PATH']}"
    environment = office.environment(PATH=path, UV_NO_SYNC="1", CREWAI_DISABLE_TELEMETRY="true", **variables)
    command = [NEXUS.with_name("crewai"), "run"]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=900)


def told_to_run(text, verb):
    return shlex.split(re.search(rf"^  (?:uv run )?nexus ({verb} .*)$", text, re.MULTILINE)[1])


def test_the_embedded_crew_prices_the_sample_and_its_advice_leads_to_one_email(tmp_path):
    office, project = Office(tmp_path / "workspace", {}), (ROOT / "pyproject.toml").read_text()
    done = crewai_run(office)
    (run,) = office.json("runs", "list")
    assert (run["status"], run["planner"], run["tenant"]) == ("PAUSED", "crew", "sample"), done.stderr
    assert run["usage"]["model_calls"] >= 10
    assert all(f"To the {agent}." in done.stderr for agent in ("surveyor", "buyer", "estimator", "writer"))
    assert all(Path(file["path"]).stat().st_size and file["path"] in done.stdout for file in run["files"])
    assert (ROOT / "pyproject.toml").read_text() == project

    sample = office.home / "samples" / "estimating" / "bill.xlsx"
    by_the_book = office.json("--tenant", "sample", "run", "estimating", "--bill", sample)
    assert office.json("runs", "show", run["id"])["result"] == by_the_book["result"]

    office.tokens["admin"] = re.search(r"NEXUS_TOKEN=(\w+)", done.stdout)[1]
    settled = office.cli(*told_to_run(done.stdout, "quotes settle"), by="admin")
    # The sample tenant's mail stays in the outbox, even with a server set.
    office.json(*told_to_run(settled.stdout, "approvals approve"), by="admin", NEXUS_SMTP__HOST="127.0.0.1")
    assert len(office.outbox) == 1


def test_the_job_comes_from_a_setting(firm):
    crewai_run(firm, NEXUS_JOB="estimating --brief '40 m of 16 mm 4-core copper armoured' --planner playbook")
    (run,) = firm.json("runs", "list")
    assert (run["status"], run["tenant"]) == ("COMPLETED", "firm")
