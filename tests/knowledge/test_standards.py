"""A rule is never given without what limits it, nor for another case than its own."""

import pytest

SIZES = (1.5, 2.5, 4, 6, 10, 16, 25, 50, 70, 95, 120, 150, 185, 240)
RATINGS = "\n".join(
    f"| {size} | {metal} | {method} | {round(size * factor) + 11} |"
    for metal, factor in (("Copper", 3), ("Aluminium", 2))
    for method in ("Drawn into conduit on a wall", "Clipped direct to a masonry wall")
    for size in SIZES
)
PLACES = (
    "\n".join(
        f"({letter}) within {n} m of a gas cylinder store of class {letter.upper()};\n"
        for n, letter in enumerate("abcdefghijklmno", 2)
    )
    + "\n(p) in a tobacco barn."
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

## 6.5 Protective conductors

| Phase conductor (mm²) | Protective conductor |
|---|---|
| up to 16 | the same size |
| over 16 up to 35 | 16 mm² |
| over 35 | half the size |

## 6.6 Live work

Apprentices may work in a distribution board.

However, the board must first be isolated.

## 6.7 Positions

A meter box shall not be mounted

{PLACES}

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
        ("protective conductor for a 70 mm² phase conductor", ["half the size"]),
        ("protective conductor for a 16 mm² phase conductor", ["the same size"]),
        ("May apprentices work in a distribution board?", ["However, the board"]),
        ("Can a meter box be mounted in a tobacco barn?", ["shall not be mounted", "(p) in a tobacco"]),
        ("What does clause 6.7(p) say?", ["shall not be mounted\n(p) in a tobacco"]),
        ("What does table 6.1 say?", ["Size: 1.5 mm²"]),
    ],
)
def test_an_answer_has_what_is_needed_to_read_it_rightly(huts, question, parts):
    answer = huts.ask(question)
    assert [part for part in parts if part not in answer.answer] == []
    for cited in answer.citations:
        assert cited.quote in cited.text
        assert " ".join(cited.quote.split()) in " ".join(STANDARD.split())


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


@pytest.mark.parametrize(
    ("name", "content", "question", "answer"),
    [
        (
            "drive.html",
            "<h2>Output</h2><ul><li>Fit no capacitors.</li></ul><h2>Never</h2><p>Megger the terminals.</p>",
            "Can I megger the terminals?",
            "Never:\nMegger the terminals.",
        ),
        (
            "faq.txt",
            "Q: How long is a quote valid?\n\nA: 21 days.\n\nQ: Do you need a deposit?\n\nA: Yes.",
            "How long is a quote valid?",
            "Q: How long is a quote valid?\nA: 21 days.",
        ),
        (
            "kudu.csv",
            "Battery voltage,48 V\nWeight,32 kg\nIngress protection,IP65\nWarranty,10 years\n",
            "What is the weight of the Kudu?",
            "Weight | 32 kg",
        ),
        (
            "fees.csv",
            "Service,Normal,After hours\nCall-out fee,650,975\nRepair,480,720\n",
            "What is the after hours call-out fee?",
            "Service: Call-out fee; Normal: 650; After hours: 975",
        ),
    ],
)
def test_other_kinds_of_document_are_read_as_a_person_would(papers, name, content, question, answer):
    papers.add(name, content, base="manuals")
    assert papers.ask(question).answer == answer


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        ("A buried cable shall be laid at a depth of at least 0.6 m.", "conflicts"),
        ("A buried water pipe shall be laid at a depth of at least 300 mm.", "lacking"),
        ("A socket-outlet shall be at least 500 mm above the floor.", "lacking"),
    ],
)
def test_a_second_source_must_be_about_the_same_thing(huts, other, verdict):
    huts.add("site.md", other, base="manuals")
    assert huts.ask("Under SANS 99142-1, how deep must a cable be buried?").second_source == verdict
