"""Reads a typed list of work, such as "12 double sockets, 40 m of 16 mm 4-core armoured"."""

from nexus.readers.brief.reader import read_brief

__all__ = ["read_brief"]
