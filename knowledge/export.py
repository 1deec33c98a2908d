"""A sentence-transformers model, rewritten once as int8 ONNX so that it can run without torch."""

import logging
import re
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer

from knowledge.encoder import GRAPH, MANIFEST, TOKENIZER, Encoder, Manifest, Prompt

# The E5 models were trained with prefixes that their configuration does not state.
_E5 = re.compile(r"\be5-(small|base|large)(-v2)?$")
_PROBES = ("Armoured cable, 16 mm, four cores", "The earth loop impedance is measured at every socket. " * 8)
_LEAST_COSINE = 0.95


def export(name: str, source: Path, target: Path, fingerprint: str) -> None:
    """Write the graph, tokenizer and manifest into `target`, and check them against the original."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model: Any = SentenceTransformer(
        str(source), device="cpu", local_files_only=True, model_kwargs={"dtype": torch.float32}
    )
    query, document = _prompts(name, model)
    expected = model.encode(
        list(_PROBES), prompt=query.text, normalize_embeddings=True, show_progress_bar=False
    )
    manifest = Manifest(
        fingerprint=fingerprint,
        dimensions=expected.shape[1],
        window_tokens=model.max_seq_length,
        query=query,
        document=document,
    )
    (target / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")
    model.tokenizer.backend_tokenizer.save(str(target / TOKENIZER))
    _write_graph(model, target)
    cosine = (Encoder(target).encode(_PROBES, query) * expected).sum(axis=1).min()
    if not cosine >= _LEAST_COSINE:
        raise ValueError(f"its int8 copy agrees with it only to a cosine of {cosine:.2f}")


def _prompts(name: str, model: Any) -> tuple[Prompt, Prompt]:
    def prompt(names: list[str], e5_prefix: str) -> Prompt:
        stated = (model.prompts.get(key) for key in [*names, model.default_prompt_name])
        text = next(filter(None, stated), e5_prefix if _E5.search(name.rstrip("/")) else "")
        if not text or all(getattr(module, "include_prompt", True) for module in model):
            return Prompt(text=text)
        return Prompt(text=text, unpooled_tokens=model.preprocess([""], prompt=text)["prompt_length"])

    return prompt(["query"], "query: "), prompt(["document", "passage", "corpus"], "passage: ")


class _Pipeline(torch.nn.Module):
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


def _write_graph(model: Any, target: Path) -> None:
    tokens = model.tokenizer(_PROBES[0], return_tensors="pt")["input_ids"]
    exact = target / "float32.onnx"
    muted = logging.root.manager.disable
    logging.disable(logging.WARNING)  # The quantiser gives its advice on the root logger.
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            torch.onnx.export(
                _Pipeline(model).eval(),
                (tokens, torch.ones_like(tokens)),
                str(exact),
                input_names=["tokens", "pooled"],
                dynamic_axes={"tokens": {1: "length"}, "pooled": {1: "length"}},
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
