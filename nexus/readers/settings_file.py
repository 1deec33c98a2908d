"""The TOML files that a firm edits."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Generic, TypeVar

from nexus.digest import digest
from nexus.domain.record import Record
from nexus.errors import BadInput, validated

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Versioned(Generic[R]):
    value: R
    version: str


def starter(name: str) -> Path:
    """A packaged file or folder of settings."""
    return Path(__file__).parents[1] / "starter" / name


def read_settings(path: Path, model: type[R]) -> Versioned[R]:
    values = _values(path)
    return Versioned(validated(model, values, path.name), _version(values))


def settings_version(path: Path) -> str:
    return _version(_values(path))


def _version(values: dict[str, Any]) -> str:
    """Of the values alone, so that editing a comment voids nothing."""
    return digest(values)


def _values(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=Decimal)
    except OSError as error:
        raise BadInput(f"{path.name} cannot be opened: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"{path.name} must be saved as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path.name} is not valid TOML: {error}") from error
