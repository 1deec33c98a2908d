"""Text to vectors, with the model that the settings name."""

import hashlib
import shutil
import sys
import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from filelock import FileLock

from knowledge.encoder import MANIFEST, Encoder, Manifest, Vectors
from nexus.errors import BadInput
from nexus.models.download import model_folder
from nexus.settings import Settings

_FORMAT = "int8-1"
"""Change this with anything in the export that changes a vector."""

_loading = threading.Lock()


class Embedder:
    """Cheap to make and safe to share. The model is exported once a user, and loaded once a process."""

    def __init__(self, settings: Settings) -> None:
        self.name = settings.embedding_model
        self._cache = settings.model_cache.expanduser() / "embedders"

    @property
    def fingerprint(self) -> str:
        """Equal for embedders whose vectors can be compared, whatever the model is called."""
        return self._manifest.fingerprint

    @property
    def window_tokens(self) -> int:
        """The model reads no more of a text than this, counting its prompt and its own markers."""
        return self._manifest.window_tokens

    def documents(self, texts: Sequence[str]) -> Vectors:
        return self._encoder.encode(texts, self._manifest.document)

    def queries(self, texts: Sequence[str]) -> Vectors:
        return self._encoder.encode(texts, self._manifest.query)

    @cached_property
    def folder(self) -> Path:
        """The exported model, with its `tokenizer.json`."""
        folder = self._cache / _cache_key(self.name)
        if not folder.is_dir():
            try:
                self._cache.mkdir(parents=True, exist_ok=True)
                with FileLock(folder.with_suffix(".lock")):
                    if not folder.is_dir():
                        _export(self.name, folder)
            except OSError as error:
                raise BadInput(
                    f"The model cache {self._cache} cannot be written ({error.strerror}). "
                    "Set NEXUS_MODEL_CACHE to a folder that can."
                ) from error
        return folder

    @cached_property
    def _manifest(self) -> Manifest:
        return Manifest.model_validate_json((self.folder / MANIFEST).read_bytes())

    @property
    def _encoder(self) -> Encoder:
        folder = self.folder
        with _loading:
            return _load(folder)


@lru_cache(maxsize=2)
def _load(folder: Path) -> Encoder:
    return Encoder(folder)


def _model_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in {".json", ".safetensors"})


def _cache_key(name: str) -> str:
    """Found without reading the weights, yet new when a model's own folder is edited."""
    folder = Path(name).expanduser()
    files = _model_files(folder.resolve()) if folder.is_dir() else []
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr((_FORMAT, name, stamps)).encode()).hexdigest()[:16]


def _fingerprint(source: Path) -> str:
    digest = hashlib.sha256(_FORMAT.encode())
    for path in _model_files(source):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _export(name: str, folder: Path) -> None:
    source = model_folder(name)
    print(f"Preparing the model {name}. This happens once.", file=sys.stderr)

    from knowledge.export import export

    # The folder appears whole or not at all.
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        export(name, source, partial, _fingerprint(source))
    except Exception as error:  # A damaged or foreign model fails with any of its libraries' errors.
        shutil.rmtree(partial)
        cause = str(error).partition("\n")[0]
        raise BadInput(
            f"'{name}' cannot be used for embedding ({cause}). Set NEXUS_EMBEDDING_MODEL to another model."
        ) from error
    partial.rename(folder)
