"""Signs that files store as other characters."""

SYMBOL_FONT = dict(zip("WmDFfprw£³±´°¹»Ö·", "ΩμΔΦφπρω≤≥±×°≠≈√•", strict=True))
"""The Symbol font draws an ohm sign for `W`, which must not be read as watts."""

SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def in_symbol_font(text: str) -> str:
    """Word stores the font's letters either as they are or in a private range."""
    return "".join(SYMBOL_FONT.get(chr(ord(letter) & ~0xF000), letter) for letter in text)


def raised(text: str) -> str:
    """A superscript's digits stay raised, or ten to the sixth would read as 106."""
    return text.translate(SUPERSCRIPTS)
