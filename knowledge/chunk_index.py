"""A base's chunks by their words and by their vectors' keys, as arrays that are mapped from disk.

The index is made from the database alone, so it can always be made again. Its rows are the chunks of the
documents, in order.
"""

import shutil
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knowledge.chroma import flush
from knowledge.keywords import Bm25, Postings, Scores, keys_of, pairs_of
from knowledge.vectors import text_key
from nexus.digest import digest
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.chunk import Chunk
from nexus.store.knowledge import BaseStore, StoredDocument

_FORMAT = 1
"""Goes up with any change to the terms or the arrays."""

_K1, _B = 0.9, 0.75
_PAIR_WEIGHT = 0.35
"""What two words in the query's own order add, beside the words."""

_POSTINGS = ("words", "pairs", "exact")


def index_folder(store: BaseStore, documents: Sequence[StoredDocument]) -> Path:
    version = digest([_FORMAT, *(document.id for document in documents)])[:16]
    return store.workspace.home / "index" / store.tenant / f"{store.base}.words" / version


class ChunkIndex:
    def __init__(self, folder: Path) -> None:
        def array(name: str) -> NDArray[Any]:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        self._words, self._pairs, self._exact = (
            Postings(*(array(f"{name}.{field.name}") for field in fields(Postings))) for name in _POSTINGS
        )
        self._by_word, self._by_pair = Bm25(self._words, _K1, _B), Bm25(self._pairs, _K1, _B)
        self._window_keys, self._window_starts = array("window_keys"), array("window_starts")
        self._sorted_keys, self._sorted_rows = array("sorted_keys"), array("sorted_rows")
        self._spellings = array("spellings")
        self.lengths = self._words.lengths
        """Of each chunk, in the words that it can be found by."""

    def scores(self, stems: Sequence[str]) -> Scores:
        """As a share of what a chunk that held every word would score."""
        keys = keys_of(stems)
        (by_word, most), (by_pair, _) = self._by_word.weigh(keys), self._by_pair.weigh(pairs_of(keys))
        return ((by_word + _PAIR_WEIGHT * by_pair) / (most or 1)).astype(np.float32, copy=False)

    def frequency(self, stem: str) -> int:
        return len(self._words.holding(stem))

    def with_code(self, code: str) -> NDArray[np.int32]:
        return self._exact.holding(f"#{code}")

    def of_clause(self, number: str) -> NDArray[np.int32]:
        return self._exact.holding(f"§{number}")

    def under_clause(self, number: str) -> NDArray[np.int32]:
        return self._exact.holding(f"<{number}")

    def window_keys(self, row: int) -> list[str]:
        return list(map(bytes.decode, self._window_keys[slice(*self._window_starts[row : row + 2])]))

    def with_window(self, key: str) -> NDArray[np.int32]:
        first, last = (self._sorted_keys.searchsorted(key.encode(), side) for side in ("left", "right"))
        rows: NDArray[np.int32] = self._sorted_rows[first:last]
        return rows

    def spellings(self, initial: str) -> list[str]:
        """Every word of the base that begins so."""
        words = self._sorted_words
        return words[bisect_left(words, initial) : bisect_left(words, chr(ord(initial) + 1))]

    @cached_property
    def _sorted_words(self) -> list[str]:
        return self._spellings.tobytes().decode().split()


def build_index(folder: Path, store: BaseStore, documents: Iterable[StoredDocument]) -> None:
    """The folder appears whole or not at all, in place of the base's earlier ones."""
    stems, exact, windows, spellings = [], [], [], set[str]()
    for document in documents:
        naming = " ".join(dict.fromkeys(filter(str.isalpha, terms.words(document.naming))))
        for chunk in store.all_chunks(document.id):
            text = "\n".join((naming, *chunk.headings[-2:], chunk.text))
            words = terms.words(text)
            spellings.update(words)
            stems.append(keys_of(filter(None, map(terms.stem, words))))
            exact.append(keys_of(_exact_terms(chunk, f"{document.naming}\n{text}")))
            windows.append([text_key(window) for window in chunk.window_texts])

    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for name, keys in zip(_POSTINGS, (stems, list(map(pairs_of, stems)), exact), strict=True):
        for field, values in vars(Postings.of_keys(keys)).items():
            np.save(draft / f"{name}.{field}.npy", values)
    for name, values in _window_arrays(windows).items():
        np.save(draft / f"{name}.npy", values)
    spelt = " ".join(sorted(filter(str.isalpha, spellings))).encode()
    np.save(draft / "spellings.npy", np.frombuffer(spelt, np.uint8))
    flush(draft)
    for earlier in set(folder.parent.iterdir()) - {draft}:
        shutil.rmtree(earlier, ignore_errors=True)
    draft.rename(folder)


def _exact_terms(chunk: Chunk, text: str) -> list[str]:
    found = [f"#{code}" for code in terms.codes(text)]
    found += {f"§{table}" for block in chunk.blocks if (table := terms.table_number(block.caption))}
    if number := terms.clause_number(chunk.clause):
        parts = number.split(".")
        found += [f"§{number}", *(f"<{'.'.join(parts[:depth])}" for depth in range(1, len(parts)))]
    return found


def _window_arrays(windows: Sequence[Sequence[str]]) -> dict[str, NDArray[Any]]:
    keys = np.array([key for its in windows for key in its], np.bytes_)
    counts, order = np.fromiter(map(len, windows), np.int64), keys.argsort(kind="stable")
    return {
        "window_keys": keys,
        "window_starts": np.cumulative_sum(counts, include_initial=True),
        "sorted_keys": keys[order],
        "sorted_rows": np.repeat(np.arange(len(counts), dtype=np.int32), counts)[order],
    }
