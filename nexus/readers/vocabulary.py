"""The trade's vocabulary: the packaged files, extended by the firm's own."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from nexus.domain.estimating.matching import Vocabulary
from nexus.errors import BadInput, explain
from nexus.readers.settings_file import starter


def read_vocabulary(additions: Path | None = None) -> Vocabulary:
    """The firm's file, if it exists, adds to each list and table, and replaces single values."""
    tables: dict[str, Any] = {}
    for packaged in sorted(starter("vocabulary").iterdir(), key=lambda file: file.name):
        if packaged.name.endswith(".toml"):
            _extend(tables, tomllib.loads(packaged.read_text(encoding="utf-8")))
    try:
        if additions is not None and additions.exists():
            _extend(tables, tomllib.loads(additions.read_text(encoding="utf-8-sig")))
        return Vocabulary.model_validate(tables)
    except ValidationError as error:
        raise BadInput(f"{additions} cannot be used: {explain(error)}.") from error
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise BadInput(f"{additions} cannot be read: {error}. Correct it, and save it as UTF-8.") from error


def _extend(tables: dict[str, Any], more: dict[str, Any]) -> None:
    for key, value in more.items():
        held = tables.get(key)
        if isinstance(held, dict) and isinstance(value, dict):
            _extend(held, value)
        elif (
            isinstance(held, list)
            and isinstance(value, list)
            and all(isinstance(each, str) for each in value)
        ):
            held.extend(value)
        else:
            tables[key] = value
