"""The knowledge base at the command line."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlparse

from tests.support.library import MANUAL, TESTS


def test_from_a_folder_to_an_answer_whose_source_can_be_opened(papers):
    office = papers.office
    papers.write("tests.md", TESTS)
    report = office.json("ingest", "standards", papers.folder)
    assert (report["documents"], report["chunks"], report["embedded"]) == (1, 4, 4)

    queries = office.home / "queries.txt"
    queries.write_bytes(
        "\ufeffWhat is the limit for bonding resistance?\r\n\r\nWho won the rugby?\r\n".encode()
    )
    replies = map(json.loads, office.cli("ask", "--queries", queries, "--json").stdout.splitlines())
    assert [(reply["answered"], len(reply["citations"])) for reply in replies] == [
        (True, 1),
        (False, 0),
        (False, 0),
    ]
    [hit] = office.json("search", "standards", "8.6.7", "-k", 1)["hits"]
    assert {"source", "clause", "page", "date", "confidence", "text"} < set(hit)

    told = office.cli("ask", "What is the limit for bonding resistance?").stdout
    link = next(word for word in told.split() if word.startswith("file:"))
    assert Path(urlparse(link).path).read_text() == TESTS


def test_python_m_ingest_indexes_every_base_again_and_names_a_bad_file(stocked):
    stocked.write("kestrel.md", MANUAL.replace("seven", "nine"))
    stocked.write("tests.md", "")
    command = [sys.executable, "-m", "ingest", "--json"]
    done = subprocess.run(command, env=stocked.office.environment(), capture_output=True, text=True)
    reports = {report["base"]: report["embedded"] for report in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, reports, "tests.md" in done.stderr) == (1, {"catalogue": 0, "manuals": 1}, True)


def test_the_samples_fill_every_base_of_their_own_tenant_alone(firm):
    firm.json("init", "--samples")
    assert all(base["chunks"] and not base["stale"] for base in firm.json("--tenant", "sample", "bases"))
    assert firm.json("--tenant", "sample", "ask", "allowed volt drop")["second_source"] == "agrees"
    assert firm.json("bases", "standards") == []
