"""The key under which a person's choice for a line is remembered."""

import re

from nexus.domain.estimating.matching.describe import attributes_of
from nexus.domain.estimating.matching.lexicon import Lexicon
from nexus.domain.estimating.matching.reading import Force
from nexus.domain.estimating.matching.requests import Request, digest
from nexus.domain.phrases import plain

_POINTS_ELSEWHERE = re.compile(
    r"\b(?:drawings?|dwgs?|drgs?|diagrams?|sld|layouts?|schedules?|scheduled|specs?|specifications?|specified"
    r"|annexure|appendix|addendum|tb[acd]|tekening\w*|to (?:suit|match)(?! \w*\d)"
    r"|as (?:per(?! sans| sabs| iec)|shown|indicated|detailed|directed|required|selected|existing)"
    r"|to be (?:advised|confirmed|selected|determined))\b"
)


def is_local(request: Request) -> bool:
    """Whether the job's own papers say what the goods are, so that the words may mean others next time."""
    want, wording = request.wants[0], plain(request.wording)
    if want.lacks or _POINTS_ELSEWHERE.search(wording):
        return True
    # With no attribute to go by, "Type A" and so many metres of "Main feeder" name nothing.
    is_sized = any(token[0].isdigit() for token in request.passage.tokens[request.passage.label_end :])
    return not want.rules.needs and not is_sized and bool(request.label or request.line.unit == "m")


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
