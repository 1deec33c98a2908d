"""Chunks, counted by the real embedder's tokenizer."""

from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.models.embedder import Embedder
from nexus.domain.knowledge.chunk import written
from nexus.domain.knowledge.chunking import chunks_of
from nexus.domain.knowledge.document import Block, Document, Section
from nexus.domain.knowledge.rows import labelled
from nexus.domain.knowledge.sentences import sentence_spans
from nexus.settings import Settings

embedder = cache(lambda: Embedder(Settings()))
PROSE = [
    f"Circuit {n} is tested on its own, and the reading is written on sheet {n * 7}. " * 3 for n in range(60)
]


def cut(*blocks, headings=("8.6 Insulation tests",)):
    blocks = tuple(Block(block.strip()) if isinstance(block, str) else block for block in blocks)
    document = Document("", None, (Section(headings, headings[-1], blocks),))
    return chunks_of(document, embedder().count_tokens, embedder().room_tokens)


def tokens(text):
    return embedder().count_tokens([text])[0]


def squashed(texts):
    return "".join("".join(texts).split())


words = st.sampled_from(
    ["earth", "Ω", "4.2.1", "photovoltaic-string", "电缆", "end.", "Next", "a,b,c,d", "x" * 150]
)
runs = st.builds(
    lambda some, gap, times: gap.join(some * times),
    st.lists(words, min_size=1),
    st.sampled_from(" \n,"),
    st.integers(1, 120),
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(runs, min_size=1, max_size=5))
def test_a_chunk_has_512_tokens_at_most_and_all_of_its_text_is_embedded(paragraphs):
    chunks = cut(*paragraphs, headings=("Annex " + "long heading " * 40,))
    assert max(tokens(chunk.text) for chunk in chunks) <= 510
    assert max(tokens(text) for chunk in chunks for text in chunk.window_texts) <= embedder().room_tokens
    assert squashed(written(window) for chunk in chunks for window in chunk.windows) == squashed(paragraphs)


def test_each_chunk_begins_with_the_last_64_tokens_of_the_one_before():
    chunks = cut(*PROSE)
    assert len(chunks) > 5
    for before, after in pairwise(chunks):
        overlap = written(after.overlap)
        assert 60 <= tokens(overlap) <= 64
        assert squashed([before.text]).endswith(squashed([overlap]))
        assert after.text.startswith(overlap)


def test_a_tables_header_stays_with_its_rows():
    rows = [Block(f"{n} A | {n / 7:.3f}", header="Breaker | Limit") for n in range(300)]
    chunks = cut(*rows)
    assert len(chunks) > 3
    assert all(chunk.text.startswith("Breaker | Limit\n") for chunk in chunks)
    assert all("Breaker | Limit\n" in text for chunk in chunks for text in chunk.window_texts)
    assert {block for chunk in chunks for block in chunk.blocks} == set(rows)


def test_a_row_too_wide_for_a_window_is_split_by_columns_and_keeps_what_names_it():
    header, row = (" | ".join(f"{word} {n}" for n in range(200)) for word in ("Column", "value"))
    last = cut(Block(row, header=header))[-1].blocks[-1]
    assert labelled(last, {"199"}) == "Column 0: value 0; Column 1: value 1; Column 199: value 199"


@pytest.mark.parametrize(
    "blocks", [PROSE, [Block(f"Item {n} | R{n}.50", header="What | Rate") for n in range(900)]]
)
def test_an_insertion_and_a_new_number_leave_distant_windows_as_they_were(blocks):
    def windows(*given, **options):
        return {text for chunk in cut(*given, **options) for text in chunk.window_texts}

    before, after = (
        windows(*blocks),
        windows("A new first paragraph.", *blocks, headings=("9.1 Insulation tests",)),
    )
    assert len(after - before) <= 4 < len(before) / 4


def test_a_window_is_on_one_page():
    [chunk] = cut(Block("The resistance shall", 3), Block("not exceed 0.2 Ω.", 4))
    assert [[block.page for block in window] for window in chunk.windows] == [[3], [4]]


def test_sentences_do_not_end_at_initials_abbreviations_or_clause_numbers():
    said = ["8.6.7. See Fig. 3, e.g. Table 2 of J. Watt.", "It is 253 V.", "Is it (really)?", "Yes"]
    text = " ".join(said)
    assert [text[start:end] for start, end in sentence_spans(text)] == said
