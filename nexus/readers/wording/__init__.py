"""The words by which the readers know columns and rows. Each file here is one set of lists."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from nexus.domain.phrases import Phrases


@cache
def word_lists(file: str, table: str) -> Mapping[str, Phrases]:
    lists = tomllib.loads(files(__name__).joinpath(f"{file}.toml").read_text(encoding="utf-8"))[table]
    return {name: Phrases(phrases) for name, phrases in lists.items()}
