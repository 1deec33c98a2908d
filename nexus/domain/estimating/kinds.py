"""What kind of line a bill's wording describes, and whether it buys anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from nexus.domain.estimating.bill import Kind
from nexus.domain.phrases import Phrases

Scope = Literal["both", "supply", "install"]
_PLACE_WORDS = ("position", "route", "of_route")


@dataclass(frozen=True)
class Kinds:
    """Judges by lists of words. When they leave doubt a line is goods, which a person will be asked about."""

    words: Mapping[str, Phrases]
    trades: Mapping[str, Phrases]

    def of(self, description: str, unit: str, above: Sequence[str]) -> Kind:
        """The kind of a line that is neither rate-only nor a client's sum. `above` is outermost first."""
        is_timed = self.words["time_unit"].equals(unit)
        for heading in reversed(above):
            if self.words["daywork"].within(heading) and is_timed:
                return Kind.LABOUR
            if self.words["preliminary"].within(heading) and not self._buys(description, unit):
                return Kind.PRELIMINARY
        if self.words["preliminary_item"].within(description) and (is_timed or self.is_lump(unit)):
            return Kind.PRELIMINARY
        return Kind.LABOUR if is_timed or self._is_labour(description, unit, above) else Kind.MEASURED

    def is_lump(self, unit: str) -> bool:
        return not unit or self.words["lump_unit"].equals(unit) or self.words["sum_unit"].equals(unit)

    def stated_scope(self, text: str) -> Scope | None:
        """The scope that the text gives in so many words, such as "supply only"."""
        if self.words["install_only"].within(text):
            return "install"
        is_supply = self.words["supply_only"].within(text) and not self.words["installed"].within(text)
        return "supply" if is_supply else None

    def implied_scope(self, text: str) -> Scope | None:
        """The scope that the opening verb suggests. "Install 20 mm conduit" often means supply as well."""
        if self.words["supply"].opens(text):
            return "both" if self.words["installed"].within(text) else "supply"
        if self.words["install"].opens(text):
            return "both" if self.words["supply"].within(text) else "install"
        return None

    def subject(self, text: str) -> str:
        """What is supplied or installed, without the verbs."""
        for name in ("rate_only", "supply", "install", "filler"):
            text = self.words[name].removed_from(text)
        return text

    def only_places(self, text: str) -> bool:
        """True of "Install in trench", which says where goods go but not what they are."""
        words = self.words["elsewhere"].removed_from(text.partition("(")[0]).split()
        at = next((at for at, word in enumerate(words) if self.words["position"].equals(word)), 0)
        verbs = " ".join(words[:at])
        is_bare = not self.subject(verbs) or not self.subject(" ".join(words[: at + 1]))
        place = (word for word in words[at:] if not word[0].isdigit())
        is_place = all(any(self.words[name].equals(word) for name in _PLACE_WORDS) for word in place)
        return bool(verbs) and is_bare and is_place and self.words["route"].equals(words[-1])

    def opens_with_place(self, text: str) -> bool:
        """True of "Laid in trench" and "On cable tray", whatever the verb, if no other goods are named."""
        words = text.lower().split()
        verbs = list(takewhile(self._is_fixing, words))
        rest = words[len(verbs) :]
        if not rest or not self.words["position"].equals(rest[0]):
            return False
        if not verbs and self.words["also_describes"].equals(rest[0]):
            return len(rest) == 1
        place = self.words["of_route"].removed_from(self.words["route"].removed_from(" ".join(rest)))
        return not self.trades_in(place) and not self.words["supply"].within(text)

    def _is_fixing(self, word: str) -> bool:
        is_listed = any(self.words[name].equals(word) for name in ("installed", "install", "placing"))
        return is_listed or word.endswith("ed")

    def trades_in(self, text: str) -> set[str]:
        return {trade for trade, words in self.trades.items() if words.within(text)}

    def _buys(self, description: str, unit: str) -> bool:
        if self.is_lump(unit) or self.words["time_unit"].equals(unit):
            return False
        is_ware = self.trades_in(description) and not self.words["preliminary_item"].within(description)
        return unit.lower() == "m" or bool(is_ware)

    def _is_labour(self, description: str, unit: str, above: Sequence[str]) -> bool:
        if self.words["supply"].opens(description):
            return False
        if self._is_free_issue(description, above):
            return True
        if self.words["goods"].within(description):
            return False
        if self.opens_with_work(description) or self.words["bulk_unit"].equals(unit):
            return True
        if self.words["ground"].within(description) and any(map(self.words["earthworks"].within, above)):
            return not self.trades_in(description) - {"trenching"}
        heading = above[-1] if above else ""
        is_renewed = (
            self.words["goods"].within(heading) or "new" in f"{heading} {description}".lower().split()
        )
        return self.words["labour_heading"].opens(heading) and not is_renewed

    def opens_with_work(self, text: str) -> bool:
        return self.words["labour"].opens(self.words["lead_in"].removed_from(text))

    def _is_free_issue(self, description: str, above: Sequence[str]) -> bool:
        """An isolator for a fan supplied by others is still ours to buy, so the text must be about fixing."""
        for text in (description, *above[-1:]):
            if self.words["free_issue"].within(text) and not self.words["own_supply"].within(text):
                fixes = self.implied_scope(text) == "install" or self.opens_with_work(text)
                is_for_other_goods = " for " in text.lower() and not self.words["install_only"].within(text)
                if (fixes or self.words["free_goods"].within(text)) and not is_for_other_goods:
                    return True
        return False
