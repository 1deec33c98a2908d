"""The vectors of one tenant's knowledge base.

The database says what a base holds. Chroma holds only a vector for each text, under the text's digest. An
ingest adds vectors, commits its rows, and only then drops the vectors that no row needs, so wherever it is
cut off, every committed row has its vector.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager

import numpy as np

from knowledge.chroma import ChromaFolder
from knowledge.embedding import Embedder
from nexus.errors import Conflict
from nexus.store.workspace import Workspace

Progress = Callable[[int, int], None]
"""Told how many texts are embedded, and of how many."""

_WRITE_BATCH = 4096
_PROGRESS_BATCH = 256


def text_key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


class VectorIndex:
    def __init__(self, workspace: Workspace, tenant: str, base: str) -> None:
        self.embedder = Embedder(workspace.settings)
        self._base = base
        self._chroma = ChromaFolder(workspace.home, tenant, base)

    def ingesting(self) -> AbstractContextManager[None]:
        """Exclude other ingests of this base, whose new vectors `keep` would drop. Searches go on."""
        return self._chroma.sole_writer()

    def add(self, texts: Iterable[str], progress: Progress | None = None) -> int:
        """Embed those of `texts` that have no vector yet, and say how many they were."""
        held = self._held()
        missing = [text for text in dict.fromkeys(texts) if text_key(text) not in held]
        if not missing:
            return 0
        with self._chroma.writing(self.embedder.fingerprint) as collection:
            for start in range(0, len(missing), _WRITE_BATCH):
                batch = missing[start : start + _WRITE_BATCH]
                vectors = []
                for offset in range(0, len(batch), _PROGRESS_BATCH):
                    vectors.append(self.embedder.documents(batch[offset : offset + _PROGRESS_BATCH]))
                    if progress:
                        progress(start + sum(map(len, vectors)), len(missing))
                collection.upsert(ids=list(map(text_key, batch)), embeddings=np.concatenate(vectors))
        return len(missing)

    def keep(self, texts: Iterable[str]) -> None:
        """Drop every vector but those of `texts`, and all that another embedding model made."""
        if stale := sorted(self._held() - set(map(text_key, texts))):
            with self._chroma.writing(self.embedder.fingerprint) as collection:
                for start in range(0, len(stale), _WRITE_BATCH):
                    collection.delete(ids=stale[start : start + _WRITE_BATCH])
        self._chroma.keep_only(self.embedder.fingerprint)

    def nearest(self, queries: Sequence[str], k: int, *, fingerprint: str) -> list[dict[str, float]]:
        """For each query, the cosines of its `k` nearest texts by key, best first.

        `fingerprint` is that of the embedder with which the base's rows were committed.
        """
        cure = f"Run `nexus ingest {self._base}` again to build it afresh."
        if fingerprint != self.embedder.fingerprint:
            raise Conflict(
                f"The {self._base} index was built with another embedding model than "
                f"{self.embedder.name}. {cure}"
            )
        vectors = self.embedder.queries(queries)
        with self._chroma.reading(fingerprint) as collection:
            if collection is None:
                raise Conflict(f"The {self._base} index is missing. {cure}")
            found = collection.query(vectors, n_results=k, include=["distances"])
        return [
            {key: 1 - distance for key, distance in zip(keys, distances, strict=True)}
            for keys, distances in zip(found["ids"], found["distances"] or [], strict=True)
        ]

    def _held(self) -> set[str]:
        with self._chroma.reading(self.embedder.fingerprint) as collection:
            return set() if collection is None else set(collection.get(include=[])["ids"])
