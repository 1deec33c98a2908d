"""JSON schemas without the words that cost tokens and tell a model nothing."""

from typing import Any


def lean(schema: dict[str, Any]) -> dict[str, Any]:
    def trim(key: str, value: Any) -> Any:
        if key in {"properties", "$defs"}:
            return {name: lean(part) for name, part in value.items()}
        if key == "anyOf":
            return [lean(part) for part in value]
        return lean(value) if key == "items" else value

    return {key: trim(key, value) for key, value in schema.items() if key not in {"title", "default"}}
