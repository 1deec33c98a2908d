"""Task specs and their typed outputs."""
