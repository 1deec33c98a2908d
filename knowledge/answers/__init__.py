"""Answers that cite their sources word for word, or say that there are none."""
