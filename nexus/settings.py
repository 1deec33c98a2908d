"""Settings of one installation, from `NEXUS_*` environment variables."""

from decimal import Decimal
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path
from pydantic import AliasChoices, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from nexus.domain.record import Record
from nexus.errors import BadInput, explain


class HostedModel(Record):
    name: str
    input_usd_per_mtok: Decimal = Field(Decimal(0), ge=0)
    output_usd_per_mtok: Decimal = Field(Decimal(0), ge=0)
    window_tokens: int = Field(128_000, ge=1_000)


class Limits(Record):
    """What one pass over a run may spend (BR-001)."""

    steps: int = Field(100, ge=1)
    tokens: int = Field(400_000, ge=1)
    seconds: float = Field(1_800, gt=0)
    cost_usd: Decimal = Field(Decimal(5), ge=0)


class Smtp(Record):
    host: str
    port: int = 587
    security: Literal["starttls", "tls", "none"] = "starttls"
    username: str = ""
    password: SecretStr = SecretStr("")


def _claude(name: str, input_usd: int, output_usd: int) -> HostedModel:
    return HostedModel(name=name, input_usd_per_mtok=input_usd, output_usd_per_mtok=output_usd)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="NEXUS_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        nested_model_default_partial_update=True,
        populate_by_name=True,
        frozen=True,
    )

    home: Path = Path("workspace")
    token: SecretStr | None = None
    tenant: str | None = None
    job: str | None = None
    """What `crewai run` runs: the arguments of `nexus run`."""

    anthropic_api_key: SecretStr | None = Field(
        None, validation_alias=AliasChoices("NEXUS_ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY")
    )
    anthropic_base_url: str = Field(
        "https://api.anthropic.com",
        validation_alias=AliasChoices("NEXUS_ANTHROPIC_BASE_URL", "ANTHROPIC_BASE_URL"),
    )
    haiku: HostedModel = _claude("claude-haiku-4-5", 1, 5)
    sonnet: HostedModel = _claude("claude-sonnet-4-6", 3, 15)
    opus: HostedModel = _claude("claude-opus-4-6", 5, 25)

    openai_base_url: str | None = None
    openai_api_key: SecretStr | None = None
    openai_model: HostedModel | None = None

    embedded_model: str = "HuggingFaceTB/SmolLM2-360M-Instruct"
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    model_cache: Path = Field(default_factory=lambda: user_cache_path("beie-nexus"))

    model_timeout_s: float = Field(120, gt=0)
    requests_per_minute: int | None = Field(None, ge=1)
    """Replaces each crew's own limit on calls to hosted models."""
    limits: Limits = Limits()

    smtp: Smtp | None = None


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        raise BadInput(f"A NEXUS_ environment variable is wrong. {explain(error)}") from error
