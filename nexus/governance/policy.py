"""Tiers, and the firm's rule for each point of no return."""

from collections.abc import Sequence
from enum import StrEnum

from pydantic import Field

from nexus.domain.record import Record
from nexus.governance.people import APPROVERS, Person, Role


class Tier(StrEnum):
    T0 = "T0"
    T1 = "T1"
    T2 = "T2"
    T3 = "T3"
    T4 = "T4"

    @property
    def next(self) -> "Tier":
        return next((tier for tier in Tier if tier > self), self)


class Rule(Record):
    name: str
    action: str
    tier: Tier
    deadline_hours: float = Field(24, gt=0, le=24 * 90)


class Policy(Record):
    rules: tuple[Rule, ...] = ()

    def rule_for(self, action: str, floor: Tier) -> Rule | None:
        """The strictest rule, never below the action's own floor."""
        rules = [rule for rule in self.rules if rule.action == action]
        if not rules:
            return None
        strictest = max(rules, key=lambda rule: rule.tier)
        return strictest.model_copy(update={"tier": max(strictest.tier, floor)})


def lacking(voters: Sequence[Person], first: Tier, now: Tier) -> str | None:
    """Who must still approve. Escalating from `first` to `now` only ever adds to that."""
    approvers = [voter for voter in voters if voter.has(APPROVERS)]
    if now == Tier.T4 and not any(voter.has({Role.EXECUTIVE}) for voter in approvers):
        return "an executive"
    short = (2 if first <= Tier.T3 <= now else 1) - len(approvers)
    if short <= 0:
        return None
    return "a second approver" if approvers else "two approvers" if short == 2 else "one approver"
