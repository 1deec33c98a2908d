"""Masks contact details and tokens in text that goes to a model or a log."""

import re

PATTERNS = {
    "[e-mail]": r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+",
    "[token]": r"\b(?:nx_[0-9a-f]{48}|sk-[\w-]{20,})",
    "[id number]": r"\b\d{2}[01]\d[0-3]\d{8}\b",
    "[phone]": r"(?<![\w.,-])(?:\+27 ?|0)[1-8]\d[ -]?\d{3}[ -]?\d{4}\b",
}


def redact(text: str) -> str:
    for mask, pattern in PATTERNS.items():
        text = re.sub(pattern, mask, text)
    return text
