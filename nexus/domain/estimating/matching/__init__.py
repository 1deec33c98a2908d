"""Which catalogue product a bill's line asks for. docs/matching.md explains the method and the vocabulary."""

from nexus.domain.estimating.matching.compare import conflicts
from nexus.domain.estimating.matching.describe import describe, describe_text
from nexus.domain.estimating.matching.matcher import Matcher
from nexus.domain.estimating.matching.vocabulary import Vocabulary

__all__ = ["Matcher", "Vocabulary", "conflicts", "describe", "describe_text"]
