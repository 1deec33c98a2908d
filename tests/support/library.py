"""A firm with a folder of documents."""

import pytest

from crews.use_cases import knowledge, questions
from nexus.domain.knowledge.bases import Base

TESTS = """---
title: Testing guide
date: 2026-03-02
---

## 8.6.1 Bonding

The resistance of the bonding path must not exceed 0.2 Ω. A high reading usually comes from a loose clamp.

## 8.6.7 Insulation resistance

Apply a test voltage of 500 V between the live conductors and earth.

The insulation resistance must be at least 1.0 MΩ, unless heating elements are connected.

## 8.6.17 Earth loop impedance

| Main breaker | Maximum loop impedance (Ω) |
|---|---|
| 60 A | 1.917 |
| 80 A | 1.438 |

## 9.1 Labels

Every distribution board must carry a label that names each of its circuits.
"""
MANUAL = """# Kestrel inverter

## Models

The KV-3600 is a single-phase inverter. The KV-3600B adds a second battery port.

## Fault codes

| Code | Meaning | Action |
|---|---|---|
| F12 | Panel insulation fault | Dry the roof connectors |
| F21 | Heat sink too hot | Clear the air inlet |

## Warranty

The warranty lasts seven years from the date of installation.
"""


class Papers:
    def __init__(self, office):
        self.office, self.folder = office, office.home.parent / "papers"

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def ingest(self, *paths, base="standards", by="admin", **options):
        return knowledge.ingest(self.office.caller(by), Base(base), paths, **options)

    def add(self, name, content, base="standards"):
        return self.ingest(self.write(name, content), base=base)

    def search(self, query, base="standards", k=5, by="admin"):
        return next(knowledge.search(self.office.caller(by), Base(base), [query], k))

    def places(self, query, **options):
        return [(hit.source, hit.clause) for hit in self.search(query, **options).hits]

    def ask(self, question, *bases, by="admin"):
        return next(questions.ask(self.office.caller(by), [question], list(map(Base, bases))))


@pytest.fixture
def papers(firm):
    return Papers(firm)


@pytest.fixture
def stocked(papers):
    papers.add("tests.md", TESTS)
    papers.add("kestrel.md", MANUAL, base="manuals")
    return papers
