"""Which model to call, and the limits that a whole job's calls share."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from straightanswer.core.settings import Settings

Provider = Literal["openai", "anthropic", "together", "deepseek", "local"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class ModelSettings(Settings):
    provider: Provider
    name: str
    base_url: str | None = None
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


class CallOptions(Settings):
    concurrency: int = Field(16, gt=0)
    attempts: int = Field(5, gt=0)
    timeout: float = Field(300, gt=0)
    max_cost: float | None = Field(None, ge=0)
    max_tokens_total: int | None = Field(None, ge=0)
    dry_run: bool = False
    batch_dir: Path | None = None
    batch: bool = False
