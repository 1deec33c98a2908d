"""How far a passage can be trusted to answer the very question that was asked."""

import math
from itertools import pairwise

from knowledge.chunk_index import name_words
from knowledge.search import Found, Library
from nexus.domain.knowledge import terms
from nexus.domain.knowledge.figures import figures
from nexus.domain.knowledge.query import Query

_RARE_CHUNKS = 2


class Evidence:
    """A reranker takes any passage on the subject for an answer, so the question's words are checked too."""

    def __init__(self, library: Library, query: Query) -> None:
        self._query = query
        indexes = [shelf.index for shelf in library.shelves]
        size = sum(len(index.lengths) for index in indexes)
        # A figure with a unit is often the asker's own reading, which no document will hold.
        readings = {stem for f in figures(query.text) if f.measure for stem in terms.stems(f.text)}
        held = {stem: library.frequency(stem) for stem in query.topical}
        self._weights = {
            stem: math.log1p(size / (count + 1)) * (0.5 if stem in readings else 1)
            for stem, count in held.items()
        }
        self._unknown = {stem for stem, count in held.items() if not count} - readings
        self._rare_codes = [
            c for c in query.codes if sum(len(i.with_code(c)) for i in indexes) <= _RARE_CHUNKS
        ]

    def is_about(self, found: Found) -> bool:
        """A passage about fault F12 says nothing of F21, however alike they read."""
        chunk, query = found.chunk, self._query
        text = "\n".join((name_words(found.document), *chunk.headings, chunk.clause or "", chunk.text))
        numbers = [word for word in terms.words(text) if word[0].isdigit()]
        clauses = (terms.words(number)[-1] for number, is_sure in query.clauses.items() if is_sure)
        return (
            all(terms.mentions(text, code) for code in query.codes)
            and all(any(f"{number}.".startswith(f"{clause}.") for number in numbers) for clause in clauses)
            and not self.is_of_another(text)
        )

    def has_rare_code(self, statement: str) -> bool:
        return any(terms.mentions(statement, code) for code in self._rare_codes)

    def is_of_another(self, statement: str) -> bool:
        """It speaks of grade 8 and not of grade 7, or of F12 and not of F21."""
        said = set(pairwise(terms.words(statement)))
        measured = {terms.words(f.text)[0] for f in figures(self._query.text) if f.measure}
        return any(
            number.isdigit()
            and number not in measured
            and label.isalpha()
            and (terms.stem(label) or len(label) == 1)
            and (label, number) not in said
            and any(word == label and after.isdigit() for word, after in said)
            for label, number in pairwise(terms.words(self._query.text))
        )

    def coverage(self, found: Found, text: str) -> float:
        """The share of the question's words, by rarity, in the text and its headings.

        Words that only name the document count for little, since all of its passages are about them.
        """
        naming = set(terms.stems(name_words(found.document)))
        present = naming.union(terms.stems(" ".join((*found.chunk.headings, text))))
        weights = {stem: weight * (0.25 if stem in naming else 1) for stem, weight in self._weights.items()}
        return sum(weights[stem] for stem in present.intersection(weights)) / (sum(weights.values()) or 1)

    @property
    def strangeness(self) -> float:
        """The share of the question's words, by rarity, that no document has."""
        return sum(self._weights[stem] for stem in self._unknown) / (sum(self._weights.values()) or 1)
