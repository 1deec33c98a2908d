"""sentence-transformers and Chroma, used the way their own guides show, with the product's default models.

python -m benchmarks.stock_knowledge index STORE FOLDER
python -m benchmarks.stock_knowledge ask STORE QUESTIONS    prints each answer's seconds, models loaded
"""

import json
import sys
import time
from pathlib import Path

import chromadb
from sentence_transformers import CrossEncoder, SentenceTransformer

EMBEDDER, RERANKER = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
OVERLAP_TOKENS = 64
RERANKED = 10
"""As many as the product reranks. The guides rerank 32 to 100."""


def collection(store: str) -> chromadb.Collection:
    client = chromadb.PersistentClient(store, chromadb.Settings(anonymized_telemetry=False))
    return client.get_or_create_collection(
        "stock", metadata={"hnsw:space": "cosine"}, embedding_function=None
    )


def index(store: str, folder: str) -> None:
    """A chunk is what the model can read, so that here too no text goes unembedded."""
    model, chunks, sources = SentenceTransformer(EMBEDDER, device="cpu"), [], []
    size = model.max_seq_length - 2
    for path in sorted(Path(folder).iterdir()):
        clauses = path.read_text(encoding="utf-8").split("\n## ")
        spans = model.tokenizer(clauses, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        for clause, offsets in zip(clauses, spans["offset_mapping"], strict=True):
            for start in range(0, max(len(offsets) - OVERLAP_TOKENS, 1), size - OVERLAP_TOKENS):
                piece = offsets[start : start + size]
                chunks.append(clause[piece[0][0] : piece[-1][1]])
                sources.append({"source": path.name})
    vectors, held = model.encode(chunks), collection(store)
    for start in range(0, len(chunks), 5_000):
        rows = slice(start, start + 5_000)
        ids = list(map(str, range(len(chunks))[rows]))
        held.add(ids=ids, embeddings=vectors[rows], documents=chunks[rows], metadatas=sources[rows])


def ask(store: str, questions: str) -> None:
    model, reranker = SentenceTransformer(EMBEDDER, device="cpu"), CrossEncoder(RERANKER, device="cpu")
    held = collection(store)
    for question in Path(questions).read_text(encoding="utf-8").splitlines():
        began = time.perf_counter()
        [texts] = held.query(model.encode([question]), n_results=RERANKED)["documents"]
        best = texts[reranker.rank(question, texts)[0]["corpus_id"]]
        print(json.dumps({"answer": best, "seconds": time.perf_counter() - began}))


if __name__ == "__main__":
    {"index": index, "ask": ask}[sys.argv[1]](*sys.argv[2:])
