"""Which model to call, and the limits that a whole job's calls share."""

from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_serializer, field_validator, model_validator

from straightanswer.core.settings import Settings

Provider = Literal["openai", "anthropic", "together", "deepseek", "local"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


def public_url(url: str) -> str:
    """Drop the parts of an address that may hold a key: user, password and query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


class ModelSettings(Settings):
    """A model, given as keys and values or as "PROVIDER:NAME"."""

    provider: Provider
    name: str = Field(min_length=1)
    base_url: str | None = Field(None, repr=False)
    # These two win over what a method asks for in its requests.
    max_tokens: int | None = Field(None, gt=0)
    temperature: float | None = Field(None, ge=0)
    top_p: float | None = Field(None, gt=0, le=1)
    reasoning_effort: Effort | None = None
    context_tokens: int | None = Field(None, gt=0)
    # US dollars per million tokens, for models whose price is not known.
    input_price: float | None = Field(None, ge=0)
    output_price: float | None = Field(None, ge=0)

    @property
    def title(self) -> str:
        return f"{self.provider}:{self.name}"

    @model_validator(mode="before")
    @classmethod
    def _split_title(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        provider, colon, name = given.partition(":")
        if not colon:
            raise ValueError("write a model as PROVIDER:NAME, such as openai:gpt-6-luna")
        return {"provider": provider.strip().lower(), "name": name.strip()}

    @field_validator("base_url")
    @classmethod
    def _check_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url.strip())
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise ValueError("expected an address such as http://127.0.0.1:8080/v1")
        return url.strip()

    @model_validator(mode="after")
    def _check_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give both input-price and output-price, or neither")
        return self

    @field_serializer("base_url")
    def _hide_credentials(self, url: str | None) -> str | None:
        return url and public_url(url)


class CallOptions(Settings):
    concurrency: int = Field(16, gt=0)
    attempts: int = Field(6, gt=0)
    timeout: float = Field(300, gt=0)
    max_cost: float | None = Field(None, ge=0)
    max_tokens_total: int | None = Field(None, ge=0)
    dry_run: bool = False
    batch_dir: Path | None = None
    batch: bool = False

    @model_validator(mode="after")
    def _check_batches(self) -> Self:
        if self.batch and self.batch_dir:
            raise ValueError("choose one of --batch and --batch-dir")
        return self
