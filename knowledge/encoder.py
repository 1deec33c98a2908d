"""Runs an exported embedding model, with onnxruntime and tokenizers alone."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nexus.domain.record import Record

GRAPH, TOKENIZER, MANIFEST = "model.onnx", "tokenizer.json", "manifest.json"

Vectors = NDArray[np.float32]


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


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.manifest.window_tokens)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str], prompt: Prompt) -> Vectors:
        """A unit vector for each text.

        Texts run one at a time, a thread to a core. Int8 scales each input by its largest value, so in a
        batch a text's vector would depend on its neighbours.
        """
        vectors = np.empty((len(texts), self.manifest.dimensions), np.float32)

        def fill(row: int) -> None:
            tokens = np.array([self._tokenizer.encode(prompt.text + texts[row]).ids], np.int64)
            pooled = np.ones_like(tokens)
            pooled[:, : prompt.unpooled_tokens] = 0
            vectors[row] = self._session.run(None, {"tokens": tokens, "pooled": pooled})[0][0]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(fill, range(len(texts))))
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors
