"""South African time, which has no daylight saving."""

from collections.abc import Callable
from datetime import datetime, timedelta, timezone

SAST = timezone(timedelta(hours=2), "SAST")

Clock = Callable[[], datetime]


def now() -> datetime:
    return datetime.now(SAST)
