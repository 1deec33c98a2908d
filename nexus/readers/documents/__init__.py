"""Reads a standard, manual, template or record as its clauses, word for word."""

from nexus.readers.documents.reader import PARSER_VERSION, is_readable, read_document

__all__ = ["PARSER_VERSION", "is_readable", "read_document"]
