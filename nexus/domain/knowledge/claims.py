"""Checks what a model wrote against the chunk that it cites (BR-004)."""

import re
from collections.abc import Sequence

from nexus.domain.knowledge import terms
from nexus.domain.knowledge.cases import contradicts, is_other_case
from nexus.domain.knowledge.chunk import Chunk
from nexus.domain.knowledge.figures import Figure, figures
from nexus.domain.knowledge.statements import Statement, as_read, statements, with_lead_in

_SHORTEST_QUOTE_WORDS = 3
_LEAST_WORDS_FOUND = 0.5
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


class Unsupported(ValueError):
    """Its message tells the model what to mend."""


def support_for(claim: str, quote: str, chunk: Chunk, place: str, question: str) -> Sequence[Statement]:
    """The whole sentences or rows that the quotation is from, so that no "not" or "unless" is cut off.

    `place` is the source's name and title, from which the claim may also take figures.
    """
    if re.search(r"(?i)verified\s*:|\[\s*verified", claim):
        raise Unsupported("leave out VERIFIED, which only the check can add")
    said = with_lead_in(statements(chunk), _quoted(quote, chunk))
    quoted, about = as_read(chunk, said), " | ".join((*chunk.headings, chunk.clause or "", place))
    allowed = figures(f"{quoted} | {about}")
    for figure in figures(claim):
        if not any(_is_copy(figure, source) for source in allowed):
            raise Unsupported(
                f"«{figure.text}» is not in the quotation. Give only its figures, with their units"
            )
    if contradicts(re.sub(r"(?i)^(?:yes|no)[,.:]", "", claim), quoted) or is_other_case(
        claim, f"{quoted} | {about}"
    ):
        raise Unsupported(f"«{claim[:60]}» does not say what the quotation says. Keep to its words")
    checked = " ".join(figure.text for figure in figures(claim))
    words, known = terms.stems(claim), set(terms.stems(f"{chunk.text} {about} {question} {checked}"))
    if sum(word in known for word in words) < _LEAST_WORDS_FOUND * len(words):
        raise Unsupported(f"«{claim[:60]}» says more than its source does")
    return said


def _quoted(quote: str, chunk: Chunk) -> Sequence[Statement]:
    """Only spacing and the shapes of quotation marks and dashes may differ."""
    words = quote.translate(_TYPOGRAPHY).strip(" |").split()
    found = re.search(r"\s+".join(map(re.escape, words)), chunk.text.translate(_TYPOGRAPHY))
    said = [s for s in statements(chunk) if found and s.start < found.end() and found.start() < s.end]
    if not said:
        raise Unsupported(f"«{quote[:60]}» is not in that source word for word")
    if len(words) < min(_SHORTEST_QUOTE_WORDS, len(said[0].text.split())):
        raise Unsupported(f"«{quote[:60]}» is too short. Quote the whole sentence or row")
    return said


def _is_copy(figure: Figure, source: Figure) -> bool:
    if not figure.readings:
        return figure.text == source.text
    if figure.measure:
        return (figure.measure, figure.values) == (source.measure, source.values)
    return figure.readings == source.readings and figure.unit in ("", source.unit)
