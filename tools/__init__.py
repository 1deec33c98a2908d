"""Typed tools, and the one wrapper that every call passes."""
