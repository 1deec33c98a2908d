"""How well a text answers a query, by the cross-encoder that the settings name."""

from collections.abc import Sequence
from functools import cached_property

from knowledge.models.exported import exported
from knowledge.models.graph import MANIFEST, Graph, loaded
from nexus.domain.record import Record
from nexus.settings import Settings


class Manifest(Record):
    window_tokens: int


class Reranker:
    """Cheap to make and safe to share, as the embedder is."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """Log-odds: above 0, the model holds it likelier than not that the text answers the query."""
        return score(self.graph, query, texts)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be in the model's vocabulary whole."""
        return len(self.graph.tokenizer.encode(word, add_special_tokens=False)) == 1

    @cached_property
    def graph(self) -> Graph:
        folder = exported(self._settings.reranking_model, "reranking", self._settings.model_cache)
        return loaded(folder, Manifest.model_validate_json((folder / MANIFEST).read_bytes()).window_tokens)


def score(graph: Graph, query: str, texts: Sequence[str]) -> list[float]:
    def inputs(text: str) -> dict[str, Sequence[int]]:
        pair = graph.tokenizer.encode(query, text)
        return {"tokens": pair.ids, "segments": pair.type_ids}

    scores: list[float] = graph.run_each(inputs, texts).ravel().tolist()
    return scores
