"""The key under which a person's choice for a line is remembered."""

from nexus.domain.estimating.matching.describe import attributes_of
from nexus.domain.estimating.matching.lexicon import Lexicon
from nexus.domain.estimating.matching.reading import Force
from nexus.domain.estimating.matching.requests import Request, digest


def fingerprint(request: Request, lexicon: Lexicon) -> str:
    """By meaning where the line was understood, and otherwise by every word of it and its headings."""
    want, unit = request.wants[0], lexicon.unit(request.line.unit)
    understood = (
        len(request.wants) == 1 and want.rules.needs and not (want.lacks or want.unread or request.doubt)
    )
    if not understood:
        return digest([unit, request.identity])
    # Two types in a luminaire schedule may differ in ways that the bill leaves out, hence the label.
    said = attributes_of(want.demands, Force.HINT)
    return digest([unit, want.rules.name, said, sorted(want.context), sorted(want.passed), request.label])
