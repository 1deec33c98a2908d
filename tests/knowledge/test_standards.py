"""A rule is never given without what limits it, nor for another case than its own."""

import pytest

SIZES = (1.5, 2.5, 4, 6, 10, 16, 25, 50, 70, 95, 120, 150, 185, 240)
RATINGS = "\n".join(
    f"| {size} | {metal} | {method} | {round(size * factor) + 11} |"
    for metal, factor in (("Copper", 3), ("Aluminium", 2))
    for method in ("Drawn into conduit on a wall", "Clipped direct to a masonry wall")
    for size in SIZES
)
STANDARD = f"""---
title: The wiring of huts
date: 2024-07-15
---

SANS 99142-1

## 5.1 Voltage drop

5.1.1 The voltage drop shall not exceed 5 % of the nominal voltage.

5.1.2 The requirement of 5.1.1 does not apply to motor starting.

## 6.1 Earth leakage

Every socket-outlet shall be protected by an earth leakage device.

Exception: A red socket-outlet for a freezer need not be.

## 6.2 Buried cables

6.2.1 A buried cable shall be laid at a depth of at least 500 mm.

6.2.2 Under a roadway, the depth of a buried cable shall be at least 800 mm.

## 6.4 Conductors

The neutral conductor shall be coloured black.

Table 6.1 — Current-carrying capacity

| Size (mm²) | Metal | Method | Current (A) |
|---|---|---|---|
{RATINGS}

NOTE Multiply these values by 0.8 in a roof space.

## 7 Prohibited practices

- Bridging an earth leakage unit.
- Installing a socket-outlet in a shower.
"""


@pytest.fixture
def huts(papers):
    papers.add("edition-3.md", STANDARD)
    return papers


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("Must every socket outlet have earth leakage protection?", ["Every socket", "Exception: A red"]),
        ("maximum voltage drop", ["5 %", "does not apply to motor starting"]),
        ("current of 2.5mm copper in conduit", ["Size: 2.5 mm²; Metal: Copper", "19 A", "NOTE Multiply"]),
        ("current-carrying capacity of 95 mm² aluminium", ["Size: 95 mm²; Metal: Aluminium", "201 A"]),
        ("Can I install a socket outlet in a shower?", ["7 Prohibited practices:\n"]),
        ("What does the standard say about buried cable depth?", ["500 mm"]),
        ("According to SANS 99142-1, what colour is the neutral?", ["coloured black"]),
        ("What does SANS 99142-1 clause 6.2.2 say?", ["800 mm"]),
        ("What does table 6.1 say?", ["Size: 1.5 mm²"]),
    ],
)
def test_an_answer_has_what_is_needed_to_read_it_rightly(huts, question, parts):
    answer = huts.ask(question)
    assert [part for part in parts if part not in answer.answer] == []
    assert all(cited.quote in STANDARD and cited.quote in cited.text for cited in answer.citations)


@pytest.mark.parametrize(
    "question",
    [
        "current-carrying capacity of 35 mm² copper",
        "What colour is the earth conductor?",
        "According to SANS 10400, what colour is the neutral?",
    ],
)
def test_another_size_conductor_or_standard_is_no_answer(huts, question):
    assert not huts.ask(question).answered


def test_the_newer_edition_leads_and_the_older_is_said_to_conflict(huts):
    huts.add("edition-2.md", STANDARD.replace("2024", "2017").replace("500 mm", "450 mm"))
    first, second = huts.ask("How deep must a cable be buried?").answer.splitlines()
    assert "500 mm. [VERIFIED: edition-3.md" in first
    assert second.startswith("A second source conflicts (edition-2.md, 6.2.1; older, of 2017-07-15)")


def test_a_rate_comes_with_its_region_and_with_the_others_if_none_is_asked(papers):
    sheet = (
        "Gauteng\nItem,Rate\nElectrician per hour,450\n\nWestern Cape\nItem,Rate\nElectrician per hour,520\n"
    )
    papers.add("rates.csv", sheet, base="pricing")
    assert papers.ask("electrician rate per hour in the Western Cape").answer == (
        "Western Cape: Item: Electrician per hour; Rate: 520"
    )
    assert len(papers.ask("electrician rate per hour").citations) == 2
