"""Reads a supplier's price list from a workbook or a CSV file."""

from nexus.readers.price_list.reader import read_price_list

__all__ = ["read_price_list"]
