"""The vectors of one tenant's knowledge base, in embedded Chroma.

The database says what a base holds. Chroma holds only a vector for each text, under the text's digest. An
ingest adds vectors, commits its rows, and only then drops the vectors that no row needs, so wherever it is
cut off, every committed row has its vector.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from knowledge.embedding import Embedder
from knowledge.encoder import Vectors
from nexus.errors import Conflict, Unavailable
from nexus.store.workspace import Workspace

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection

Progress = Callable[[int, int], None]
"""Told how many texts are embedded, and of how many."""

_WRITE_BATCH = 4096
_PROGRESS_BATCH = 256
_WAIT_S = 600


def text_key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


class VectorIndex:
    def __init__(self, workspace: Workspace, tenant: str, base: str) -> None:
        self.embedder = Embedder(workspace.settings)
        self._tenant, self._base = tenant, base
        self._folder = workspace.home / "index" / tenant / base

    @contextmanager
    def ingesting(self) -> Iterator[None]:
        """Exclude other ingests of this base, whose new vectors `keep` would drop. Searches go on."""
        with self._lock("ingest"):
            yield

    def add(self, texts: Iterable[str], progress: Progress | None = None) -> int:
        """Embed those of `texts` that have no vector yet, and say how many they were."""
        with self._turn() as client:
            held = set(self._create(client).get(include=[])["ids"])
        missing = [(key, text) for text in dict.fromkeys(texts) if (key := text_key(text)) not in held]
        for start in range(0, len(missing), _WRITE_BATCH):
            keys, batch = zip(*missing[start : start + _WRITE_BATCH], strict=True)
            vectors: list[Vectors] = []
            for offset in range(0, len(batch), _PROGRESS_BATCH):
                vectors.extend(self.embedder.documents(batch[offset : offset + _PROGRESS_BATCH]))
                if progress:
                    progress(start + len(vectors), len(missing))
            with self._turn() as client:
                self._create(client).upsert(ids=list(keys), embeddings=vectors)
        return len(missing)

    def keep(self, texts: Iterable[str]) -> None:
        """Drop every vector but those of `texts`, and all that another embedding model made."""
        with self._turn() as client:
            collection = self._create(client)
            stale = sorted(set(collection.get(include=[])["ids"]) - set(map(text_key, texts)))
            for start in range(0, len(stale), _WRITE_BATCH):
                collection.delete(ids=stale[start : start + _WRITE_BATCH])
            for other in client.list_collections():
                if other.name != collection.name:
                    client.delete_collection(other.name)

    def nearest(self, queries: Sequence[str], k: int, *, fingerprint: str) -> list[dict[str, float]]:
        """For each query, the cosines of its `k` nearest texts by key, best first.

        `fingerprint` is that of the embedder with which the base's rows were committed.
        """
        from chromadb.errors import NotFoundError

        cure = f"Run `nexus ingest {self._base}` again to index it afresh."
        if fingerprint != self.embedder.fingerprint:
            raise Conflict(
                f"The {self._base} was indexed with another embedding model than {self.embedder.name}. {cure}"
            )
        vectors = self.embedder.queries(queries)
        with self._turn() as client:
            try:
                collection = client.get_collection(self._name, embedding_function=None)
            except NotFoundError as error:
                raise Conflict(f"The {self._base}'s index is missing from {self._folder}. {cure}") from error
            found = collection.query(vectors, n_results=k, include=["distances"])
        return [
            {key: 1 - distance for key, distance in zip(keys, distances, strict=True)}
            for keys, distances in zip(found["ids"], found["distances"] or [], strict=True)
        ]

    @property
    def _name(self) -> str:
        # A new model fills a collection of its own, so the old one answers until the ingest commits.
        return f"{self._tenant}.{self._base}.{self.embedder.fingerprint}"

    def _create(self, client: "ClientAPI") -> "Collection":
        # What is not yet synced to the graph's files is inserted again by every client that opens them.
        return client.get_or_create_collection(
            self._name,
            configuration={"hnsw": {"space": "ip", "ef_construction": 64, "sync_threshold": 2}},
            metadata={"model": self.embedder.name},
            embedding_function=None,
        )

    @contextmanager
    def _turn(self) -> Iterator["ClientAPI"]:
        """Own Chroma, against other threads and processes.

        An open client keeps the graph in memory and never sees another process's writes, so none outlives
        its turn.
        """
        from chromadb.api.client import Client
        from chromadb.config import Settings
        from chromadb.errors import ChromaError

        # Spelt out, so that no environment variable or .env file can send the vectors to a server.
        settings = Settings(
            chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
            is_persistent=True,
            persist_directory=str(self._folder),
            anonymized_telemetry=False,
        )
        self.embedder.folder  # noqa: B018  A first export takes too long to be done under the lock.
        with self._lock("chroma"):
            try:
                with Client(settings=settings) as client:
                    yield client
            except ChromaError as error:
                raise Conflict(
                    f"The {self._base}'s index cannot be used ({error}). "
                    f"Delete {self._folder} and run `nexus ingest {self._base}` again."
                ) from error

    @contextmanager
    def _lock(self, purpose: str) -> Iterator[None]:
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder.with_suffix(f".{purpose}.lock"))
        try:
            lock.acquire(timeout=_WAIT_S, poll_interval=0.01)
        except Timeout as error:
            raise Unavailable(
                f"Another command is using the {self._base}. Try again when it ends."
            ) from error
        try:
            yield
        finally:
            lock.release()
