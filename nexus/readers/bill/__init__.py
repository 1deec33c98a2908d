"""Reads a bill of quantities from a workbook, a CSV file or a text PDF."""

from nexus.readers.bill.reader import read_bill

__all__ = ["read_bill"]
