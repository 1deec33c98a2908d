"""Embedding, Chroma and hybrid search."""
