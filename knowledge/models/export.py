"""A sentence-transformers model, rewritten once as int8 ONNX and checked against the original."""

import logging
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer

from knowledge.models import embedder, reranker
from knowledge.models.embedder import Prompt
from knowledge.models.graph import GRAPH, MANIFEST, TOKENIZER, Graph

# The E5 models were trained with prefixes that their configuration does not state.
_E5 = re.compile(r"\be5-(small|base|large)(-v2)?$")
_PROBES = ("Armoured cable, 16 mm, four cores", "The earth loop impedance is measured at every socket. " * 8)
_QUESTION = "Where is loop impedance measured?"
_LEAST_COSINE = 0.95
_MOST_LOGIT_ERROR = 1.5


def export_embedder(name: str, source: Path, target: Path, fingerprint: str) -> None:
    model = _load(SentenceTransformer, source)
    query, document = _prompts(name, model)
    expected = model.encode(
        list(_PROBES), prompt=query.text, normalize_embeddings=True, show_progress_bar=False
    )
    manifest = embedder.Manifest(
        fingerprint=fingerprint,
        dimensions=expected.shape[1],
        window_tokens=model.max_seq_length,
        query=query,
        document=document,
    )
    (target / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")
    graph = _write_graph(model, _Embedding(model), "pooled", target)
    cosine = (embedder.encode(graph, _PROBES, query) * expected).sum(axis=1).min()
    if not cosine >= _LEAST_COSINE:
        raise ValueError(f"its int8 copy agrees with it only to a cosine of {cosine:.2f}")


def export_reranker(source: Path, target: Path) -> None:
    # Given any other model, the library adds a scoring layer of random weights.
    trained = transformers.AutoConfig.from_pretrained(source, local_files_only=True)
    if "ForSequenceClassification" not in str(trained.architectures) or trained.num_labels != 1:
        raise ValueError("it is not a cross-encoder that gives one score")
    model = _load(CrossEncoder, source)
    pairs = [(_QUESTION, probe) for probe in _PROBES]
    expected = model.predict(pairs, activation_fn=torch.nn.Identity(), show_progress_bar=False)
    manifest = reranker.Manifest(window_tokens=model.max_seq_length)
    (target / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")
    graph = _write_graph(model, _Scoring(model), "segments", target)
    error = np.abs(reranker.score(graph, _QUESTION, _PROBES) - expected).max()
    if not error <= _MOST_LOGIT_ERROR:
        raise ValueError(f"its int8 copy's scores are out by {error:.1f}")


def _load(kind: type[Any], source: Path) -> Any:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    return kind(str(source), device="cpu", local_files_only=True, model_kwargs={"dtype": torch.float32})


def _prompts(name: str, model: Any) -> tuple[Prompt, Prompt]:
    def prompt(names: list[str], e5_prefix: str) -> Prompt:
        stated = (model.prompts.get(key) for key in [*names, model.default_prompt_name])
        text = next(filter(None, stated), e5_prefix if _E5.search(name.rstrip("/")) else "")
        if not text or all(getattr(module, "include_prompt", True) for module in model):
            return Prompt(text=text)
        return Prompt(text=text, unpooled_tokens=model.preprocess([""], prompt=text)["prompt_length"])

    return prompt(["query"], "query: "), prompt(["document", "passage", "corpus"], "passage: ")


class _Embedding(torch.nn.Module):
    """Every module of the model, pooling included, over one unpadded text."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.steps = torch.nn.ModuleList(model)

    def forward(self, tokens: torch.Tensor, pooled: torch.Tensor) -> Any:
        reader, *rest = self.steps
        features = {**reader({"input_ids": tokens}), "attention_mask": pooled}
        for step in rest:
            features = step(features)
        return features["sentence_embedding"]


class _Scoring(torch.nn.Module):
    """The classifier over one unpadded pair."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.classifier = model.model
        self.reads_segments = "token_type_ids" in model.tokenizer.model_input_names

    def forward(self, tokens: torch.Tensor, segments: torch.Tensor) -> Any:
        more = {"token_type_ids": segments} if self.reads_segments else {}
        return self.classifier(input_ids=tokens, **more).logits


def _write_graph(model: Any, module: torch.nn.Module, second_input: str, target: Path) -> Graph:
    model.tokenizer.backend_tokenizer.save(str(target / TOKENIZER))
    tokens = model.tokenizer(_PROBES[0], return_tensors="pt")["input_ids"]
    exact, inputs = target / "float32.onnx", ["tokens", second_input]
    muted = logging.root.manager.disable
    logging.disable(logging.WARNING)  # The quantiser gives its advice on the root logger.
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            torch.onnx.export(
                module.eval(),
                (tokens, torch.ones_like(tokens)),
                str(exact),
                input_names=inputs,
                dynamic_axes={name: {1: "length"} for name in inputs},
                opset_version=17,
                dynamo=False,
            )
            # Seven-bit weights cannot overflow on processors that lack VNNI.
            quantize_dynamic(
                exact,
                target / GRAPH,
                op_types_to_quantize=["MatMul"],
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,
            )
    finally:
        logging.disable(muted)
    exact.unlink()
    return Graph(target, model.max_seq_length)
