"""Typed records to PDF and Excel."""
