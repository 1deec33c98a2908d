"""One collection in embedded Chroma, made safe between processes and against being killed.

An open client keeps its graph in memory and never sees another process's writes, so no client outlives its
turn under the lock. Chroma rewrites the graph's files in place, and a kill at that moment ruins them, so
writes go to a copy, which a rename then makes the current generation.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import BaseFileLock, FileLock, Timeout

from nexus.errors import Conflict, Unavailable

if TYPE_CHECKING:
    from chromadb.api.models.Collection import Collection

_WAIT_S = 600


class ChromaFolder:
    """Holds a folder `<fingerprint>.<name>.<generation>` for each embedding model whose vectors are kept."""

    def __init__(self, home: Path, tenant: str, base: str) -> None:
        self._folder = home / "index" / tenant / base
        self._base, self._collection_name = base, f"{tenant}.{base}"
        self._owner = FileLock(self._folder.with_suffix(".owner.lock"))
        self._writer = FileLock(self._folder.with_suffix(".writer.lock"))

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        """Exclude other writers, but not readers. A thread may nest this."""
        with self._holding(self._writer):
            yield

    @contextmanager
    def reading(self, fingerprint: str) -> Iterator["Collection | None"]:
        with self._holding(self._owner):
            if current := self._current(fingerprint):
                with self._open(current) as collection:
                    yield collection
            else:
                yield None

    @contextmanager
    def writing(self, fingerprint: str) -> Iterator["Collection"]:
        """Readers go on meanwhile, and then see all that was written, or none of it."""
        # No path is used twice, because a process remembers for ever one that Chroma failed to open.
        name = secrets.token_hex(4)
        draft = self._folder / f"draft.{name}"
        with self.sole_writer():
            for abandoned in self._folder.glob("draft.*"):
                shutil.rmtree(abandoned)
            with self._holding(self._owner):
                if current := self._current(fingerprint):
                    shutil.copytree(current, draft)
            with self._open(draft) as collection:
                yield collection
            _flush(draft)
            with self._holding(self._owner):
                generation = _generation(current) + 1 if current else 1
                draft.rename(self._folder / f"{fingerprint}.{name}.{generation}")
                if current:
                    shutil.rmtree(current)

    def keep_only(self, fingerprint: str) -> None:
        """Drop other models' vectors, and whatever a killed writer left."""
        with self.sole_writer(), self._holding(self._owner):
            for folder in set(self._folder.glob("*/")) - {self._current(fingerprint)}:
                shutil.rmtree(folder, ignore_errors=True)

    def _current(self, fingerprint: str) -> Path | None:
        return max(self._folder.glob(f"{fingerprint}.*"), key=_generation, default=None)

    @contextmanager
    def _open(self, folder: Path) -> Iterator["Collection"]:
        from chromadb.api.client import Client
        from chromadb.config import Settings
        from chromadb.errors import ChromaError

        # Spelt out, so that no environment variable or .env file can send the vectors to a server.
        settings = Settings(
            chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
            is_persistent=True,
            persist_directory=str(folder),
            anonymized_telemetry=False,
        )
        try:
            with Client(settings=settings) as client:
                # What is not yet synced to the graph's files is inserted again by every later client.
                yield client.get_or_create_collection(
                    self._collection_name,
                    configuration={"hnsw": {"space": "ip", "ef_construction": 64, "sync_threshold": 2}},
                    embedding_function=None,
                )
        except (ChromaError, AttributeError) as error:  # The second try at a damaged folder gives the latter.
            raise Conflict(
                f"The {self._base} index cannot be used ({error}). "
                f"Delete {self._folder} and run `nexus ingest {self._base}` again."
            ) from error

    @contextmanager
    def _holding(self, lock: BaseFileLock) -> Iterator[None]:
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            held = lock.acquire(timeout=_WAIT_S, poll_interval=0.01)
        except Timeout as error:
            raise Unavailable(f"Another command is using the {self._base} index. Try again later.") from error
        with held:
            yield


def _generation(folder: Path) -> int:
    return int(folder.suffix[1:])


def _flush(folder: Path) -> None:
    """So that a power cut cannot keep the rename and lose the contents."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
