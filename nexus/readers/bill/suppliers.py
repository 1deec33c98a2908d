"""What a row's wording says of someone else supplying or installing its goods."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from nexus.domain.phrases import plain
from nexus.readers.bill.marks import CLAUSE_BREAK
from nexus.readers.bill.words import kind_words, kinds

LONGEST_VERBS_WORDS = 10
MARK = re.compile(
    r"\b(?:(?P<free>free issued?|(?:supplied|issued) free|ex (?:client|employer)"
    r"|(?:client|employer|owner|customer)(?: s| to| will)? (?:suppl(?:y$|ied|ies)|provide[ds]?|furnished))\b"
    r"|by (?P<party>[a-z].*))"
)


class Others(NamedTuple):
    words: str
    is_free_issue: bool
    """They plainly supply the goods and leave the fixing. Otherwise a person must say what is left."""

    @property
    def doubt(self) -> str:
        return f"The bill says '{self.words}', so part or all of this may not be ours. Price or exclude it."


@lru_cache(maxsize=1024)
def others_in(text: str) -> Others | None:
    """None for "Isolator for fan supplied by others" and "Cable, trenching by others"."""
    if not MARK.search(plain(text)):
        return None
    earlier = ""
    for clause in filter(plain, CLAUSE_BREAK.split(text)):
        mark = MARK.search(plain(clause))
        if mark and (is_free := _is_free_issue(mark, earlier)) is not None:
            adds_goods = kind_words("adds_goods").within(text.partition(clause)[2])
            is_ordered = kind_words("supply").opens(earlier or clause)
            return Others(clause.strip(), is_free and not (adds_goods or is_ordered))
        earlier = f"{earlier} {plain(clause)}".strip()
    return None


def _is_free_issue(mark: re.Match[str], earlier: str) -> bool | None:
    """None where the remark is not about the goods, and False where it is unclear what it leaves to us."""
    party = mark["party"]
    subject, verbs = _subject_and_verbs(mark.string[: mark.start()])
    supplies = not party or kind_words("supplied").within(verbs)
    is_named = not party or kind_words("other_party").opens(party.removeprefix("the "))
    if not is_named and (not supplies or kind_words("names_vendor").within(mark.string)):
        return None
    if kind_words("own_supply").within(mark.string) or _is_about_something_else(subject, earlier, supplies):
        return None
    goods = f"{earlier} {subject}"
    if not supplies and _points_away(goods) and kind_words("route").equals(goods.split()[-1]):
        return None  # "Cable laid in trench (by others)"
    has_rival = _points_away(goods) or kind_words("joined").within(goods) or bool(earlier and subject)
    after = kind_words("handing_over").removed_from(mark.string[mark.end() :])
    has_rival = has_rival or bool(earlier and after and not after.startswith("by "))
    fixes = bool(party) and kind_words("installed").within(verbs)
    return supplies and is_named and not has_rival and not fixes


def _subject_and_verbs(text: str) -> tuple[str, str]:
    """Parts "cable" from "to be supplied"."""
    words, without_verbs = text.split(), kind_words("handing_over").removed_from
    starts = range(max(len(words) - LONGEST_VERBS_WORDS, 0), len(words))
    at = next((at for at in starts if not without_verbs(" ".join(words[at:]))), len(words))
    return without_verbs(" ".join(words[:at])), " ".join(words[at:])


def _is_about_something_else(subject: str, earlier: str, supplies: bool) -> bool:
    if not subject:
        return False
    last = subject.split()[-1]
    if _points_away(subject) or last == "not":
        return True
    if not supplies and (last.endswith("ed") or kind_words("labour").opens(last)):
        return True  # "selected by the client", "trenching by others"
    named = takewhile(lambda word: not kind_words("link").equals(word), earlier.split())
    if not earlier or kind_words("any_goods").equals(last) or (supplies and not kinds().trades_in(earlier)):
        return False
    return last.rstrip("s") not in (word.rstrip("s") for word in named)


def _points_away(text: str) -> bool:
    """The text goes on to another thing, as "isolator for fan" does."""
    return kind_words("link").within(kind_words("no_link").removed_from(text))
