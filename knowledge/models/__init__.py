"""The embedder and the reranker: sentence-transformers models, exported once and run without torch."""
