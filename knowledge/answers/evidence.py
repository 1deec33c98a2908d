"""How far a passage can be trusted to answer the very question that was asked."""

import math
import re

from knowledge.search import Found, Library
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.cases import is_other_case
from nexus.domain.knowledge.figures import measured
from nexus.domain.knowledge.query import Query
from nexus.domain.knowledge.rows import is_row_for
from nexus.domain.knowledge.statements import Statement

_CONDITION = re.compile(r"(?:Under|For|Where|When|If|In the case of) ([^,.]{3,80}), .*\b(?:shall|must)\b")
_RARE_CHUNKS = 2
_NAMING_SHARE = 0.25


class Evidence:
    """A reranker takes any passage on the subject for an answer, so the question's words are checked too."""

    def __init__(self, library: Library, query: Query) -> None:
        self._query, self._figures = query, measured(query.text)
        indexes = [shelf.index for shelf in library.shelves]
        size = sum(len(index.lengths) for index in indexes)
        # A figure with a unit is often the asker's own reading, which no document will hold.
        readings = {stem for figure in self._figures for stem in terms.stems(figure.text)}
        held = {stem: library.frequency(stem) for stem in query.topical}
        self._weights = {
            stem: math.log1p(size / (count + 1)) * (0.5 if stem in readings else 1)
            for stem, count in held.items()
        }
        self._unknown = {stem for stem, count in held.items() if not count} - readings - query.synonyms.keys()
        self._naming = {stem for stem in held if any(stem in shelf.file_words for shelf in library.shelves)}
        self._rare_codes = [
            c for c in query.codes if sum(len(i.with_code(c)) for i in indexes) <= _RARE_CHUNKS
        ]

    def is_about(self, found: Found) -> bool:
        """A passage about fault F12 says nothing of F21, nor a table of a size that it has no row for."""
        chunk, query = found.chunk, self._query
        text = "\n".join((found.document.naming, *chunk.headings, chunk.clause or "", chunk.text))
        numbers = [word for word in terms.words(text) if word[0].isdigit()]
        clauses = (terms.words(number)[-1] for number, is_sure in query.clauses.items() if is_sure)
        rows = {is_row_for(block, self._figures) for block in chunk.blocks if block.is_row}
        return (
            all(terms.mentions(text, code) for code in query.codes)
            and all(any(f"{number}.".startswith(f"{clause}.") for number in numbers) for clause in clauses)
            and not is_other_case(query.text, text)
            and rows != {False}
        )

    def allows(self, statement: Statement) -> bool:
        is_other_row = statement.is_row and is_row_for(statement.block, self._figures) is False
        return not (is_other_row or is_other_case(self._query.text, statement.reading))

    def singles_out(self, statement: Statement) -> bool:
        """It has a rare code of the question's, or is the row for its size."""
        is_its_row = statement.is_row and is_row_for(statement.block, self._figures)
        return is_its_row or any(terms.mentions(statement.reading, code) for code in self._rare_codes)

    def is_special_case(self, statement: Statement) -> bool:
        """It opens with a condition that the question does not mention: "Under a roadway, ..."."""
        condition = _CONDITION.match(terms.unnumbered(statement.text))
        return condition is not None and not any(
            len(stem) > 2 and (stem.startswith(asked) or asked.startswith(stem))
            for stem in terms.stems(condition[1])
            for asked in self._query.topical
        )

    def coverage(self, found: Found, text: str) -> float:
        """The share of the question's words, by rarity, in the text and its headings.

        Words that only name the document count for little, since all of its passages are about them.
        """
        naming, present = set(terms.stems(found.document.naming)), self._present(found, text)
        weights = {s: weight * (_NAMING_SHARE if s in naming else 1) for s, weight in self._weights.items()}
        return sum(weights[stem] for stem in present.intersection(weights)) / (sum(weights.values()) or 1)

    def asks_of_another_file(self, found: Found, text: str) -> bool:
        """As "the fence tender" does, where one file is named for the fence and this is not."""
        return bool(self._naming) and self._naming.isdisjoint(self._present(found, text))

    @property
    def strangeness(self) -> float:
        """The share of the question's words, by rarity, that no document has."""
        return sum(self._weights[stem] for stem in self._unknown) / (sum(self._weights.values()) or 1)

    def _present(self, found: Found, text: str) -> set[str]:
        stems = set(terms.stems(" ".join((found.document.naming, *found.chunk.headings, text))))
        return stems | {stem for stem, meaning in self._query.synonyms.items() if stems.issuperset(meaning)}
