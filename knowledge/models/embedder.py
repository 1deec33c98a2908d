"""Text to vectors, with the model that the settings name."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from knowledge.models.exported import exported
from knowledge.models.graph import MANIFEST, Floats, Graph, load_tokenizer, loaded
from nexus.domain.record import Record
from nexus.settings import Settings

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class Prompt(Record):
    text: str = ""
    unpooled_tokens: int = 0
    """How many leading tokens the model's pooling leaves out."""


class Manifest(Record):
    fingerprint: str
    dimensions: int
    window_tokens: int
    query: Prompt
    document: Prompt


class Embedder:
    """Cheap to make and safe to share. The model is exported once a user, and loaded once a process."""

    def __init__(self, settings: Settings) -> None:
        self.name, self._model_cache = settings.embedding_model, settings.model_cache

    @property
    def fingerprint(self) -> str:
        """Equal for embedders whose vectors can be compared, whatever the model is called."""
        return self._manifest.fingerprint

    @property
    def room_tokens(self) -> int:
        """How much of a document the model reads, after its prompt and its own markers."""
        return self._manifest.window_tokens - len(self._counter.encode(self._manifest.document.text))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return list(map(len, self._counter.encode_batch_fast(list(texts), add_special_tokens=False)))

    def documents(self, texts: Sequence[str]) -> Floats:
        return self._encode(texts, self._manifest.document)

    def queries(self, texts: Sequence[str]) -> Floats:
        return self._encode(texts, self._manifest.query)

    def _encode(self, texts: Sequence[str], prompt: Prompt) -> Floats:
        if not texts:
            return np.empty((0, self._manifest.dimensions), np.float32)
        return encode(loaded(self._folder, self._manifest.window_tokens), texts, prompt)

    @cached_property
    def _folder(self) -> Path:
        return exported(self.name, "embedding", self._model_cache)

    @cached_property
    def _manifest(self) -> Manifest:
        return Manifest.model_validate_json((self._folder / MANIFEST).read_bytes())

    @cached_property
    def _counter(self) -> "Tokenizer":
        return load_tokenizer(self._folder)


def encode(graph: Graph, texts: Sequence[str], prompt: Prompt) -> Floats:
    """A unit vector for each text."""

    def inputs(text: str) -> dict[str, Sequence[int]]:
        tokens = graph.tokenizer.encode(prompt.text + text).ids
        return {"tokens": tokens, "pooled": [at >= prompt.unpooled_tokens for at in range(len(tokens))]}

    vectors = graph.run_each(inputs, texts)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return vectors
