"""A run's limits (BR-001), and the latch that ends it."""

import time
from decimal import Decimal
from typing import NoReturn

from nexus.errors import NexusError
from nexus.settings import Limits
from nexus.store.runs import Usage

MAX_ITERATIONS = "max_iterations_exceeded"
OVER_BUDGET = "budget_exceeded"


class Halted(NexusError):
    """The run ends here. `reason` is what it reports."""

    def __init__(self, reason: str, detail: str | None = None) -> None:
        super().__init__(detail or reason)
        self.reason = reason
        self.detail = detail


def halted_by(error: Exception) -> Halted:
    """A fault of our own is named, and its traceback kept for the run's log."""
    if isinstance(error, Halted):
        return error
    known = isinstance(error, NexusError)
    halted = Halted(
        str(error) if known else f"An internal error ({type(error).__name__}). The run's log has more."
    )
    halted.__cause__ = error
    return halted


class Budget:
    """CrewAI swallows exceptions, so the first halt is latched, and every later step raises it again."""

    def __init__(self, limits: Limits, spent: Usage) -> None:
        self._limits = limits
        self._steps, self._tokens, self._cost_usd = spent.model_calls, spent.tokens, spent.cost_usd
        self._ends_at = time.monotonic() + limits.seconds
        self._halted: Halted | None = None

    @property
    def seconds_left(self) -> float:
        return self._ends_at - time.monotonic()

    def halt(self, reason: str, detail: str | None = None) -> NoReturn:
        self._halted = self._halted or Halted(reason, detail)
        raise self._halted

    def fail(self, error: Exception) -> NoReturn:
        self._halted = self._halted or halted_by(error)
        raise self._halted

    def check(self, tokens_ahead: int = 0, seconds_ahead: float = 0) -> None:
        limits = self._limits
        if self._halted:
            raise self._halted
        if self.seconds_left <= seconds_ahead:
            self.halt(OVER_BUDGET, f"The run's limit of {limits.seconds:g} seconds was reached.")
        if self._tokens + tokens_ahead > limits.tokens:
            self.halt(OVER_BUDGET, f"The run's limit of {limits.tokens} tokens was reached.")
        if self._cost_usd > limits.cost_usd:
            self.halt(OVER_BUDGET, f"The run's limit of ${limits.cost_usd} was reached.")

    def step(self, tokens_ahead: int = 0) -> None:
        """Before each call to a model or a tool."""
        self.check(tokens_ahead)
        self._steps += 1
        if self._steps > self._limits.steps:
            self.halt(MAX_ITERATIONS, f"The run's limit of {self._limits.steps} steps was reached.")

    def spend(self, tokens: int, cost_usd: Decimal) -> None:
        self._tokens += tokens
        self._cost_usd += cost_usd
        self.check()

    def sleep(self, seconds: float) -> None:
        self.check(seconds_ahead=seconds)
        time.sleep(seconds)
