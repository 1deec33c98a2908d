"""The order of the candidates for a line that is not settled, and whether any is worth a person's look."""

from collections.abc import Mapping, Sequence

from nexus.domain.estimating.matching.choice import Fit, varied
from nexus.domain.estimating.matching.requests import Request

_WEIGHT_OF_SEARCH = 0.25


def closeness(alike: Mapping[int, float], hits: Sequence[int]) -> dict[int, float]:
    """Shared wording and the search's order, as one score for each product."""
    found = {index: _WEIGHT_OF_SEARCH / (1 + rank / 3) for rank, index in enumerate(hits)}
    return {index: alike.get(index, 0) + found.get(index, 0) for index in (*alike, *hits)}


def hedged(fits: Sequence[Fit], close: Mapping[int, float], request: Request) -> list[Fit]:
    """By attributes, but with the nearest wording among the first three, in case either was misread."""
    by_wording = varied(sorted(fits, key=lambda fit: -close.get(fit.index, 0)))
    by_attributes = varied(sorted(by_wording, key=_promise))
    if not fits:
        return []
    first, *others = by_attributes
    if is_stray(first, request):
        return varied([*by_wording[:2], *by_attributes])
    if first.verdict.conflicts or not _is_likely(first):
        return varied([first, *varied([first, *by_wording])[:3], *others])
    rivals = [fit for fit in others[:1] if not fit.verdict.conflicts]
    unrefuted = [fit for fit in by_wording if not (fit.verdict.conflicts and fit.is_of_its_family)]
    return varied([first, *rivals, *unrefuted[:2], *others])


def is_stray(fit: Fit, request: Request) -> bool:
    """Only a heading links it to the line, whose own words are about something else."""
    unread = fit.want.unread
    return (
        fit.want.rules.name in request.unsupported
        and any(map(str.isalpha, unread))
        and fit.verdict.missing_words in (len(unread), 0 if fit.verdict.conflicts else None)
    )


def is_remote(fit: Fit) -> bool:
    """Only the search links it to the line, and it lacks most of the line's words."""
    lacks_most = 3 * fit.verdict.missing_words >= 2 * len(fit.want.unread) > 0
    is_other = fit.product.spec.family is not None and not fit.is_of_its_family
    return is_other and lacks_most and not fit.verdict.confirmed


def _is_likely(fit: Fit) -> bool:
    missing = fit.verdict.missing_words
    return fit.is_of_its_family and (not missing or fit.verdict.confirmed > missing)


def _promise(fit: Fit) -> tuple[int, ...]:
    """Lower is likelier. Products outside the line's families go by the words that they share with it."""
    verdict, family = fit.verdict, fit.product.spec.family
    if family and fit.want.rules.name not in (family, None):
        return (True, 0)
    if not fit.is_of_its_family:
        return (bool(verdict.conflicts), 1 if verdict.missing_words else -1, verdict.missing_words)
    return (bool(verdict.conflicts), -2 if _is_likely(fit) else 2, *verdict.standing)
